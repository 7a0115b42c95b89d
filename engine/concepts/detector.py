"""The contract between a concept detector and the classifier."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import ClassVar, NamedTuple, Self

import numpy as np

from ..core.concept import MEMBERSHIP
from ..core.errors import DataError
from ..core.feature_layout import FeatureLayout
from ..core.recording import ABSENT, PRESENT
from ..parameters.setting import Setting
from ..parameters.step import Step
from ..runtime.progress import Progress

_MARGIN = 1e-3  # Keeps every match clear of MEMBERSHIP, also once it is printed.
JUST_OUTSIDE = MEMBERSHIP - _MARGIN
"""The most that an instance can match a concept that it does not belong to."""


def member_match(closeness: np.ndarray) -> np.ndarray:
    """Spread a closeness of 0..1 over the matches that a member can have."""
    return MEMBERSHIP + _MARGIN + (1 - MEMBERSHIP - _MARGIN) * closeness


@dataclass(frozen=True, eq=False)
class Training:
    """Bag ``i`` is part of example ``owners[i]``."""

    bags: Sequence[np.ndarray]
    states: np.ndarray
    """(bags, labels). `PRESENT` says that the label is in one of the example's bags that are so marked."""
    owners: np.ndarray
    layout: FeatureLayout
    seed: int
    verdicts: np.ndarray
    """Rows of (instance, counted through all the bags; label's column; 1 for yes or 0 for no).

    The column is `ANY_LABEL` for a no that holds for every label, or a yes for one that is not being learnt.
    """

    @classmethod
    def of(
        cls, bags: Sequence[np.ndarray], truth: np.ndarray, layout: FeatureLayout, seed: int
    ) -> "Training":
        """Each bag is an example, and nothing is known of single instances."""
        return cls(bags, truth, np.arange(len(bags)), layout, seed, np.zeros((0, 3), np.intp))

    def only(self, chosen: np.ndarray) -> "Training":
        """Some of the bags, each as an example."""
        bags = [self.bags[row] for row in np.flatnonzero(chosen).tolist()]
        return Training.of(bags, self.states[chosen], self.layout, self.seed)

    def examples(self) -> tuple[list[np.ndarray], np.ndarray]:
        """Each example as one bag, with its (examples, labels) truth. An example's bags are adjacent."""
        starts = np.flatnonzero(np.diff(self.owners, prepend=-1))
        parts = (self.bags[first:last] for first, last in pairwise([*starts.tolist(), len(self.bags)]))
        bags = [part[0] if len(part) == 1 else np.concatenate(part) for part in parts]
        return bags, np.maximum.reduceat(self.states, starts)

    def learnable(self, method: str) -> list[int]:
        """The labels that some examples have and some lack. Raises `DataError` if there are none."""
        truth = np.maximum.reduceat(self.states, np.flatnonzero(np.diff(self.owners, prepend=-1)))
        if not (
            labels := np.flatnonzero((truth == PRESENT).any(axis=0) & (truth == ABSENT).any(axis=0)).tolist()
        ):
            cause = "there is only one class" if truth.shape[1] else "there are no labels"
            raise DataError(f"{method} needs bags with and without a label, but {cause}")
        return labels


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
    def fit(self, training: Training, progress: Progress) -> Origins:
        """Find concepts."""

    def extended(self, training: Training, progress: Progress) -> tuple[Self, Origins]:
        """A copy with further concepts for the labels in ``training``, and the origins of those alone."""
        return self, Origins(np.zeros(0, np.intp), np.zeros((len(training.bags), 0), np.float32))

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
