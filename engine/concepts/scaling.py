"""Putting features on one scale, for the methods that measure Euclidean distances."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..core.errors import DataError
from ..parameters.setting import ChoiceSetting

SCALING = ChoiceSetting(
    "scaling",
    "Scaling",
    "Auto standardises the features unless their spreads are alike.",
    ("auto", "none", "range", "standard"),
)
_ALIKE = 30  # Spreads within this factor are taken to be in one unit, in which a wide one matters more.
_MOST_SAMPLED = 20_000


@dataclass(frozen=True, eq=False)
class Scaling:
    """A shift and a factor for each feature. Call it on instances to get scaled points."""

    offset: np.ndarray
    factor: np.ndarray
    """0 for a constant feature: it says nothing, so new data must not be judged by it."""

    def __call__(self, instances: np.ndarray) -> np.ndarray:
        return (instances - self.offset) * self.factor

    def undo(self, points: np.ndarray) -> np.ndarray:
        """Return scaled points in the features' own units."""
        return self.offset + self.lengths(points)

    def lengths(self, steps: np.ndarray) -> np.ndarray:
        """Return scaled steps along each axis in the features' own units."""
        return steps / np.where(self.factor > 0, self.factor, np.inf)


def sample_instances(bags: Sequence[np.ndarray], random: np.random.Generator, most: int) -> np.ndarray:
    """Return all the bags' instances, or a random sample of about ``most``, as float64.

    Raises `DataError` if every bag is empty.
    """
    total = sum(map(len, bags))
    if not total:
        raise DataError("every training bag is empty, so there is nothing to learn from")
    parts = bags if total <= most else [bag[random.random(len(bag)) < most / total] for bag in bags]
    return np.concatenate(parts, dtype=float)


def fit_scaling(bags: Sequence[np.ndarray], kind: str, comparable: bool = False) -> Scaling:
    """Fit a scaling of one of the kinds in `SCALING` to a sample of the instances.

    ``comparable`` says that the features are known to share a unit.
    """
    sample = sample_instances(bags, np.random.default_rng(0), _MOST_SAMPLED)
    varies = np.ptp(sample, axis=0) > 0
    spread = sample.std(axis=0)
    kind = SCALING.parse(kind)
    if kind == "auto":
        alike = not varies.any() or spread.max() <= _ALIKE * np.quantile(spread[varies], 0.25, method="lower")
        kind = "none" if comparable or alike else "standard"
    unit = {"none": np.ones_like(spread), "range": np.ptp(sample, axis=0), "standard": spread}[kind]
    return Scaling(sample.mean(axis=0), np.divide(1, unit, out=np.zeros_like(unit), where=varies))
