"""Figures from pooled out-of-fold scores."""

from collections.abc import Iterable

import numpy as np
from sklearn.metrics import average_precision_score, roc_auc_score

from ..core.recording import PRESENT, UNCHECKED
from ..core.scores import FIGURES, LabelScores
from ..rules.matching import fires


def score_label(truth: np.ndarray, scores: np.ndarray) -> LabelScores:
    """Score one column, or a whole matrix pooled. Unchecked cells are left out."""
    checked = truth != UNCHECKED
    actual, scores = truth[checked] == PRESENT, scores[checked]
    predicted = fires(scores)
    return LabelScores(
        hits=int((actual & predicted).sum()),
        false_alarms=int((~actual & predicted).sum()),
        misses=int((actual & ~predicted).sum()),
        auc=float(roc_auc_score(actual, scores)) if actual.any() and not actual.all() else None,
        average_precision=float(average_precision_score(actual, scores)) if actual.any() else None,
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
