"""How verdicts on single sounds reach a rule learner, whichever detector made the concepts."""

from dataclasses import replace

import numpy as np

from ..concepts.bank import ConceptBank
from ..core.bags import Bag
from ..core.grading import fires
from ..core.recording import PRESENT, UNCHECKED
from ..core.training_set import TrainingSet


def with_confirmed_sounds(examples: TrainingSet) -> tuple[TrainingSet, np.ndarray]:
    """Add each confirmed sound as an example of its own. Also returns the bag that every bag came from."""
    bags, parents, labels = list(examples.bags), list(range(len(examples.bags))), []
    for parent, bag in enumerate(examples.bags):
        # One for each label, or a box around a long song would outweigh whole recordings.
        for label, row in {label: row for row, label, yes in reversed(bag.verdicts) if yes}.items():
            if label in examples.columns:
                bags.append(Bag(bag.features[[row]], None if bag.spans_s is None else bag.spans_s[[row]]))
                parents.append(parent)
                labels.append(examples.columns[label])
    if not labels:
        return examples, np.array(parents)
    truth = np.full((len(labels), len(examples.labels)), UNCHECKED, np.int8)
    truth[np.arange(len(labels)), labels] = PRESENT
    owners = np.append(examples.owners, len(examples.truth) + np.arange(len(labels)))
    return replace(examples, bags=bags, owners=owners, truth=np.vstack([examples.truth, truth])), np.array(
        parents
    )


def refused_concepts(
    bank: ConceptBank, examples: TrainingSet, shared: np.ndarray
) -> frozenset[tuple[int, int]]:
    """(label's column, concept) where, in the label's own clips, more members were rejected than confirmed.

    Only the ``shared`` concepts are judged here, since a call type was made with the verdicts in hand.
    """
    judged = [
        (bag.features[row], examples.columns[label], -1 if yes else 1)
        for bag, states in zip(examples.bags, examples.states, strict=True)
        for row, label, yes in bag.verdicts
        if label in examples.columns and states[examples.columns[label]] == PRESENT
    ]
    if not judged:
        return frozenset()
    features, columns, signs = map(np.array, zip(*judged, strict=True))
    against = np.zeros((len(examples.labels), len(shared)), np.intp)
    np.add.at(against, columns, fires(bank.match(features)) * signs[:, None])
    return frozenset((column, concept) for column, concept in np.argwhere((against > 0) & shared).tolist())
