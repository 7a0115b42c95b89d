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
    """A local maximum of Diverse Density: where it lies, and how much each feature counts there."""

    loss: float
    centre: np.ndarray
    stretch: np.ndarray

    def distances(self, bags: Sequence[np.ndarray], embed: Embed) -> np.ndarray:
        """Return the stretched distance to each bag's nearest instance, or inf for an empty bag."""
        squared = (np.square((embed(bag) - self.centre) * self.stretch).sum(axis=1) for bag in bags)
        return np.sqrt([to_instances.min(initial=np.inf) for to_instances in squared])


class _DensityLoss:
    """Minus the log of the density, with each class weighing the same.

    A position is a centre followed by a stretch. Calling it gives the loss and its gradient there.
    """

    def __init__(self, points: np.ndarray, sizes: np.ndarray, positive: np.ndarray) -> None:
        self.points = points
        self.sizes = sizes
        self.positive = positive
        self.squares = np.square(points)
        self.starts = np.cumsum(sizes) - sizes
        self.costs = 1 / np.where(positive, positive.sum(), max((~positive).sum(), 1))

    def squared(self, position: np.ndarray) -> np.ndarray:
        """Return each point's stretched, squared distance from the centre."""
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
        chance_of_any = -np.expm1(log_none) + _TINY
        loss = self.costs @ np.where(self.positive, -np.log(chance_of_any), -log_none)
        by_bag = self.costs * np.where(self.positive, np.exp(log_none) / chance_of_any, -1)
        slopes = np.repeat(by_bag, self.sizes) * chance / miss
        centre, stretch = np.split(position, 2)
        total = slopes.sum()
        first_moment = slopes @ self.points
        second_moment = slopes @ self.squares - 2 * centre * first_moment + total * np.square(centre)
        return float(loss), np.append(
            2 * np.square(stretch) * (total * centre - first_moment), 2 * stretch * second_moment
        )

    def nearest_only(self, position: np.ndarray) -> "_DensityLoss":
        """Return the same problem with each bag reduced to its nearest instance."""
        order = np.lexsort((self.squared(position), np.repeat(self.starts, self.sizes)))
        return _DensityLoss(self.points[order[self.starts]], np.ones_like(self.sizes), self.positive)

    def climb(self, position: np.ndarray, steps: int, progress: Progress) -> tuple[float, np.ndarray]:
        """Minimise the loss from a position for at most ``steps``, and return (loss, position)."""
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
    random = np.random.default_rng(seed)
    sizes = np.array([len(bag) for bag in bags])
    rows = []
    for side in (positive, ~positive):
        shuffled = random.permutation(np.flatnonzero(side & (sizes > 0)))
        rows += shuffled[np.cumsum(sizes[shuffled]) - sizes[shuffled] < _MOST_INSTANCES].tolist()
    if not positive[rows].any():
        return []
    density_loss = _DensityLoss(
        embed(np.concatenate([bags[row] for row in rows])), sizes[rows], positive[rows]
    )
    peaks = []
    for position in _starting_positions(density_loss, starts, random, progress):
        if em:
            loss = np.inf
            for _ in range(_EM_ROUNDS):
                _, moved = density_loss.nearest_only(position).climb(position, _EM_STEPS, progress)
                new_loss, _ = density_loss.nearest_only(moved)(moved)
                if new_loss > 0.99 * loss:
                    break
                loss, position = new_loss, moved
        else:
            loss, position = density_loss.climb(position, _STEPS, progress)
        peaks.append(Peak(loss, *np.split(position, 2)))
    return sorted(peaks, key=lambda peak: peak.loss)


def _starting_positions(
    density_loss: _DensityLoss, starts: int, random: np.random.Generator, progress: Progress
) -> list[np.ndarray]:
    """Return the positive instances with the lowest loss among a sample, as positions to climb from.

    Each starts round, and wide enough to reach half of the positive bags.
    """
    positive_points = density_loss.points[: density_loss.sizes[density_loss.positive].sum()]
    ones = np.ones(density_loss.points.shape[1])
    positions = []
    for centre in random.permutation(np.unique(positive_points, axis=0))[: 10 * starts]:
        progress.check()
        nearest = np.minimum.reduceat(density_loss.squared(np.append(centre, ones)), density_loss.starts)
        reach = max(np.median(nearest[density_loss.positive]), 0.01 * nearest.mean())
        positions.append(np.append(centre, ones / np.sqrt(reach)))
    return sorted(positions, key=lambda position: density_loss(position)[0])[:starts]
