"""Climbing Diverse Density (Maron and Lozano-Pérez 1998), directly or by EM (Zhang and Goldman 2001).

An instance is the concept with probability exp(-d), where d is its squared distance from a centre after each
feature has been stretched. Both the centre and the stretch are learnt.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import scipy

from ...runtime.progress import Progress
from ..distances import Embed

_MOST_INSTANCES = 5000  # Of either class. Whole bags are left out beyond it.
_STEPS, _EM_STEPS, _EM_ROUNDS = 60, 15, 8
_TINY = 1e-9


class Peak(NamedTuple):
    loss: float
    centre: np.ndarray
    stretch: np.ndarray

    def distances(self, bags: Sequence[np.ndarray], embed: Embed) -> np.ndarray:
        """To each bag's nearest instance."""
        squared = (np.square((embed(bag) - self.centre) * self.stretch).sum(axis=1) for bag in bags)
        return np.sqrt([its.min(initial=np.inf) for its in squared])


class _Landscape:
    """Minus the log of the density, with each class weighing the same."""

    def __init__(self, points: np.ndarray, sizes: np.ndarray, positive: np.ndarray) -> None:
        self.points, self.sizes, self.positive = points, sizes, positive
        self.squares, self.starts = np.square(points), np.cumsum(sizes) - sizes
        self.costs = 1 / np.where(positive, positive.sum(), max((~positive).sum(), 1))

    def squared(self, position: np.ndarray) -> np.ndarray:
        centre, stretch = np.split(position, 2)
        weights = np.square(stretch)
        squared = (
            self.squares @ weights - 2 * (self.points @ (weights * centre)) + weights @ np.square(centre)
        )
        return np.maximum(squared, _TINY)

    def __call__(self, position: np.ndarray) -> tuple[float, np.ndarray]:
        squared = self.squared(position)
        chance, miss = np.exp(-squared), -np.expm1(-squared)
        log_none = np.add.reduceat(np.log1p(-chance), self.starts)
        some = -np.expm1(log_none) + _TINY
        loss = self.costs @ np.where(self.positive, -np.log(some), -log_none)
        by_bag = self.costs * np.where(self.positive, np.exp(log_none) / some, -1)
        slopes = np.repeat(by_bag, self.sizes) * chance / miss
        (centre, stretch), total, first = np.split(position, 2), slopes.sum(), slopes @ self.points
        second = slopes @ self.squares - 2 * centre * first + total * np.square(centre)
        return float(loss), np.append(2 * np.square(stretch) * (total * centre - first), 2 * stretch * second)

    def witnesses(self, position: np.ndarray) -> "_Landscape":
        """The same problem with each bag reduced to its nearest instance."""
        order = np.lexsort((self.squared(position), np.repeat(self.starts, self.sizes)))
        return _Landscape(self.points[order[self.starts]], np.ones_like(self.sizes), self.positive)

    def climb(self, position: np.ndarray, steps: int, progress: Progress) -> tuple[float, np.ndarray]:
        options = {"maxiter": steps}
        result: Any = scipy.optimize.minimize(
            self, position, jac=True, method="L-BFGS-B", callback=lambda _: progress.check(), options=options
        )
        return float(result.fun), result.x


def find_peaks(
    bags: Sequence[np.ndarray],
    positive: np.ndarray,
    embed: Embed,
    starts: int,
    seed: int,
    progress: Progress,
    *,
    em: bool = False,
) -> list[Peak]:
    """Climb from the instances of positive bags at which the density is highest. The best peak is first."""
    random, sizes, rows = np.random.default_rng(seed), np.array([len(bag) for bag in bags]), []
    for side in (positive, ~positive):
        own = random.permutation(np.flatnonzero(side & (sizes > 0)))
        rows += own[np.cumsum(sizes[own]) - sizes[own] < _MOST_INSTANCES].tolist()
    if not positive[rows].any():
        return []
    whole = _Landscape(embed(np.concatenate([bags[row] for row in rows])), sizes[rows], positive[rows])
    peaks = []
    for position in _starting_places(whole, starts, random, progress):
        if em:
            loss = np.inf
            for _ in range(_EM_ROUNDS):
                _, moved = whole.witnesses(position).climb(position, _EM_STEPS, progress)
                if (now := whole.witnesses(moved)(moved)[0]) > 0.99 * loss:
                    break
                loss, position = now, moved
        else:
            loss, position = whole.climb(position, _STEPS, progress)
        peaks.append(Peak(loss, *np.split(position, 2)))
    return sorted(peaks, key=lambda peak: peak.loss)


def _starting_places(
    whole: _Landscape, starts: int, random: np.random.Generator, progress: Progress
) -> list[np.ndarray]:
    """Each starts round, and wide enough to reach half of the positive bags."""
    own, ones = whole.points[: whole.sizes[whole.positive].sum()], np.ones(whole.points.shape[1])
    places = []
    for centre in random.permutation(np.unique(own, axis=0))[: 10 * starts]:
        progress.check()
        nearest = np.minimum.reduceat(whole.squared(np.append(centre, ones)), whole.starts)
        reach = max(np.median(nearest[whole.positive]), 0.01 * nearest.mean())
        places.append(np.append(centre, ones / np.sqrt(reach)))
    return sorted(places, key=lambda place: whole(place)[0])[:starts]
