"""Concepts that are each one or more points with a threshold."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...core.concept import MEMBERSHIP
from ...media import kernels

_HALFWAY = 3  # This many scales past the threshold, a match is halfway from 0.5 to 1.


@dataclass(frozen=True, eq=False)
class Prototypes:
    """Some concepts, each made of prototypes: points in a `Space` with a threshold on similarity.

    Most concepts have one prototype. One that has several holds whatever any of them does.
    """

    points: np.ndarray
    """(prototypes, dimensions + coordinates)."""
    thresholds: np.ndarray
    """The similarity above which an instance is a member."""
    scales: np.ndarray
    """The change in similarity that counts as one step of evidence."""
    sizes: np.ndarray
    """(concepts,): how many prototypes each has. Those of one concept are adjacent."""

    @classmethod
    def single(cls, points: np.ndarray, thresholds: np.ndarray, scales: np.ndarray) -> "Prototypes":
        """Return concepts of one prototype each."""
        return cls(points, thresholds, scales, np.ones(len(points), np.intp))

    def __len__(self) -> int:
        return len(self.sizes)

    def __getitem__(self, concepts: np.ndarray) -> "Prototypes":
        rows = np.split(np.arange(len(self.points)), np.cumsum(self.sizes))
        chosen = np.concatenate([np.zeros(0, np.intp), *(rows[concept] for concept in concepts)])
        return Prototypes(
            self.points[chosen], self.thresholds[chosen], self.scales[chosen], self.sizes[concepts]
        )

    def matches(self, similarities: np.ndarray) -> np.ndarray:
        """Turn (instances, prototypes) similarities into (instances, concepts) matches.

        These never saturate, so they keep their order.
        """
        if all(map(kernels.accepts, (similarities, self.thresholds, self.scales))):
            matches = np.empty((len(similarities), len(self)), np.float32)
            concepts = (self.thresholds, self.scales, self.sizes.astype(np.int64), len(self), _HALFWAY)
            kernels.call("grade_matches", similarities, *similarities.shape, *concepts, matches)
            return matches
        steps = ((similarities - self.thresholds) / self.scales).astype(np.float32, copy=False)
        if len(self) < len(self.points):
            steps = self._best_of_each_concept(steps)
        return MEMBERSHIP + (1 - MEMBERSHIP) * steps / (_HALFWAY + np.abs(steps))

    def _best_of_each_concept(self, steps: np.ndarray) -> np.ndarray:
        # `np.maximum.reduceat` is several times slower along the rows, and a scan does this for every sound.
        firsts = np.cumsum(self.sizes) - self.sizes
        best = steps.take(firsts, axis=1)
        for place in range(1, int(self.sizes.max())):
            concepts = np.flatnonzero(self.sizes > place)
            best[:, concepts] = np.maximum(best[:, concepts], steps[:, firsts[concepts] + place])
        return best

    @classmethod
    def joined(cls, parts: Sequence["Prototypes"]) -> "Prototypes":
        """Return the concepts of all the parts in order, as float32."""
        columns = zip(*((part.points, part.thresholds, part.scales) for part in parts), strict=True)
        points, thresholds, scales = (np.concatenate(column).astype(np.float32) for column in columns)
        return cls(points, thresholds, scales, np.concatenate([part.sizes for part in parts]))
