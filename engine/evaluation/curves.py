"""Held-out precision and recall at every threshold that a label can be given."""

from dataclasses import dataclass

import numpy as np

from ..core.concept import THRESHOLDS
from ..core.recording import ABSENT, PRESENT
from .scores import HeldOut


@dataclass(frozen=True, eq=False)
class Curve:
    """The hits and false alarms at each threshold, and how many positive examples there are."""

    thresholds: np.ndarray
    hits: np.ndarray
    false_alarms: np.ndarray
    examples: int
    negatives: int
    """How many examples lack the label. With none, `precision` says nothing."""

    @property
    def precision(self) -> np.ndarray:
        """The share of the predictions that are right at each threshold, or 0 where there are none."""
        return self.hits / np.maximum(self.hits + self.false_alarms, 1)

    @property
    def recall(self) -> np.ndarray:
        """The share of the positive examples that are found at each threshold."""
        return self.hits / max(self.examples, 1)


def precision_recall(held_out: HeldOut, label: str | None) -> Curve:
    """Return the curve for one label or, given None, for all of them pooled under one threshold."""
    column = slice(None) if label is None else held_out.labels.index(label)
    reach, truth = held_out.reach[:, column], held_out.truth[:, column]
    thresholds = np.array(THRESHOLDS)
    positives, negatives = (np.sort(reach[truth == state]) for state in (PRESENT, ABSENT))
    hits, false_alarms = (
        len(limits) - np.searchsorted(limits, thresholds.astype(np.float32), "right")
        for limits in (positives, negatives)
    )
    return Curve(thresholds, hits, false_alarms, len(positives), len(negatives))
