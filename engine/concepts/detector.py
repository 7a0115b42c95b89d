"""The contract between a concept detector and the classifier."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import ClassVar, Self

import numpy as np
from sklearn.base import BaseEstimator

from ..core.progress import Progress
from ..core.setting import Setting


class ConceptDetector(BaseEstimator, ABC):
    settings: ClassVar[tuple[Setting, ...]] = ()

    @abstractmethod
    def fit(
        self, bags: Sequence[np.ndarray], truth: np.ndarray, owners: np.ndarray, seed: int, progress: Progress
    ) -> Self:
        """Find concepts. Bag ``i`` is part of the example in row ``owners[i]`` of ``truth``."""

    @property
    @abstractmethod
    def shape(self) -> tuple[int, int]:
        """(concepts, features) once fitted."""

    @abstractmethod
    def match(self, instances: np.ndarray) -> np.ndarray:
        """(instances, concepts) float32 in 0..1: above `MEMBERSHIP` for members, below it for the rest.

        Among a concept's members, a higher match means a more typical one.
        """

    @abstractmethod
    def arrays(self) -> dict[str, np.ndarray]:
        """Everything learnt, for saving."""

    @abstractmethod
    def restore(self, arrays: Mapping[str, np.ndarray]) -> Self:
        """Take back what `arrays` gave. Raises `ValueError` or `KeyError` if it is inconsistent."""
