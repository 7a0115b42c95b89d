"""Held-out figures as JSON, for scripts."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from ...catalogue import Method
from ...evaluation.false_alarms import AlarmRate, FalseAlarms
from ...evaluation.left_out import LeftOut
from ...evaluation.scores import LABEL_FIGURES, Evaluation, LabelScores


def evaluation_as_json(evaluation: Evaluation, method: Method, altered: Mapping[str, str]) -> dict[str, Any]:
    """Return an evaluation as ``earmark evaluate --json`` prints it: how it was done, and the scores.

    ``altered`` is that of the model whose method was scored.
    """
    left_out = evaluation.held_out.left_out or LeftOut()
    return {
        "methods": evaluation.methods,
        "scheme": evaluation.scheme,
        "recordings": evaluation.recordings,
        "labels": {
            label: _scores_as_json(scores, evaluation.false_alarms(label, altered))
            for label, scores in evaluation.labels.items()
        },
        "thresholds": evaluation.thresholds,
        "left_out": {
            "confirmed": left_out.confirmed,
            "rejected": left_out.rejected,
            "note": left_out.sentence,
        },
        "options": method.describe(),
        "altered": dict(altered),
    }


def _scores_as_json(scores: LabelScores, false_alarms: FalseAlarms) -> dict[str, Any]:
    return {
        **{key: getattr(scores, key) for key in LABEL_FIGURES},
        **asdict(scores),
        "intervals": {key: scores.interval(key) for key in LABEL_FIGURES},
        "too_few_examples": scores.too_few,
        "false_alarms_per_hour": _rate_as_json(false_alarms.labelled),
        "background_alarms_per_hour": _rate_as_json(false_alarms.background),
    }


def _rate_as_json(rate: AlarmRate | None) -> dict[str, float] | None:
    if rate is None:
        return None
    low, high = rate.interval
    return {
        "estimate": rate.per_hour,
        "low": low,
        "high": high,
        "alarms": rate.alarms,
        "hours": rate.seconds / 3600,
    }
