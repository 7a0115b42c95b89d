"""Figures from pooled out-of-fold scores."""

from collections.abc import Iterable, Mapping

import numpy as np

from ..core.grading import fires, graded
from ..core.recording import PRESENT, UNCHECKED
from .scores import ALWAYS_ABSENT, FIGURES, RULES, Evaluation, HeldOut, LabelScores


def score_held_out(
    held_out: HeldOut,
    thresholds: Mapping[str, float],
    baselines: Mapping[str, np.ndarray | None] | None = None,
) -> Evaluation:
    """``thresholds`` are those that a person has moved, and apply to the rules of every fold."""
    thresholds = {label: value for label, value in thresholds.items() if label in held_out.labels}
    scores = held_out.scores.copy()
    for label, threshold in thresholds.items():
        column = held_out.labels.index(label)
        scores[:, column] = graded(held_out.reach[:, column], threshold)
    figures, by_label = summarise(held_out.truth, scores)
    baseline, _ = summarise(held_out.truth, np.zeros_like(scores))
    baseline.update(rules_per_label=0.0, conditions_per_rule=0.0)
    methods = {RULES: figures | held_out.rule_figures, ALWAYS_ABSENT: baseline}
    for name, its in (baselines or {}).items():
        methods[name] = dict.fromkeys(FIGURES) if its is None else summarise(held_out.truth, its)[0]
    return Evaluation(
        held_out, thresholds, fires(scores), methods, dict(zip(held_out.labels, by_label, strict=True))
    )


def score_label(truth: np.ndarray, scores: np.ndarray) -> LabelScores:
    """Score one column, or a whole matrix pooled. Unchecked cells are left out."""
    checked = truth != UNCHECKED
    actual, scores = truth[checked] == PRESENT, scores[checked]
    predicted = fires(scores)
    from sklearn.metrics import average_precision_score, roc_auc_score

    auc, average_precision = 0.5, float(actual.mean()) if len(actual) else 0.0
    if actual.any() and not actual.all() and scores.any():
        auc, average_precision = roc_auc_score(actual, scores), average_precision_score(actual, scores)
    return LabelScores(
        hits=int((actual & predicted).sum()),
        false_alarms=int((~actual & predicted).sum()),
        misses=int((actual & ~predicted).sum()),
        rejections=int((~actual & ~predicted).sum()),
        auc=float(auc) if actual.any() and not actual.all() else None,
        average_precision=float(average_precision) if actual.any() else None,
    )


def summarise(truth: np.ndarray, scores: np.ndarray) -> tuple[dict[str, float | None], list[LabelScores]]:
    """The overall figures, and each label's. Macro figures skip labels that have no positive."""
    labels = [score_label(*columns) for columns in zip(truth.T, scores.T, strict=True)]
    seen = [label for label in labels if label.examples]
    pooled = score_label(truth, scores)
    checked = (truth != UNCHECKED).sum(axis=0).tolist()
    figures: dict[str, float | None] = dict.fromkeys(FIGURES)
    figures.update(
        macro_f1=mean(label.f1 for label in seen),
        micro_f1=pooled.f1,
        macro_auc=mean(label.auc for label in seen),
        pooled_auc=pooled.auc,
        cmap=mean(label.average_precision for label in seen),
        accuracy=mean(1 - (s.false_alarms + s.misses) / n for s, n in zip(labels, checked, strict=True) if n),
    )
    return figures, labels


def mean(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return sum(known) / len(known) if known else None
