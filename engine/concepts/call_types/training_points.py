"""The training instances as points, ready to be searched."""

from copy import copy

import numpy as np

from .space import Space

NO_MATCH = -1e4
_UNLIKE = -2  # Lower than any likeness that matters, but on the same scale.


class TrainingPoints:
    """Empty bags are left out, so here a bag's number is its place in `bags`."""

    def __init__(self, space: Space, points: np.ndarray, sizes: np.ndarray, owners: np.ndarray) -> None:
        self.space, self.points = space, points
        self.keys = space.as_keys(points)
        self.bags = np.flatnonzero(sizes)
        self.sizes, self.owners = sizes[self.bags], owners[self.bags]
        self.starts = np.cumsum(self.sizes) - self.sizes
        self.bag = np.repeat(np.arange(len(self.bags)), self.sizes)
        """Of each point."""
        self._barred = np.zeros(0, np.intp)

    def without(self, barred: np.ndarray) -> "TrainingPoints":
        """A view in which nothing is similar to some of the points."""
        view = copy(self)
        view._barred = barred
        return view

    def similarities(self, prototypes: np.ndarray) -> np.ndarray:
        """(prototypes, points)."""
        similarities = self.space.as_queries(prototypes) @ self.keys.T
        similarities[:, self._barred] = _UNLIKE
        return similarities

    def best(self, similarities: np.ndarray) -> np.ndarray:
        """(prototypes, bags)."""
        return np.maximum.reduceat(similarities, self.starts, axis=1)

    def witnesses(self, similarities: np.ndarray, bags: np.ndarray) -> np.ndarray:
        """The point that matches each prototype best in each of its (prototypes, n) ``bags``."""
        longest = int(self.sizes[bags].max(initial=1))
        places = self.starts[bags, None] + np.minimum(np.arange(longest), self.sizes[bags, None] - 1)
        row_starts = np.arange(len(similarities))[:, None, None] * similarities.shape[1]
        return self.starts[bags] + similarities.take(places + row_starts).argmax(axis=2)
