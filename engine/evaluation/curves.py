"""Held-out precision and recall at every threshold that a label can be given."""

from dataclasses import dataclass

import numpy as np

from ..core.concept import THRESHOLDS
from ..core.recording import ABSENT, PRESENT
from .scores import HeldOut


@dataclass(frozen=True, eq=False)
class Curve:
    thresholds: np.ndarray
    hits: np.ndarray
    false_alarms: np.ndarray
    examples: int

    @property
    def precision(self) -> np.ndarray:
        return self.hits / np.maximum(self.hits + self.false_alarms, 1)

    @property
    def recall(self) -> np.ndarray:
        return self.hits / max(self.examples, 1)


def precision_recall(held_out: HeldOut, label: str | None) -> Curve:
    """For one label, or for all of them pooled under one threshold."""
    column = slice(None) if label is None else held_out.labels.index(label)
    reach, truth = held_out.reach[:, column], held_out.truth[:, column]
    thresholds = np.array(THRESHOLDS)
    positives, negatives = (np.sort(reach[truth == state]) for state in (PRESENT, ABSENT))
    hits, false_alarms = (
        len(its) - np.searchsorted(its, thresholds.astype(np.float32), "right")
        for its in (positives, negatives)
    )
    return Curve(thresholds, hits, false_alarms, len(positives))
