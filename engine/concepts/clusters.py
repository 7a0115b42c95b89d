"""Grouping points without labels, for a person to listen to and name."""

import numpy as np

from ..runtime.progress import Progress
from .published.kmeans import cluster_points, count_distinct

_MOST_POINTS = 20_000
_MOST_CLUSTERS, _USUAL_FEWEST = 200, 8  # Merging two clusters is easier than sorting out a mixed one.
_COVERED = 0.8  # Of a cluster's points. The rest are mostly strays that had to go somewhere.


def find_clusters(points: np.ndarray, seed: int, progress: Progress) -> list[tuple[np.ndarray, float]]:
    """Cluster the points by k-means, and return each cluster's (centre, radius), the most distinct first."""
    points = np.random.default_rng(seed).permutation(points)[:_MOST_POINTS]
    distinct = count_distinct(points)
    k = min(round(np.sqrt(2 * distinct)), round(distinct / _USUAL_FEWEST), _MOST_CLUSTERS)
    if not k:
        return []
    _, centres = cluster_points(points, k, seed, progress)
    # Not `squared_distances`: it sums in another order, and its rounding would move the radii and near ties.
    squared = (
        np.square(points).sum(axis=1, keepdims=True) - 2 * points @ centres.T + np.square(centres).sum(axis=1)
    )
    distances = np.sqrt(np.maximum(squared, 0))
    nearest = squared.argmin(axis=1)
    found = []
    for cluster in np.unique(nearest).tolist():
        members = distances[nearest == cluster, cluster]
        others = np.sort(distances[nearest != cluster, cluster])
        # As far as its members reach, but not so far that it takes in more than a few other points.
        limit = others[min(len(members) // 10, len(others) - 1)] if len(others) else 2 * members.max()
        if members.max() < limit:
            radius = (members.max() + limit) / 2
        else:
            radius = min(np.quantile(members, _COVERED), limit)
        if (members < radius).sum() > 1:
            looseness = np.median(members) / limit
            found.append((looseness, cluster, float(radius)))
    return [(centres[cluster], radius) for _, cluster, radius in sorted(found)]


def split_in_two(points: np.ndarray) -> tuple[np.ndarray, np.ndarray] | None:
    """Return the centres of the best split in two, the larger part's first, or None for equal points."""
    if count_distinct(points) < 2:
        return None
    splits = [cluster_points(points, 2, seed, Progress()) for seed in range(5)]
    _, (first, second) = min(splits, key=lambda split: split[0])
    nearer_first = np.square(points - first).sum(axis=1) <= np.square(points - second).sum(axis=1)
    return (first, second) if nearer_first.mean() >= 0.5 else (second, first)
