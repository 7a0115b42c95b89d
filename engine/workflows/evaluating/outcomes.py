"""Sorting recordings by whether a rule, or a label's held-out rules, got them right."""

from collections.abc import Iterable
from enum import StrEnum

from ...core.recording import ABSENT, PRESENT, Recording
from ...evaluation.scores import Evaluation


class Outcome(StrEnum):
    """The rest are rightly silent, or unchecked and silent."""

    HIT = "Hit"
    FALSE_ALARM = "False alarm"
    MISS = "Miss"
    UNCHECKED = "Unchecked"
    """It fires, and nobody has said whether that is right."""


def held_out_outcomes(
    evaluation: Evaluation, label: str, recordings: Iterable[Recording]
) -> dict[int, tuple[Outcome, int | None]]:
    """By recording id: the outcome, and the instance that came nearest to firing a held-out rule."""
    held_out = evaluation.held_out
    if label not in held_out.labels:
        return {}
    column, ids = held_out.labels.index(label), {recording.path: recording.id for recording in recordings}
    truth, predicted = held_out.truth[:, column], evaluation.predicted[:, column]
    present = truth == PRESENT
    outcomes = {}
    for row in (present | predicted & (truth == ABSENT)).nonzero()[0].tolist():
        outcome = Outcome.MISS if not predicted[row] else Outcome.HIT if present[row] else Outcome.FALSE_ALARM
        instance = int(held_out.instances[row, column])
        if held_out.paths[row] in ids:  # It may have been relinked under another name since.
            outcomes[ids[held_out.paths[row]]] = outcome, instance if instance >= 0 else None
    return outcomes
