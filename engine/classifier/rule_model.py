"""Fitted concepts and the rules over them."""

from collections.abc import Hashable, Iterator, Sequence
from itertools import pairwise

import numpy as np
from sklearn.base import clone

from ..concepts.detector import ConceptDetector
from ..core.errors import DataError
from ..core.evidence import Evidence
from ..core.progress import Progress
from ..core.recording import ABSENT, PRESENT, UNCHECKED
from ..core.rule import Condition, Rule, RuleSet
from ..rules.learner import Conjunction, RuleLearner
from ..rules.matching import Matcher, fires

_CELLS_PER_BATCH = 2_000_000


class RuleModel:
    """Multi-label throughout, and not changed once made, so threads may share it."""

    def __init__(
        self,
        detector: ConceptDetector,
        concept_ids: Sequence[str],
        labels: Sequence[Hashable],
        rules: RuleSet,
    ) -> None:
        self.detector = detector
        self.concept_ids = tuple(concept_ids)
        self.labels = tuple(labels)
        self.rules = rules
        self.matcher = Matcher(rules, self.labels, self.concept_ids)

    def scores(self, bags: Sequence[np.ndarray], progress: Progress) -> np.ndarray:
        """(bags, labels) in 0..1."""
        return self.matcher.label_scores(self.matcher.rule_scores(bag_matches(self.detector, bags, progress)))

    def explain(self, bag: np.ndarray, labels: Sequence[Hashable] | None = None) -> tuple[Evidence, ...]:
        return self.matcher.explain(self.detector.match(bag), self.labels if labels is None else labels)


def fit_rule_model(
    detector: ConceptDetector,
    learner: RuleLearner,
    bags: Sequence[np.ndarray],
    owners: np.ndarray,
    truth: np.ndarray,
    labels: Sequence[Hashable],
    seed: int,
    progress: Progress,
) -> RuleModel:
    """Learn from examples (rows of ``truth``) that each own one or more bags.

    Examples that are unchecked for every label take no part, not even in the scaling.
    """
    checked = np.flatnonzero((truth != UNCHECKED).any(axis=1)[owners])
    if not len(checked):
        raise DataError("every bag is unchecked, so there is nothing to learn from")
    bags, owners = [bags[index] for index in checked.tolist()], owners[checked]
    fitted = clone(detector)
    assert isinstance(fitted, ConceptDetector)
    fitted.fit(bags, truth, owners, seed, progress)
    concept_ids = [f"C{column + 1}" for column in range(fitted.shape[0])]
    progress.stage("Learning rules", len(labels))
    matches = bag_matches(fitted, bags, progress)
    presence = fires(matches)
    rules: list[Rule] = []
    for label, column, learnt in zip(
        labels, truth.T, learner.learn(matches, truth, owners, progress), strict=True
    ):
        measured = [(conjunction, *_measure(conjunction, presence, owners, column)) for conjunction in learnt]
        for conjunction, support, precision in sorted(measured, key=lambda rule: -rule[1]):
            ordered = sorted(conjunction, key=lambda literal: not literal[1])
            conditions = tuple(Condition(concept_ids[at], present) for at, present in ordered)
            rules.append(Rule(f"R{len(rules) + 1}", label, conditions, support, precision))
        progress.advance()
    return RuleModel(fitted, concept_ids, labels, RuleSet(rules))


def _measure(
    conjunction: Conjunction, presence: np.ndarray, owners: np.ndarray, truth: np.ndarray
) -> tuple[int, float]:
    """Support and precision over all training examples, not only those left when the rule was grown."""
    columns, wanted = zip(*conjunction, strict=True)
    states = truth[np.unique(owners[(presence[:, columns] == wanted).all(axis=1)])]
    hits, false_alarms = int((states == PRESENT).sum()), int((states == ABSENT).sum())
    return hits, hits / max(hits + false_alarms, 1)


def match_batches(
    detector: ConceptDetector, bags: Sequence[np.ndarray], progress: Progress
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """For one run of bags after another: (instances, concepts) matches, and each bag's best of them."""
    concepts = detector.shape[0]
    sizes = np.array([len(bag) for bag in bags], np.intp)
    batch = np.cumsum(sizes + 1) // max(1, _CELLS_PER_BATCH // concepts)
    edges = [*np.flatnonzero(np.diff(batch, prepend=-1)).tolist(), len(bags)]
    for first, last in pairwise(edges):
        progress.check()
        matches = detector.match(np.concatenate(bags[first:last]))
        counts = sizes[first:last]
        best = np.zeros((len(counts), concepts), np.float32)
        if len(matches):
            best[counts > 0] = np.maximum.reduceat(matches, (np.cumsum(counts) - counts)[counts > 0])
        yield matches, best


def bag_matches(detector: ConceptDetector, bags: Sequence[np.ndarray], progress: Progress) -> np.ndarray:
    """The bag-by-concept matrix: each concept's best match in each bag, and 0 in an empty bag."""
    none = np.zeros((0, detector.shape[0]), np.float32)
    return np.concatenate([none, *(best for _, best in match_batches(detector, bags, progress))])
