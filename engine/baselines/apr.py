"""Axis-parallel rectangles by iterated discrimination (Dietterich, Lathrop and Lozano-Pérez 1997)."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from scipy.special import ndtr, ndtri

from ..concepts.scaling import Scaling, fit_scaling, sample_instances
from ..core.training_set import TrainingSet
from ..parameters.setting import NumberSetting, parsed_settings
from ..runtime.progress import Progress
from .baseline import FeatureBags, LabelByLabel, Scorer

_SEEDS, _ROUNDS, _BACKFITS = 5, 5, 3
_MARGIN = 0.01  # In standard deviations. The paper's is 1 in features that spread by about 100.
_MOST_BAGS, _MOST_NEGATIVES = 200, 5000


@dataclass(frozen=True, eq=False)
class _Rectangle:
    """Limits on some of the scaled features, which score bags."""

    scaling: Scaling
    features: np.ndarray
    low: np.ndarray
    high: np.ndarray

    def __call__(self, bags: FeatureBags) -> np.ndarray:
        """Score each bag's most central instance: 1 at the middle, and one half on the edge."""
        middle, half = (self.low + self.high) / 2, (self.high - self.low) / 2
        reach = (np.abs(self.scaling(bag)[:, self.features] - middle) / half for bag in bags)
        return 1 / (1 + np.array([bag_reach.max(axis=1).min() for bag_reach in reach]))


class APR(LabelByLabel):
    """A baseline that calls a bag positive if it has an instance in one axis-parallel rectangle.

    The rectangle is grown tightly around an instance of every positive bag, kept only in the features that
    shut out the negatives, and widened until a kernel density estimate leaves little outside.

    Parameters
    ----------
    tau
        The share of a kernel's weight within the tight rectangle. Higher makes the kernels narrower.
    epsilon
        The share of positives expected beyond each feature's limits.
    random_state
        The same seed and data give the same rectangle.

    Examples
    --------
    >>> from earmark.engine import APR, make_toy
    >>> APR(random_state=0).fit(*make_toy("trivial", 0)).predict([[[1, 0]], [[-1, 0]]]).tolist()
    [1, 0]
    """

    settings: ClassVar = (
        NumberSetting("tau", "Inside τ", "Higher makes the kernels narrower.", 0.5, 0.99999),
        NumberSetting(
            "epsilon", "Outside ε", "The share of positives expected beyond each feature's limits.", 1e-5, 0.5
        ),
    )

    def __init__(
        self,
        tau: float = 0.999,
        epsilon: float = 0.01,
        random_state: int | np.random.RandomState | None = None,
    ) -> None:
        self.tau = tau
        self.epsilon = epsilon
        self.random_state = random_state

    def _prepare(self, training: TrainingSet) -> None:
        self._values = parsed_settings(self)
        self._scaling = fit_scaling(training.features, "standard")

    def _learn_label(self, bags: FeatureBags, positive: np.ndarray, seed: int, progress: Progress) -> Scorer:
        random = np.random.default_rng(seed)
        rows = random.permutation(np.flatnonzero(positive))[:_MOST_BAGS]
        positive_bags = [self._scaling(bags[row]) for row in rows]
        negative_bags = [bags[row] for row in np.flatnonzero(~positive).tolist()]
        negatives = self._scaling(sample_instances(negative_bags, random, _MOST_NEGATIVES)).astype(np.float32)
        points = np.concatenate(positive_bags, dtype=np.float32)
        owner = np.repeat(np.arange(len(positive_bags)), [len(bag) for bag in positive_bags])
        rectangles = []
        for first in _central(points, owner, random, progress):
            features, inside = np.arange(points.shape[1]), points
            for _ in range(_ROUNDS):
                inside = points[_grow(points.take(features, axis=1), owner, first, progress)]
                chosen = _discriminating(inside[:, features], negatives[:, features])
                if len(chosen) in (0, len(features)):
                    break
                features = features[chosen]
            limits = _widened(inside[:, features], self._values["tau"], self._values["epsilon"])
            rectangles.append(_Rectangle(self._scaling, features, *limits))
        return min(rectangles, key=lambda rectangle: (rectangle(negative_bags) > 0.5).sum())


