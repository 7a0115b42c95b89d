"""The training instances as points, ready to be searched."""

from copy import copy

import numpy as np

from .learning_bags import LearningBags
from .space import Space

NO_MATCH = -1e4
_UNLIKE = -2  # Lower than any likeness that matters, but on the same scale.
_FAINT_ODDS = 8


class TrainingPoints:
    """Every training instance as a point in a `Space`, with the bag and example that it is from.

    Empty bags are left out, so here a bag's number is its place in `bags`.
    """

    def __init__(self, space: Space, source: LearningBags) -> None:
        sizes = np.array([len(bag) for bag in source.features])
        self.space = space
        self.source = source
        self.points = space.embed_bags(source.features)
        """(points, dimensions + coordinates), bag after bag."""
        self.keys = space.as_keys(self.points)
        self.bags = np.flatnonzero(sizes)
        """The row of ``source`` for each bag here."""
        self.sizes = sizes[self.bags]
        self.owners = source.owners[self.bags]
        self.roles = source.roles[self.bags]
        self.parents = np.searchsorted(self.bags, source.parents[self.bags])
        """The bag that each was made from, or itself."""
        self.recorded = len(source.songs)
        """How many of the points, from the first, are sounds of the labelled recordings."""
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

    def pitch_penalties(self, prototypes: np.ndarray) -> np.ndarray:
        """Return what the coordinates take from each of the (prototypes, points) similarities."""
        coordinates = slice(self.space.dimensions, None)
        return -self.space.as_queries(prototypes)[:, coordinates] @ self.keys[:, coordinates].T

    def sample(self, points: np.ndarray, most: int, random: np.random.Generator) -> np.ndarray:
        """Return at most ``most`` of some points, in order. Those that outlast being degraded are favoured.

        They are the clear sounds, and a list names the bird in front sooner than those behind it.
        """
        shuffled = random.permutation(points)
        turns = np.arange(len(points)) * np.where(self.source.lasting[shuffled], 1, _FAINT_ODDS)
        return np.sort(shuffled[np.argsort(turns, kind="stable")[:most]])

    def of_recordings(self) -> "TrainingPoints":
        """Return a shallow copy with only the sounds of the labelled recordings."""
        part = copy(self)
        part.points, part.keys, part.bag = (
            each[: self.recorded] for each in (self.points, self.keys, self.bag)
        )
        count = np.searchsorted(self.starts, self.recorded)
        for name in ("bags", "sizes", "owners", "roles", "parents", "starts"):
            setattr(part, name, getattr(self, name)[:count])
        return part

    def best_in_bags(self, similarities: np.ndarray) -> np.ndarray:
        """Reduce (prototypes, points) similarities to the best in each bag, as (prototypes, bags)."""
        return np.maximum.reduceat(similarities, self.starts, axis=1)

    def best_points(self, similarities: np.ndarray, bags: np.ndarray) -> np.ndarray:
        """Return the point that matches each prototype best in each of its (prototypes, n) ``bags``."""
        longest = int(self.sizes[bags].max(initial=1))
        places = self.starts[bags, None] + np.minimum(np.arange(longest), self.sizes[bags, None] - 1)
        row_starts = np.arange(len(similarities))[:, None, None] * similarities.shape[1]
        return self.starts[bags] + similarities.take(places + row_starts).argmax(axis=2)
