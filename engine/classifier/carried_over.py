"""The part of an earlier model that learning must work around."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from ..concepts.bank import ConceptBank
from ..core.concept import ANY_LABEL
from ..core.grading import fires
from ..core.recording import ABSENT, PRESENT
from ..core.rule import Rule
from ..core.training_set import TrainingSet
from ..runtime.progress import Progress
from .rule_model import match_batches

_BARRED = ANY_LABEL - 1
"""Stands where a label's column would, for a concept that may veto a rule but not support one."""
_TYPICAL = 10  # A new concept's most typical members, which say whether it is an old one over again.


@dataclass(frozen=True, eq=False)
class CarriedOver:
    """The concepts and rules of an earlier model that stay when learning again. By default there are none."""

    bank: ConceptBank = field(default_factory=lambda: ConceptBank({}, {}))
    made_for: Mapping[str, Hashable | None] = field(default_factory=dict)
    """Each concept's id, in the bank's order, and the label that it is a call type of, if any."""
    rules: Sequence[Rule] = ()
    settled: frozenset[str] = frozenset()
    """Concepts that take the place of any new one that is much the same."""
    noise: frozenset[str] = frozenset()
    """Concepts that a person has marked as no species' sound."""
    taken: frozenset[str] = frozenset()
    """Concept and rule ids that nothing new may have."""

    def without_noise(self, training: TrainingSet, progress: Progress) -> TrainingSet:
        """Return the set with each unconfirmed member of a noise concept rejected for every label."""
        if not self.noise:
            return training
        bags = iter(training.bags)
        marked = []
        for batch in match_batches(self.bank.only(self.noise), training.bags, progress):
            noisy_by_bag = np.split(fires(batch.matches).any(axis=1), batch.starts[1:])
            for noisy, bag in zip(noisy_by_bag, bags, strict=False):
                noisy[[row for row, _, yes in bag.verdicts if yes]] = False
                found = ((row, None, False) for row in np.flatnonzero(noisy).tolist())
                marked.append(replace(bag, verdicts=(*bag.verdicts, *found)))
        return replace(training, bags=marked)

    def label_columns(self, training: TrainingSet) -> list[int]:
        """Return, for each concept, the column of the label that may use it, `ANY_LABEL` or `_BARRED`."""
        columns = []
        for id_, label in self.made_for.items():
            if id_ in self.noise:
                columns.append(_BARRED)
            elif label is None:
                columns.append(ANY_LABEL)
            elif id_ in self.settled:
                columns.append(training.columns.get(label, _BARRED))
            else:
                columns.append(_BARRED)
        return columns

    def refused(
        self, draft: ConceptBank, new_made_for: np.ndarray, training: TrainingSet, progress: Progress
    ) -> frozenset[tuple[int, int]]:
        """Return the (label's column, concept) pairs that no new rule may use.

        Those are noise, and new concepts that are a settled one over again. ``draft`` has the concepts that
        are carried over, and then a new one for each label's column in ``new_made_for``.
        """
        if not self.settled:
            return frozenset()
        inside, typical = _typical_members(draft, len(self.made_for), training, progress)
        concepts = self.made_for.items()
        noise = np.array([id_ in self.noise for id_ in self.made_for])
        shared = np.array([id_ in self.settled and made_for is None for id_, made_for in concepts])
        refused = set()
        for label, column in training.columns.items():
            used = {concept for rule in self.rules if rule.label == label for concept in rule.required}
            claimed = [
                id_ in used or (id_ in self.settled and made_for == label) for id_, made_for in concepts
            ]
            refused |= {(column, at) for at in np.flatnonzero(noise).tolist()}
            label_rivals = noise | claimed
            for at in np.flatnonzero(np.isin(new_made_for, (column, ANY_LABEL))).tolist():
                rivals = label_rivals | shared if new_made_for[at] == ANY_LABEL else label_rivals
                repeated = inside[typical[at]][:, rivals].any(axis=1).sum()
                if 2 * repeated >= max(len(typical[at]), 1):
                    refused.add((column, len(noise) + at))
        return frozenset(refused)

    def admits(self, rule: Rule, fired: np.ndarray, carried_fired: np.ndarray, truth: np.ndarray) -> bool:
        """Return whether a new rule adds to its label's carried rules, rather than undo a correction to one.

        ``fired`` and ``truth`` have a value for each example, and ``carried_fired`` a column for each of
        ``self.rules``.
        """
        same_label = [at for at, carried in enumerate(self.rules) if carried.label == rule.label]
        if any(set(rule.required) <= set(self.rules[at].required) for at in same_label):
            return False
        working = [at for at in same_label if self.rules[at].enabled]
        if not working:
            return True
        added = truth[fired & ~carried_fired[:, working].any(axis=1)]
        return bool(2 * (added == PRESENT).sum() > (added == ABSENT).sum())


def _typical_members(
    draft: ConceptBank, carried: int, training: TrainingSet, progress: Progress
) -> tuple[np.ndarray, list[np.ndarray]]:
    """Return whether each instance belongs to each old concept, and each new one's most typical members.

    The first ``carried`` concepts of ``draft`` are the old ones.
    """
    inside = [np.zeros((0, carried), bool)]
    new = len(draft.shapes) - carried
    matches, places = np.zeros((0, new), np.float32), np.zeros((0, new), np.intp)
    for batch in match_batches(draft, training.bags, progress):
        rows = sum(map(len, inside)) + np.arange(len(batch.matches))
        inside.append(fires(batch.matches[:, :carried]))
        matches = np.vstack([matches, batch.matches[:, carried:]])
        places = np.vstack([places, np.repeat(rows[:, None], new, axis=1)])
        best = np.argsort(-matches, axis=0, kind="stable")[:_TYPICAL]
        matches, places = np.take_along_axis(matches, best, 0), np.take_along_axis(places, best, 0)
    typical = [rows[fires(best_matches)] for rows, best_matches in zip(places.T, matches.T, strict=True)]
    return np.concatenate(inside), typical
