"""Distances between whole bags, and the neighbours that they give."""

import numpy as np

from ..concepts.distances import Embed, slices, squared_distances
from ..runtime.progress import Progress
from .baseline import FeatureBags


def bag_distances(
    first: FeatureBags, second: FeatureBags, embed: Embed, progress: Progress, *, average: bool
) -> np.ndarray:
    """Return the (first, second) minimal Hausdorff distances, or the average ones.

    An empty bag is at no distance from another empty one, and infinitely far from the rest.
    """
    first_sizes, second_sizes = (np.array([len(bag) for bag in bags]) for bags in (first, second))
    distances = np.where((first_sizes == 0)[:, None] & (second_sizes == 0), 0, np.inf)
    filled = np.flatnonzero(second_sizes)
    if not len(filled):
        return distances
    others = embed(np.concatenate(second))
    starts = (np.cumsum(second_sizes) - second_sizes)[filled]
    for row in np.flatnonzero(first_sizes).tolist():
        outward, inward = np.zeros(len(filled)), np.full(len(others), np.inf)
        for part in slices(first_sizes[row], len(others), progress):
            squared = squared_distances(embed(first[row][part]), others)
            inward = np.minimum(inward, squared.min(axis=0))
            if average:
                outward += np.sqrt(np.minimum.reduceat(squared, starts, axis=1)).sum(axis=0)
        if average:
            total = outward + np.add.reduceat(np.sqrt(inward), starts)
            distances[row, filled] = total / (first_sizes[row] + second_sizes[filled])
        else:
            distances[row, filled] = np.sqrt(np.minimum.reduceat(inward, starts))
    return distances


def citing_limits(among: np.ndarray, citers: int) -> np.ndarray:
    """Return how near a new bag must be to each training bag to become one of its ``citers`` nearest."""
    if not 0 < citers < len(among):
        return np.full(len(among), np.inf if citers else -np.inf)
    return np.partition(among, citers, axis=1)[:, citers]  # Each is its own nearest.


def votes(distances: np.ndarray, references: int, limits: np.ndarray) -> np.ndarray:
    """Return (bags, training bags) votes: one for being among a bag's nearest, and one for citing it."""
    cast = (distances < limits).astype(float)
    nearest = np.argsort(distances, axis=1, kind="stable")[:, :references]
    cast[np.arange(len(distances))[:, None], nearest] += 1
    return cast * np.isfinite(distances)