def _central(
    points: np.ndarray, owner: np.ndarray, random: np.random.Generator, progress: Progress
) -> list[int]:
    """Return a few instances to grow a rectangle from: those that have a near one in every bag."""
    starts = np.flatnonzero(np.diff(owner, prepend=-1))
    reach = {}
    for at in random.permutation(len(points))[: 40 * _SEEDS].tolist():
        progress.check()
        reach[at] = np.minimum.reduceat(np.abs(points - points[at]).sum(axis=1), starts).max()
    return sorted(reach, key=reach.__getitem__)[:_SEEDS]


def _least_growth(points: np.ndarray, low: np.ndarray, high: np.ndarray) -> int:
    """Return the row of the point that would add least to the summed sides of a rectangle."""
    return int(np.einsum("ij->i", np.maximum(points, high) - np.minimum(points, low)).argmin())


def _grow(points: np.ndarray, owner: np.ndarray, first: int, progress: Progress) -> list[int]:
    """Return an instance of each bag for a small rectangle: taken greedily, then each reconsidered."""
    chosen = [first]
    waiting = np.flatnonzero(owner != owner[first])
    low = high = points[first]
    while len(waiting):
        progress.check()
        new = int(waiting[_least_growth(points[waiting], low, high)])
        chosen.append(new)
        low, high = np.minimum(low, points[new]), np.maximum(high, points[new])
        waiting = waiting[owner[waiting] != owner[new]]
    for _ in range(_BACKFITS if len(chosen) > 1 else 0):
        before = list(chosen)
        inside = points[chosen]
        low, high = np.full((2, points.shape[1]), [[np.inf], [-np.inf]], points.dtype)
        # The limits of the instances that come later, and of those that have been reconsidered already.
        later_low = np.minimum.accumulate(np.vstack([low, inside[:0:-1]]))[::-1]
        later_high = np.maximum.accumulate(np.vstack([high, inside[:0:-1]]))[::-1]
        for at, old in enumerate(before):
            rivals = np.flatnonzero(owner == owner[old])
            others = np.minimum(low, later_low[at]), np.maximum(high, later_high[at])
            chosen[at] = new = int(rivals[_least_growth(points[rivals], *others)])
            low, high = np.minimum(low, points[new]), np.maximum(high, points[new])
        if chosen == before:
            break
    return chosen


def _discriminating(inside: np.ndarray, negatives: np.ndarray) -> list[int]:
    """Return the fewest features, chosen greedily, that shut out every negative that lies outside."""
    beyond = np.abs(negatives - negatives.clip(inside.min(axis=0), inside.max(axis=0)))
    furthest = (beyond == beyond.max(axis=1, keepdims=True)) & (beyond > 0)
    shuts_out = (beyond > _MARGIN) | furthest
    chosen = []
    while shuts_out.any():
        chosen.append(int(shuts_out.sum(axis=0).argmax()))
        shuts_out = shuts_out[~shuts_out[:, chosen[-1]]]
    return sorted(chosen)


def _widened(inside: np.ndarray, tau: float, epsilon: float) -> tuple[np.ndarray, np.ndarray]:
    """Return the (low, high) limits that leave ``epsilon`` of a kernel density estimate outside.

    A kernel in the middle would have ``tau`` of its weight within the tight limits.
    """
    width = np.maximum(np.ptp(inside, axis=0), _MARGIN) / (2 * ndtri((1 + tau) / 2))
    limits = []
    for values in (-inside, inside):
        near, far = values.max(axis=0), values.max(axis=0) + 6 * width
        for _ in range(30):
            middle = (near + far) / 2
            enough = ndtr((values - middle) / width).mean(axis=0) <= epsilon / 2
            near, far = np.where(enough, near, middle), np.where(enough, middle, far)
        limits.append(far)
    return -limits[0], limits[1]
