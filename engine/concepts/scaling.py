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
    offset: np.ndarray
    factor: np.ndarray
    """0 for a constant feature: it says nothing, so new data must not be judged by it."""

    def __call__(self, instances: np.ndarray) -> np.ndarray:
        return (instances - self.offset) * self.factor

    def undo(self, points: np.ndarray) -> np.ndarray:
        return self.offset + self.lengths(points)

    def lengths(self, steps: np.ndarray) -> np.ndarray:
        """Steps along each axis, in the features' own units."""
        return steps / np.where(self.factor > 0, self.factor, np.inf)


def sample_instances(bags: Sequence[np.ndarray], random: np.random.Generator, most: int) -> np.ndarray:
    """All the instances, or about ``most`` of them, as float64."""
    if not (total := sum(map(len, bags))):
        raise DataError("every training bag is empty, so there is nothing to learn from")
    parts = bags if total <= most else [bag[random.random(len(bag)) < most / total] for bag in bags]
    return np.concatenate(parts, dtype=float)


def fit_scaling(bags: Sequence[np.ndarray], kind: str, comparable: bool = False) -> Scaling:
    """``comparable`` says that the features are known to share a unit."""
    sample = sample_instances(bags, np.random.default_rng(0), _MOST_SAMPLED)
    varies, spread = np.ptp(sample, axis=0) > 0, sample.std(axis=0)
    if (kind := SCALING.parse(kind)) == "auto":
        alike = not varies.any() or spread.max() <= _ALIKE * np.quantile(spread[varies], 0.25, method="lower")
        kind = "none" if comparable or alike else "standard"
    unit = {"none": np.ones_like(spread), "range": np.ptp(sample, axis=0), "standard": spread}[kind]
    return Scaling(sample.mean(axis=0), np.divide(1, unit, out=np.zeros_like(unit), where=varies))
