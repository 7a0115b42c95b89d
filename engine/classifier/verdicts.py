"""How verdicts on single sounds reach a rule learner, whichever detector made the concepts."""

from dataclasses import replace

import numpy as np

from ..concepts.bank import ConceptBank
from ..core.grading import fires
from ..core.recording import PRESENT, UNCHECKED
from ..core.training_set import TrainingSet


def with_confirmed_sounds(training: TrainingSet) -> tuple[TrainingSet, np.ndarray]:
    """Return the set with confirmed sounds added as examples, and the bag that each of its bags came from."""
    bags = list(training.bags)
    parents = list(range(len(bags)))
    labels = []
    for parent, bag in enumerate(training.bags):
        # One for each label, or a box around a long song would outweigh whole recordings.
        first_confirmed = {label: row for row, label, yes in reversed(bag.verdicts) if yes}
        for label, row in first_confirmed.items():
            if label in training.columns:
                bags.append(bag.only(row))
                parents.append(parent)
                labels.append(training.columns[label])
    if not labels:
        return training, np.array(parents)
    truth = np.full((len(labels), len(training.labels)), UNCHECKED, np.int8)
    truth[np.arange(len(labels)), labels] = PRESENT
    owners = np.append(training.owners, len(training.truth) + np.arange(len(labels)))
    extended = replace(training, bags=bags, owners=owners, truth=np.vstack([training.truth, truth]))
    return extended, np.array(parents)


def refused_concepts(
    bank: ConceptBank, training: TrainingSet, shared: np.ndarray
) -> frozenset[tuple[int, int]]:
    """Return each (label's column, concept) with more members rejected than confirmed in the label's clips.

    Only the ``shared`` concepts are judged here, since a call type was made with the verdicts in hand.
    """
    judged = [
        (bag.features[row], training.columns[label], -1 if yes else 1)
        for bag, states in zip(training.bags, training.states, strict=True)
        for row, label, yes in bag.verdicts
        if label in training.columns and states[training.columns[label]] == PRESENT
    ]
    if not judged:
        return frozenset()
    features, columns, signs = map(np.array, zip(*judged, strict=True))
    against = np.zeros((len(training.labels), len(shared)), np.intp)
    np.add.at(against, columns, fires(bank.match(features)) * signs[:, None])
    return frozenset((column, concept) for column, concept in np.argwhere((against > 0) & shared).tolist())
