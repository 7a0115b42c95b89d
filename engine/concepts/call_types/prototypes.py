"""Concepts that are each a point with a threshold."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...core.concept import MEMBERSHIP

_HALFWAY = 3  # This many scales past the threshold, a match is halfway from 0.5 to 1.


@dataclass(frozen=True, eq=False)
class Prototypes:
    """Some concepts, each a point in a `SimilaritySpace` with a threshold on the similarity to it."""

    points: np.ndarray
    """(concepts, dimensions + coordinates)."""
    thresholds: np.ndarray
    """The similarity above which an instance is a member."""
    scales: np.ndarray
    """The change in similarity that counts as one step of evidence."""

    def __len__(self) -> int:
        return len(self.points)

    def __getitem__(self, chosen: np.ndarray) -> "Prototypes":
        return Prototypes(self.points[chosen], self.thresholds[chosen], self.scales[chosen])

    def matches(self, similarities: np.ndarray) -> np.ndarray:
        """Turn (..., concepts) similarities into matches. These never saturate, so they keep their order."""
        steps = ((similarities - self.thresholds) / self.scales).astype(np.float32, copy=False)
        return MEMBERSHIP + (1 - MEMBERSHIP) * steps / (_HALFWAY + np.abs(steps))

    @classmethod
    def joined(cls, parts: Sequence["Prototypes"]) -> "Prototypes":
        """Return the concepts of all the parts in order, as float32."""
        columns = zip(*((part.points, part.thresholds, part.scales) for part in parts), strict=True)
        return cls(*(np.concatenate(column).astype(np.float32) for column in columns))
