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
    """Return the figures of the rules, of always saying "absent", and of each baseline's held-out scores.

    ``thresholds`` are those that a person has moved, and apply to the rules of every fold.
    """
    thresholds = {label: value for label, value in thresholds.items() if label in held_out.labels}
    scores = held_out.scores.copy()
    for label, threshold in thresholds.items():
        column = held_out.labels.index(label)
        scores[:, column] = graded(held_out.reach[:, column], threshold)
    figures, by_label = summarise(held_out.truth, scores)
    always_absent, _ = summarise(held_out.truth, np.zeros_like(scores))
    always_absent.update(rules_per_label=0.0, conditions_per_rule=0.0)
    methods = {RULES: figures | held_out.rule_figures, ALWAYS_ABSENT: always_absent}
    for name, baseline_scores in (baselines or {}).items():
        if baseline_scores is None:
            methods[name] = dict.fromkeys(FIGURES)
        else:
            methods[name], _ = summarise(held_out.truth, baseline_scores)
    return Evaluation(
        held_out=held_out,
        thresholds=thresholds,
        predicted=fires(scores),
        methods=methods,
        labels=dict(zip(held_out.labels, by_label, strict=True)),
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
    has_both = actual.any() and not actual.all()
    return LabelScores(
        hits=int((actual & predicted).sum()),
        false_alarms=int((~actual & predicted).sum()),
        misses=int((actual & ~predicted).sum()),
        rejections=int((~actual & ~predicted).sum()),
        auc=float(auc) if has_both else None,
        average_precision=float(average_precision) if has_both else None,
    )


def summarise(truth: np.ndarray, scores: np.ndarray) -> tuple[dict[str, float | None], list[LabelScores]]:
    """Return the overall `FIGURES`, and each label's scores.

    Macro figures skip labels with no positive. Only accuracy counts a label with no negative, whose every
    prediction would be a hit.
    """
    labels = [score_label(*columns) for columns in zip(truth.T, scores.T, strict=True)]
    seen = [label for label in labels if label.examples]
    testable = [not label.without_negatives for label in labels]
    pooled = score_label(truth[:, testable], scores[:, testable])
    checked = (truth != UNCHECKED).sum(axis=0).tolist()
    accuracies = [
        1 - (label.false_alarms + label.misses) / count
        for label, count in zip(labels, checked, strict=True)
        if count
    ]
    figures: dict[str, float | None] = dict.fromkeys(FIGURES)
    figures.update(
        macro_f1=mean(label.f1 for label in seen),
        micro_f1=pooled.f1,
        macro_auc=mean(label.auc for label in seen),
        pooled_auc=pooled.auc,
        cmap=mean(label.average_precision for label in seen),
        accuracy=mean(accuracies),
    )
    return figures, labels


def mean(values: Iterable[float | None]) -> float | None:
    """Return the mean of the values that are not None, or None if there are none."""
    known = [value for value in values if value is not None]
    return sum(known) / len(known) if known else None
