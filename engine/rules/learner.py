"""The contract between a rule learner and the classifier."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import ClassVar, NamedTuple

import numpy as np

from ..parameters.setting import Setting
from ..parameters.step import Step
from ..runtime.progress import Progress
from .concept_matrix import ConceptMatrix


class ColumnCondition(NamedTuple):
    """A `Condition` that names its concepts by column."""

    column: int
    present: bool = True
    at_least: int = 1
    then: int | None = None
    within_s: float | None = None
    songs: bool = False


Conjunction = tuple[ColumnCondition, ...]
"""The conditions of one rule."""


class RuleLearner(Step, ABC):
    """A method that learns each label's rules from a `ConceptMatrix`."""

    settings: ClassVar[tuple[Setting, ...]] = ()
    prints_thresholds: ClassVar[bool] = False
    """Whether its rules state the threshold of each required concept."""

    @property
    def needs_instances(self) -> bool:
        """Whether its `ConceptMatrix` must hold counts and successions."""
        return False

    @abstractmethod
    def learn(
        self, sightings: ConceptMatrix, states: np.ndarray, owners: np.ndarray, seed: int, progress: Progress
    ) -> Iterator[list[Conjunction]]:
        """Yield the rules for each column of the (bags, labels) ``states`` in turn.

        ``sightings`` says which concepts each bag holds. Bag ``i`` is part of example ``owners[i]``.
        `PRESENT` says only that the label is in at least one of the example's bags that are so marked.
        """
