"""The contract between a rule learner and the classifier."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import ClassVar, NamedTuple

import numpy as np

from ..parameters.setting import Setting
from ..parameters.step import Step
from ..runtime.progress import Progress
from .concept_matrix import ConceptMatrix


class Literal(NamedTuple):
    """A `Condition` that names its concepts by column."""

    column: int
    present: bool = True
    at_least: int = 1
    then: int | None = None
    within_s: float | None = None


Conjunction = tuple[Literal, ...]


class RuleLearner(Step, ABC):
    settings: ClassVar[tuple[Setting, ...]] = ()
    prints_thresholds: ClassVar[bool] = False

    @property
    def needs_instances(self) -> bool:
        """Whether its `ConceptMatrix` must hold counts and successions."""
        return False

    @abstractmethod
    def learn(
        self, sightings: ConceptMatrix, states: np.ndarray, owners: np.ndarray, seed: int, progress: Progress
    ) -> Iterator[list[Conjunction]]:
        """Yield the rules for each column of the (bags, labels) ``states`` in turn.

        Bag ``i`` is part of example ``owners[i]``. `PRESENT` says only that the label is in at least one of
        the example's bags that are so marked.
        """
