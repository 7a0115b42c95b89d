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
_HEART = 10  # A new concept's most typical members, which say whether it is an old one over again.


@dataclass(frozen=True, eq=False)
class CarriedOver:
    bank: ConceptBank = field(default_factory=lambda: ConceptBank({}, {}))
    made_for: Mapping[str, Hashable | None] = field(default_factory=dict)
    rules: Sequence[Rule] = ()
    settled: frozenset[str] = frozenset()
    """Concepts that take the place of any new one that is much the same."""
    noise: frozenset[str] = frozenset()
    taken: frozenset[str] = frozenset()
    """Concept and rule ids that nothing new may have."""

    def without_noise(self, examples: TrainingSet, progress: Progress) -> TrainingSet:
        """Say of each member of a noise concept that it is no label's sound, unless a person said it was."""
        if not self.noise:
            return examples
        bags = iter(examples.bags)
        marked = []
        for batch in match_batches(self.bank.only(self.noise), examples.bags, progress):
            for noisy, bag in zip(
                np.split(fires(batch.matches).any(axis=1), batch.starts[1:]), bags, strict=False
            ):
                noisy[[row for row, _, yes in bag.verdicts if yes]] = False
                found = ((row, None, False) for row in np.flatnonzero(noisy).tolist())
                marked.append(replace(bag, verdicts=(*bag.verdicts, *found)))
        return replace(examples, bags=marked)

    def offered(self, examples: TrainingSet) -> list[int]:
        """For each kept concept, the column of the label that may build on it."""
        return [
            _BARRED
            if id_ in self.noise or (label is not None and id_ not in self.settled)
            else (ANY_LABEL if label is None else examples.columns.get(label, _BARRED))
            for id_, label in self.made_for.items()
        ]

    def refused(
        self, draft: ConceptBank, new: np.ndarray, examples: TrainingSet, progress: Progress
    ) -> frozenset[tuple[int, int]]:
        """(label's column, concept) for noise, and for a new concept that is a settled one over again.

        ``draft`` has the kept concepts, and then those that were made for ``new``.
        """
        if not self.settled:
            return frozenset()
        inside, hearts = _hearts(draft, len(self.made_for), examples, progress)
        noise = np.array([id_ in self.noise for id_ in self.made_for])
        shared = np.array([id_ in self.settled and its is None for id_, its in self.made_for.items()])
        refused = set()
        for label, column in examples.columns.items():
            used = {concept for rule in self.rules if rule.label == label for concept in rule.required}
            own = noise | [
                id_ in used or (id_ in self.settled and its == label) for id_, its in self.made_for.items()
            ]
            refused |= {(column, at) for at in np.flatnonzero(noise).tolist()}
            for at in np.flatnonzero(np.isin(new, (column, ANY_LABEL))).tolist():
                rivals = own | shared if new[at] == ANY_LABEL else own
                if 2 * inside[hearts[at]][:, rivals].any(axis=1).sum() >= max(len(hearts[at]), 1):
                    refused.add((column, len(noise) + at))
        return frozenset(refused)

    def admits(self, rule: Rule, fired: np.ndarray, kept_fired: np.ndarray, truth: np.ndarray) -> bool:
        """Whether a new rule adds to its label's kept rules, rather than undo a correction to one.

        ``fired`` and ``truth`` have a value for each example, and ``kept_fired`` a column for each kept rule.
        """
        own = [at for at, kept in enumerate(self.rules) if kept.label == rule.label]
        if any(set(rule.required) <= set(self.rules[at].required) for at in own):
            return False
        if not (working := [at for at in own if self.rules[at].enabled]):
            return True
        added = truth[fired & ~kept_fired[:, working].any(axis=1)]
        return bool(2 * (added == PRESENT).sum() > (added == ABSENT).sum())


def _hearts(
    draft: ConceptBank, kept: int, examples: TrainingSet, progress: Progress
) -> tuple[np.ndarray, list[np.ndarray]]:
    """Whether each instance belongs to each kept concept, and each new concept's most typical members."""
    inside, new = [np.zeros((0, kept), bool)], len(draft.shapes) - kept
    matches, places = np.zeros((0, new), np.float32), np.zeros((0, new), np.intp)
    for batch in match_batches(draft, examples.bags, progress):
        rows = sum(map(len, inside)) + np.arange(len(batch.matches))
        inside.append(fires(batch.matches[:, :kept]))
        matches = np.vstack([matches, batch.matches[:, kept:]])
        places = np.vstack([places, np.repeat(rows[:, None], new, axis=1)])
        best = np.argsort(-matches, axis=0, kind="stable")[:_HEART]
        matches, places = np.take_along_axis(matches, best, 0), np.take_along_axis(places, best, 0)
    return np.concatenate(inside), [where[fires(its)] for where, its in zip(places.T, matches.T, strict=True)]
