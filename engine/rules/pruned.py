"""Sequential covering with reduced-error pruning, after IREP and RIPPER."""

from collections.abc import Iterator
from typing import ClassVar

import numpy as np

from ..core.recording import ABSENT, PRESENT, UNCHECKED
from ..parameters.setting import NumberSetting, SwitchSetting, parsed_settings
from ..runtime.progress import Progress
from .concept_matrix import ConceptMatrix
from .learner import ColumnCondition, Conjunction, RuleLearner
from .ranking import better_ranking
from .search import LEAST_SHARE, PARTS, PackedBags, RuleSearch, leniency
from .vocabulary import Vocabulary

_RARE_SHARE = 0.35  # Where positives are commoner, one of many candidates ranks a few of them first by luck.


class PrunedRules(RuleLearner):
    """The default rule learner, which keeps only what pays on examples that it was not grown on.

    Each rule is grown three times, on two thirds of the examples, and pruned on the other third, so that a
    label with a handful of examples can still be tested on all of them.

    Parameters
    ----------
    most_rules, most_conditions
        The limits for one label and for one rule.
    absent
        Whether a rule may demand that a concept is absent. Such a rule loses its bird whenever the other
        sound is there too.
    counts
        Whether a rule may demand at least so many of a concept.
    order
        Whether a rule may demand one concept and then another. It needs instances with times.

    Examples
    --------
    >>> from earmark.engine import CRIClassifier, KMeansConcepts, PrunedRules, make_toy
    >>> model = CRIClassifier(KMeansConcepts(k=2), PrunedRules(absent=False), random_state=0)
    >>> [rule.support for rule in model.fit(*make_toy("trivial", 0)).rules_]
    [50]
    """

    settings: ClassVar = (
        NumberSetting("most_rules", "Rules", "The most that a label may have.", 1, 1000, whole=True),
        NumberSetting("most_conditions", "Conditions", "The most that a rule may have.", 1, 50, whole=True),
        SwitchSetting("absent", "Absences", "“Not B” can lose a bird whenever B sings too."),
        SwitchSetting("counts", "Counts", "“At least 3 of A”."),
        SwitchSetting("order", "Order", "“A, then B within 0.5 s”."),
    )
    prints_thresholds: ClassVar = True

    def __init__(
        self,
        most_rules: int = 8,
        most_conditions: int = 5,
        absent: bool = True,
        counts: bool = True,
        order: bool = True,
    ) -> None:
        self.most_rules = most_rules
        self.most_conditions = most_conditions
        self.absent = absent
        self.counts = counts
        self.order = order

    @property
    def needs_instances(self) -> bool:
        return bool(self.counts or self.order)

    def learn(
        self, sightings: ConceptMatrix, states: np.ndarray, owners: np.ndarray, seed: int, progress: Progress
    ) -> Iterator[list[Conjunction]]:
        most_rules, most_conditions, absent, counts, order = parsed_settings(self).values()
        for label, column in enumerate(states.T):
            positive, negative = column == PRESENT, column == ABSENT
            truth = np.full(owners.max() + 1, UNCHECKED, np.int8)
            np.maximum.at(truth, owners, column)
            vocabulary = Vocabulary(
                sightings, label, positive, owners, absent=absent, counts=counts, order=order
            )
            pack = vocabulary.coverage.pack
            part = _deal_parts(truth, seed)[owners]
            search = RuleSearch(
                vocabulary, pack(part == np.arange(PARTS)[:, None]), most_conditions, progress
            )
            rules = search.cover(PackedBags(pack(positive), pack(negative)), most_rules)
            learnt = [tuple(map(vocabulary.condition, rule)) for rule in rules]
            call_types = [condition // 2 for condition in vocabulary.call_types]
            learnt += _ranking_rules(
                learnt,
                fired=vocabulary.met_by_any(rules),
                call_types=call_types,
                best=sightings.best,
                truth=truth,
                owners=owners,
            )
            yield learnt[:most_rules]


def _ranking_rules(
    rules: list[Conjunction],
    fired: np.ndarray,
    call_types: list[int],
    best: np.ndarray,
    truth: np.ndarray,
    owners: np.ndarray,
) -> list[Conjunction]:
    """Return rules of one further call type each, which raise the label's held-out average precision.

    These seldom fire at the threshold as learnt, but they are what finds more when it is lowered.
    ``fired`` marks the bags on which the rules so far fire.
    """
    matches = np.zeros((len(truth), 1 + len(call_types)), np.float32)
    np.maximum.at(matches, owners, np.column_stack([fired, best[:, call_types]]))
    matches, positive = matches[truth != UNCHECKED], truth[truth != UNCHECKED] == PRESENT
    missed = positive[matches[:, 0] == 0]  # Whether each example on which no rule fires is positive.
    positives = int(positive.sum())
    if not LEAST_SHARE * positives < missed.sum() <= _RARE_SHARE * leniency(positives) * len(missed):
        return []
    # Column 0 of the matches, which is the rules so far, goes by the number -1.
    used = np.isin([-1, *call_types], [-1, *(condition.column for rule in rules for condition in rule)])
    spare = np.array([-1, *call_types])[~used].tolist()
    return [
        (ColumnCondition(spare[at]),)
        for at in better_ranking(matches[:, used].max(axis=1), matches.T[~used], positive)
    ]


def _deal_parts(truth: np.ndarray, seed: int) -> np.ndarray:
    """Deal the examples into parts that each get their share of the positives."""
    shuffled = np.random.default_rng(seed).permutation(len(truth))
    parts = np.empty(len(truth), np.intp)
    parts[shuffled[np.argsort(truth[shuffled], kind="stable")]] = np.arange(len(truth)) % PARTS
    return parts
