"""Grouping points without labels, for a person to listen to and name."""

import numpy as np

from ..runtime.progress import Progress
from .published.kmeans import cluster_points

_MOST_POINTS = 20_000
_MOST_CLUSTERS, _USUAL_FEWEST = 200, 8  # Merging two clusters is easier than sorting out a mixed one.
_COVERED = 0.8  # Of a cluster's points. The rest are mostly strays that had to go somewhere.


def find_clusters(points: np.ndarray, seed: int, progress: Progress) -> list[tuple[np.ndarray, float]]:
    """(centre, radius) for each cluster, the most distinct first."""
    points = np.random.default_rng(seed).permutation(points)[:_MOST_POINTS]
    distinct = len({row.tobytes() for row in points})
    if not (k := min(round(np.sqrt(2 * distinct)), round(distinct / _USUAL_FEWEST), _MOST_CLUSTERS)):
        return []
    _, centres = cluster_points(points, k, seed, progress)
    squared = (
        np.square(points).sum(axis=1, keepdims=True) - 2 * points @ centres.T + np.square(centres).sum(axis=1)
    )
    distances, nearest = np.sqrt(np.maximum(squared, 0)), squared.argmin(axis=1)
    found = []
    for at in np.unique(nearest).tolist():
        own, others = distances[nearest == at, at], np.sort(distances[nearest != at, at])
        # As far as its own points reach, but not so far that strangers are more than a few of its members.
        stranger = others[min(len(own) // 10, len(others) - 1)] if len(others) else 2 * own.max()
        radius = (
            (own.max() + stranger) / 2 if own.max() < stranger else min(np.quantile(own, _COVERED), stranger)
        )
        if (own < radius).sum() > 1:
            found.append((np.median(own) / stranger, at, float(radius)))
    return [(centres[at], radius) for _, at, radius in sorted(found)]


def halves(points: np.ndarray) -> tuple[np.ndarray, np.ndarray] | None:
    """The centres of the best split in two, the larger part's first."""
    if len({row.tobytes() for row in points}) < 2:
        return None
    _, (first, second) = min(
        (cluster_points(points, 2, seed, Progress()) for seed in range(5)), key=lambda its: its[0]
    )
    nearer_first = np.square(points - first).sum(axis=1) <= np.square(points - second).sum(axis=1)
    return (first, second) if nearer_first.mean() >= 0.5 else (second, first)
