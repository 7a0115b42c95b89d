"""Held-out figures as JSON, for scripts and for the cache."""

from dataclasses import asdict, fields
from typing import Any

from ..core.scores import FIGURES, Evaluation, LabelScores


def evaluation_as_json(evaluation: Evaluation) -> dict[str, Any]:
    return {
        "methods": evaluation.methods,
        "scheme": evaluation.scheme,
        "recordings": evaluation.recordings,
        "labels": {
            label: {"precision": scores.precision, "recall": scores.recall, "f1": scores.f1, **asdict(scores)}
            for label, scores in evaluation.labels.items()
        },
    }


def evaluation_from_json(content: dict[str, Any]) -> Evaluation:
    methods = {name: {key: figures[key] for key in FIGURES} for name, figures in content["methods"].items()}
    labels = {
        label: LabelScores(*(scores[field.name] for field in fields(LabelScores)))
        for label, scores in content["labels"].items()
    }
    return Evaluation(content["scheme"], content["recordings"], methods, labels)
