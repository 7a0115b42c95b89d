"""Sorting recordings by whether a rule, or a label's held-out rules, got them right."""

from collections.abc import Iterable
from enum import StrEnum

import numpy as np

from ...core.dataset import Dataset
from ...core.recording import ABSENT, PRESENT, UNCHECKED, Recording
from ...core.rule import Rule
from ...evaluation.scores import Evaluation
from ...findings.findings import Findings


class Outcome(StrEnum):
    """The rest are rightly silent, or unchecked and silent."""

    HIT = "Hit"
    FALSE_ALARM = "False alarm"
    MISS = "Miss"
    UNCHECKED = "Unchecked"
    """It fires, and nobody has said whether that is right."""


def rule_outcomes(findings: Findings, dataset: Dataset, rule: Rule) -> dict[int, Outcome]:
    """Return, by recording id, the outcome wherever a rule fires or its label is present."""
    ids, states = findings.store.recording_ids, dataset.states(str(rule.label))
    outcomes = {ids[row]: Outcome.MISS for row in np.flatnonzero(states == PRESENT).tolist()}
    when_fired = {PRESENT: Outcome.HIT, ABSENT: Outcome.FALSE_ALARM, UNCHECKED: Outcome.UNCHECKED}
    rows = findings.fired[rule.id].distinct_rows
    for row, state in zip(rows.tolist(), states[rows].tolist(), strict=True):
        outcomes[ids[row]] = when_fired[state]
    return outcomes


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
