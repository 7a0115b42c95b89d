"""Prism: sequential covering with present and absent conditions (van der Wal 2022, appendix B)."""

from collections.abc import Iterator
from typing import ClassVar

import numpy as np

from ..core.recording import ABSENT, PRESENT, UNCHECKED
from ..parameters.setting import SwitchSetting, parsed_settings
from ..runtime.progress import Progress
from .concept_matrix import ConceptMatrix
from .coverage import Coverage
from .learner import ColumnCondition, Conjunction, RuleLearner


class Prism(RuleLearner):
    """The published rule learner, which covers the training examples exactly.

    It adds conditions until a rule covers no negative, and rules until every positive is covered.

    Nothing is pruned, so the rules fit the training data more closely than they will fit new data.

    Parameters
    ----------
    zero_bag
        Whether to add an empty negative bag, which makes every rule require at least one concept. Without
        it, a rule may consist of absences alone, and then fires on silence.

    Examples
    --------
    >>> from earmark.engine import CRIClassifier, KMeansConcepts, Prism, make_toy
    >>> model = CRIClassifier(KMeansConcepts(k=2), Prism(), random_state=0).fit(*make_toy("xor", 0))
    >>> [rule.precision for rule in model.rules_]
    [1.0, 1.0]
    """

    settings: ClassVar = (SwitchSetting("zero_bag", "Zero bag", "Without it, a rule may fire on silence."),)

    def __init__(self, zero_bag: bool = True) -> None:
        self.zero_bag = zero_bag

    def learn(
        self, sightings: ConceptMatrix, states: np.ndarray, owners: np.ndarray, seed: int, progress: Progress
    ) -> Iterator[list[Conjunction]]:
        zero_bag = parsed_settings(self)["zero_bag"]
        presence = np.vstack([sightings.counts > 0, np.zeros(sightings.counts.shape[1], bool)])
        coverage = Coverage(presence, np.append(owners, owners.max() + 1))
        # A positive bag with no concept equals the all-zero bag: its only rule would fire on silence.
        for label, column in enumerate(states.T):
            supporting = sightings.allowed(label)
            explainable = presence[:, supporting].any(axis=1) | (not zero_bag)
            state = np.append(column, ABSENT if zero_bag or ABSENT not in column else UNCHECKED)
            positives = coverage.pack((state == PRESENT) & explainable)
            allowed = np.column_stack([supporting, np.ones_like(supporting)]).ravel()
            negatives = coverage.pack(state == ABSENT)
            yield _cover(coverage, allowed, positives, negatives, progress)


def _cover(
    coverage: Coverage, allowed: np.ndarray, positives: np.ndarray, negatives: np.ndarray, progress: Progress
) -> list[Conjunction]:
    """Return rules that cover the positives, each grown on the examples that the earlier ones left."""
    rules = []
    while positives.any():
        conditions = _grow(coverage, allowed, positives, negatives, progress)
        if not conditions:  # What is left of the positives cannot be told from the negatives.
            break
        rules.append(tuple(ColumnCondition(condition // 2, condition % 2 == 0) for condition in conditions))
        covered = np.bitwise_and.reduce(coverage.meeting[:, conditions], axis=1)
        remaining = ~coverage.whole_examples(covered & (positives | negatives))
        positives, negatives = positives & remaining, negatives & remaining
    return rules


def _grow(
    coverage: Coverage, allowed: np.ndarray, positives: np.ndarray, negatives: np.ndarray, progress: Progress
) -> list[int]:
    """Return one rule's conditions, adding the most precise until it covers no negative or none helps."""
    conditions: list[int] = []
    while negatives.any():
        progress.check()
        _, hits = coverage.count(positives)
        negative_bags, false_alarms = coverage.count(negatives)
        # "Keeps a positive and drops a negative". Demanding a rise in precision would fail on XOR.
        useful = allowed & (hits > 0) & (negative_bags < np.bitwise_count(negatives).sum())
        if not useful.any():
            break
        precision = np.where(useful, hits / np.maximum(hits + false_alarms, 1), -1)
        # Ties go to more positives, then to the lowest concept, presence first.
        best = int(np.argmax(np.where(precision == precision.max(), hits, -1)))
        conditions.append(best)
        positives, negatives = positives & coverage.meeting[:, best], negatives & coverage.meeting[:, best]
    return conditions
