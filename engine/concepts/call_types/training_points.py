"""The training instances as points, ready to be searched."""

from copy import copy

import numpy as np

from .space import SimilaritySpace

NO_MATCH = -1e4
_UNLIKE = -2  # Lower than any likeness that matters, but on the same scale.


class TrainingPoints:
    """Every training instance as a point in a `SimilaritySpace`, with the bag and example that it is from.

    Empty bags are left out, so here a bag's number is its place in `bags`.
    """

    def __init__(
        self, space: SimilaritySpace, points: np.ndarray, sizes: np.ndarray, owners: np.ndarray
    ) -> None:
        self.space = space
        self.points = points
        """(points, dimensions + coordinates), bag after bag."""
        self.keys = space.as_keys(points)
        self.bags = np.flatnonzero(sizes)
        """The training set's row for each bag here."""
        self.sizes = sizes[self.bags]
        self.owners = owners[self.bags]
        self.starts = np.cumsum(self.sizes) - self.sizes
        self.bag = np.repeat(np.arange(len(self.bags)), self.sizes)
        """The bag of each point."""
        self._barred = np.zeros(0, np.intp)

    def without(self, barred: np.ndarray) -> "TrainingPoints":
        """Return a shallow copy in which nothing is similar to the ``barred`` points."""
        restricted = copy(self)
        restricted._barred = barred
        return restricted

    def similarities(self, prototypes: np.ndarray) -> np.ndarray:
        """Return the (prototypes, points) similarities."""
        similarities = self.space.as_queries(prototypes) @ self.keys.T
        similarities[:, self._barred] = _UNLIKE
        return similarities

    def best_in_bags(self, similarities: np.ndarray) -> np.ndarray:
        """Reduce (prototypes, points) similarities to the best in each bag, as (prototypes, bags)."""
        return np.maximum.reduceat(similarities, self.starts, axis=1)

    def best_points(self, similarities: np.ndarray, bags: np.ndarray) -> np.ndarray:
        """Return the point that matches each prototype best in each of its (prototypes, n) ``bags``."""
        longest = int(self.sizes[bags].max(initial=1))
        places = self.starts[bags, None] + np.minimum(np.arange(longest), self.sizes[bags, None] - 1)
        row_starts = np.arange(len(similarities))[:, None, None] * similarities.shape[1]
        return self.starts[bags] + similarities.take(places + row_starts).argmax(axis=2)
