"""What differs between two models of one project, label by label."""

from dataclasses import dataclass

import numpy as np

from ...core.recording import ABSENT, PRESENT, Recording
from ...core.species import label_order
from ...evaluation.scores import LabelScores, figure
from ..learning.analysis import Analysis


@dataclass(frozen=True)
class LabelUnderModel:
    """A label under one of the models."""

    rules: tuple[str, ...]
    """Those that are switched on, in words."""
    scores: LabelScores
    """On the project's recordings as they are now, so not held out."""


@dataclass(frozen=True)
class LabelChange:
    label: str
    before: LabelUnderModel
    after: LabelUnderModel
    gained: tuple[Recording, ...]
    lost: tuple[Recording, ...]

    def figures(self) -> str:
        """Such as ``precision 0.80 → 0.90, recall 0.50 → 0.45``."""
        known = [key for key in ("precision", "recall") if self.shift(key) != "– → –"]
        return ", ".join(f"{key} {self.shift(key)}" for key in known) or "none of them checked"

    def shift(self, key: str) -> str:
        return " → ".join(figure(getattr(side.scores, key)) for side in (self.before, self.after))


def compare(before: Analysis, after: Analysis) -> list[LabelChange]:
    """The labels whose rules or predictions differ, those with the most recordings changed first."""
    changes = []
    for label in sorted({*before.model.labels, *after.model.labels}, key=label_order):
        rules = [its.model.rules.in_force(label) for its in (before, after)]
        firings = [
            [its.findings.fired[rule.id] for rule in own]
            for its, own in zip((before, after), rules, strict=True)
        ]
        if firings[0] == firings[1]:  # The very same objects, which an edit passes on if it left them alone.
            continue
        old, new = (_predicted(its, label) for its in (before, after))
        if old == new and [rule.conditions for rule in rules[0]] == [rule.conditions for rule in rules[1]]:
            continue
        recordings = after.dataset.recordings
        first, second = (
            LabelUnderModel(
                tuple(f"{rule.id}: {its.model.wording(rule)}" for rule in its_rules),
                _tally(after, label, found),
            )
            for its, its_rules, found in zip((before, after), rules, (old, new), strict=True)
        )
        gained, lost = (tuple(r for r in recordings if r.id in ids) for ids in (new - old, old - new))
        changes.append(LabelChange(label, first, second, gained, lost))
    return sorted(changes, key=lambda change: -len(change.gained) - len(change.lost))


def training_scores(analysis: Analysis, label: str) -> LabelScores:
    """How the label's rules do on the project's own recordings."""
    return _tally(analysis, label, _predicted(analysis, label))


def _predicted(analysis: Analysis, label: str) -> set[int]:
    return {analysis.dataset.recordings[row].id for row in analysis.findings.predicted(label).tolist()}


def _tally(analysis: Analysis, label: str, predicted: set[int]) -> LabelScores:
    states = analysis.dataset.states(label)
    found = np.array([recording.id in predicted for recording in analysis.dataset.recordings])
    counts = (int((states[side] == state).sum()) for side in (found, ~found) for state in (PRESENT, ABSENT))
    return LabelScores(*counts, auc=None, average_precision=None)
