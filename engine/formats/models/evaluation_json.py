"""Held-out figures as JSON, for scripts."""

from dataclasses import asdict
from typing import Any

from ...evaluation.scores import LABEL_FIGURES, Evaluation, LabelScores


def evaluation_as_json(evaluation: Evaluation) -> dict[str, Any]:
    """Return an evaluation as ``earmark evaluate --json`` prints it: how it was done, and the scores."""
    return {
        "methods": evaluation.methods,
        "scheme": evaluation.scheme,
        "recordings": evaluation.recordings,
        "labels": {label: _scores_as_json(scores) for label, scores in evaluation.labels.items()},
        "thresholds": evaluation.thresholds,
    }


def _scores_as_json(scores: LabelScores) -> dict[str, Any]:
    return {
        **{key: getattr(scores, key) for key in LABEL_FIGURES},
        **asdict(scores),
        "intervals": {key: scores.interval(key) for key in LABEL_FIGURES},
        "too_few_examples": scores.too_few,
    }
