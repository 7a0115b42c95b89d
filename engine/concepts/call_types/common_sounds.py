"""Kinds of sound that stand apart from the rest, whichever labels they go with.

A call type is whatever the negatives lack. A count, an order or an AND needs concepts that the negatives
have too, and these supply them. In a field recording a few tight kinds lie in a haze of everything else,
which k-means would cut up and HDBSCAN takes for one cluster, so each kind is found from its own centre.
"""

from typing import NamedTuple

import numpy as np
import scipy

from .prototypes import Prototypes
from .space import Space, unit
from .training_points import TrainingPoints

_SAMPLE = 3000
_MOST, _MOST_TRIES = 24, 60
_SMALLEST_SHARE = 0.01
_BIN, _BLUR_BINS, _BINS = 0.01, 4, 250  # Of distance, where two unrelated sounds are about 1.4 apart.
_CORE, _FURTHEST = 0.9, 1.15
_VALLEY, _SURE = 0.45, 3  # Its share of the lower peak beside it, and its depth in standard errors.
_STEPS_PER_RADIUS = 6


class _CommonSound(NamedTuple):
    """One kind of sound: a ball in the space, and the sampled points inside it."""

    boundary_density: float
    """How many instances lie on its boundary, as a share of the most that lie at any one distance inside."""
    centre: np.ndarray
    radius: float
    members: np.ndarray


def common_sounds(training_points: TrainingPoints, random: np.random.Generator) -> Prototypes:
    """Return prototypes for the tight kinds of sound in a sample of the points, the densest first."""
    sample = np.sort(random.permutation(len(training_points.points))[:_SAMPLE])
    points = training_points.points[sample]
    keys = training_points.keys[sample]
    owners = training_points.owners[training_points.bag[sample]]
    smallest = min(len(points), max(min(8, 2 + len(points) // 10), int(_SMALLEST_SHARE * len(points))))
    similarities = training_points.space.as_queries(points) @ keys.T
    similarities[owners[:, None] == owners] = -1  # One bird that repeats itself is not a common sound.
    density = np.partition(similarities, -smallest, axis=1)[:, -smallest]
    kinds: list[_CommonSound] = []
    unclaimed = np.ones(len(points), bool)
    for _ in range(_MOST_TRIES):
        if len(kinds) == _MOST or not unclaimed.any():
            break
        seed = np.flatnonzero(unclaimed)[density[unclaimed].argmax()]
        nearest = np.argsort(-similarities[seed])[:smallest]
        # A narrow start keeps close kinds apart, and a wide one finds the middle of a long kind.
        found = [
            _settle(training_points.space, points, keys, start=nearest, reach=reach) for reach in (0, _CORE)
        ]
        kind = min(filter(None, found), key=lambda kind: round(kind.boundary_density, 1), default=None)
        if kind and unclaimed[kind.members].mean() > 0.5:
            kinds.append(kind)
        unclaimed[kind.members if kind else nearest] = False
        unclaimed[seed] = False
    centres = np.reshape([kind.centre for kind in kinds], (-1, points.shape[1]))
    reach = np.array([kind.radius**2 / 2 for kind in kinds])
    return Prototypes.single(centres, 1 - reach, reach / _STEPS_PER_RADIUS)


def _settle(
    space: Space, points: np.ndarray, keys: np.ndarray, start: np.ndarray, reach: float
) -> _CommonSound | None:
    """Move a centre to the mean of its members a few times, and return the kind of sound there, if any.

    The members are at first those within ``reach``, unless that is 0, and then those within its own
    boundary.
    """
    members, kind = start, None
    for turn in range(6):
        centre = points[members].mean(axis=0)
        space.directions(centre)[:] = unit(space.directions(centre))
        distances = np.sqrt(2 * np.maximum(1 - keys @ space.as_queries(centre), 0))
        boundary = _boundary(distances, len(start)) if turn >= 3 or not reach else (1, reach)
        if boundary is None:
            return None
        boundary_density, radius = boundary
        members = np.flatnonzero(distances < radius)
        if len(members) < len(start):
            return None
        kind = _CommonSound(boundary_density, centre, radius, members)
    return kind


def _boundary(distances: np.ndarray, smallest: int) -> tuple[float, float] | None:
    """Return (boundary density, radius) at the first clear valley in the distances, or at the haze's edge."""
    counts = np.bincount(np.minimum(distances / _BIN, _BINS - 1).astype(np.intp), minlength=_BINS)
    nearby = (
        scipy.ndimage.gaussian_filter1d(counts.astype(float), _BLUR_BINS, mode="constant") * 3.5 * _BLUR_BINS
    )
    inside = np.cumsum(counts) - counts
    beyond = np.where(inside < 0.95 * len(distances), np.maximum.accumulate(nearby[::-1])[::-1], np.inf)
    peak = np.minimum(np.maximum.accumulate(nearby), beyond)
    valley = (nearby < _VALLEY * peak) & (peak - nearby > _SURE * np.sqrt(peak + nearby))
    valley &= (inside >= smallest) & (np.arange(_BINS) * _BIN <= _FURTHEST)
    if not valley.any():
        stands_out = (distances < _CORE).sum() >= smallest and (distances < _FURTHEST).mean() <= 0.5
        return (1, _FURTHEST) if stands_out else None
    first = int(valley.argmax())
    floor = nearby[first : first + int(np.append(nearby[first:] > peak[first], True).argmax())]
    lowest = first + np.flatnonzero(floor <= floor.min() + 0.01)
    # Room for stragglers, but a wide gap is not all the concept's own.
    return float(floor.min() / peak[first]), float(min(lowest.mean() * _BIN, 2 * lowest[0] * _BIN, _FURTHEST))
