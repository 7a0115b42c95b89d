"""The contract between a concept detector and the classifier."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar, NamedTuple, Self

import numpy as np

from ..core.concept import MEMBERSHIP
from ..core.training_set import TrainingSet
from ..parameters.setting import Setting
from ..parameters.step import Step
from ..runtime.progress import Progress

_MARGIN = 1e-3  # Keeps every match clear of MEMBERSHIP, also once it is printed.
JUST_OUTSIDE = MEMBERSHIP - _MARGIN
"""The most that an instance can match a concept that it does not belong to."""


def member_match(closeness: np.ndarray) -> np.ndarray:
    """Spread a closeness of 0..1 over the matches that a member can have."""
    return MEMBERSHIP + _MARGIN + (1 - MEMBERSHIP - _MARGIN) * closeness


class Outlines(NamedTuple):
    """Concepts as shapes in the features' own units. Both arrays are (concepts, features)."""

    centres: np.ndarray
    half_widths: np.ndarray | None


@dataclass(frozen=True, eq=False)
class Origins:
    """What a detector knows of the concepts that it has just made, beyond how to match them."""

    made_for: np.ndarray
    """(concepts,): the column of the truth matrix that each was chosen for, or `ANY_LABEL`."""
    held_out: np.ndarray | None = None
    """(bags, concepts): each bag's best match had its own example not shaped the concept, where known."""


class ConceptDetector(Step, ABC):
    settings: ClassVar[tuple[Setting, ...]] = ()

    @abstractmethod
    def fit(self, training: TrainingSet, progress: Progress) -> Origins:
        """Find concepts."""

    def extended(self, training: TrainingSet, progress: Progress) -> tuple[Self, Origins]:
        """A copy with further concepts for the labels in ``training``, and the origins of those alone."""
        return self, Origins(np.zeros(0, np.intp), np.zeros((len(training.features), 0), np.float32))

    def keeping(self, columns: np.ndarray) -> Self:
        """A copy with only some concepts. None is ever left out unless it was made for a label."""
        return self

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
    def embed(self, instances: np.ndarray) -> np.ndarray:
        """(instances, dimensions): points that lie close together when the detector finds them alike."""

    def outlines(self) -> Outlines | None:
        """For drawing, if its concepts have so simple a shape."""
        return None

    @abstractmethod
    def arrays(self) -> dict[str, np.ndarray]:
        """Everything learnt, for saving."""

    @abstractmethod
    def restore(self, arrays: Mapping[str, np.ndarray]) -> Self:
        """Take back what `arrays` gave. Raises `ValueError` or `KeyError` if it is inconsistent."""
