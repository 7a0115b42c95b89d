"""The contract between a rule learner and the classifier."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import ClassVar

import numpy as np
from sklearn.base import BaseEstimator

from ..core.progress import Progress
from ..core.setting import Setting

Conjunction = tuple[tuple[int, bool], ...]
"""(concept column, must be present) for each condition of a rule."""


class RuleLearner(BaseEstimator, ABC):
    settings: ClassVar[tuple[Setting, ...]] = ()

    @abstractmethod
    def learn(
        self, matches: np.ndarray, truth: np.ndarray, owners: np.ndarray, progress: Progress
    ) -> Iterator[list[Conjunction]]:
        """Yield the rules for each column of ``truth`` in turn.

        ``matches`` is (bags, concepts). Bag ``i`` is part of the example in row ``owners[i]`` of ``truth``,
        and an example has a label when at least one of its bags does.
        """
