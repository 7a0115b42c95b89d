"""Euclidean distances between instances and bags, a slice at a time so that memory stays bounded."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from ..core.bags import runs
from ..runtime.progress import Progress

_CELLS_PER_SLICE = 4_000_000
Embed = Callable[[np.ndarray], np.ndarray]


def squared_distances(points: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """Return the (points, centres) squared Euclidean distances."""
    squared = points @ (-2 * centres.T)
    squared += np.einsum("ij,ij->i", centres, centres)
    squared += np.einsum("ij,ij->i", points, points)[:, None]
    return np.maximum(squared, 0, out=squared)


def slices(rows: int, width: int, progress: Progress) -> Iterator[slice]:
    """Yield runs of rows that each fill a bounded part of a (rows, width) table."""
    step = max(1, _CELLS_PER_SLICE // max(width, 1))
    for first in range(0, rows, step):
        progress.check()
        yield slice(first, min(first + step, rows))


def nearest_in_bags(
    bags: Sequence[np.ndarray], embed: Embed, centres: np.ndarray, progress: Progress
) -> np.ndarray:
    """Return (bags, centres) float32 squared distances to each bag's nearest instance, inf if it is empty."""
    nearest = np.full((len(bags), len(centres)), np.inf, np.float32)
    sizes = [len(bag) for bag in bags]
    for part in runs(sizes, max(1, _CELLS_PER_SLICE // max(centres.shape))):
        instances = np.concatenate(bags[part])
        owner = np.repeat(np.arange(part.start, part.stop), sizes[part])
        for rows in slices(len(instances), len(centres), progress):
            starts = np.flatnonzero(np.diff(owner[rows], prepend=-1))
            least = np.minimum.reduceat(squared_distances(embed(instances[rows]), centres), starts)
            nearest[owner[rows][starts]] = np.minimum(nearest[owner[rows][starts]], least)
    return nearest


def best_cut(distances: np.ndarray, positive: np.ndarray) -> float:
    """Return the distance that best parts the nearer, positive bags from the rest, midway between two."""
    finite = np.isfinite(distances)
    values, rank = np.unique(distances[finite], return_inverse=True)
    if len(values) < 2:
        return float(values.max(initial=0)) + 1e-6
    weights = np.where(positive, 1 / max(positive.sum(), 1), -1 / max((~positive).sum(), 1))
    at = int(np.cumsum(np.bincount(rank, weights[finite]))[:-1].argmax())
    return float(values[at : at + 2].mean())
