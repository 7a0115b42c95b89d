"""What there is to learn from."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..classifier.bag_operator import BagOperator
from ..concepts.detector import Training
from ..runtime.progress import Progress
from .bags import Bag
from .concept import ANY_LABEL
from .errors import DataError
from .feature_layout import FeatureLayout
from .recording import UNCHECKED


@dataclass(frozen=True, eq=False)
class TrainingSet:
    """Rows of ``truth`` that each own one or more bags."""

    bags: Sequence[Bag]
    owners: np.ndarray
    truth: np.ndarray
    labels: Sequence[Hashable]
    layout: FeatureLayout

    @cached_property
    def columns(self) -> dict[Hashable, int]:
        return {label: column for column, label in enumerate(self.labels)}

    @cached_property
    def states(self) -> np.ndarray:
        """(bags, labels): the truth of each bag's example, unless more is known of the bag itself."""
        states = self.truth[self.owners]
        for row, bag in enumerate(self.bags):
            for label, state in bag.states:
                if label in self.columns:
                    states[row, self.columns[label]] = state
        return states

    def checked(self) -> "TrainingSet":
        """Bags of which nothing is known take no part, not even in the scaling."""
        judged = np.array([bool(bag.verdicts) for bag in self.bags], bool)
        kept = np.flatnonzero((self.states != UNCHECKED).any(axis=1) | judged)
        if not len(kept):
            raise DataError("every bag is unchecked, so there is nothing to learn from")
        return replace(self, bags=[self.bags[index] for index in kept.tolist()], owners=self.owners[kept])

    def of_label(self, label: Hashable) -> "TrainingSet":
        """The truth about one label alone, or about none if no example has it."""
        columns = [column for column, name in enumerate(self.labels) if name == label]
        return replace(self, truth=self.truth[:, columns], labels=[label] * len(columns))

    def thinned(
        self, operator: BagOperator | None, progress: Progress
    ) -> tuple["TrainingSet", list[np.ndarray]]:
        """Also returns what was taken out of each bag. What a person has confirmed stays."""
        if operator is None:
            return self, []
        removed = operator.choose([bag.features for bag in self.bags], self.states, progress)
        for bag, gone in zip(self.bags, removed, strict=True):
            gone[[row for row, _, yes in bag.verdicts if yes]] = False
        bags = [bag.without(gone) for bag, gone in zip(self.bags, removed, strict=True)]
        return replace(self, bags=bags), removed

    def training(self, seed: int) -> Training:
        firsts = np.cumsum([0, *map(len, self.bags)]).tolist()
        verdicts = [
            (first + row, self.columns.get(label, ANY_LABEL), yes)
            for first, bag in zip(firsts, self.bags, strict=False)
            for row, label, yes in bag.verdicts
            if yes or label is None or label in self.columns
        ]
        features = [bag.features for bag in self.bags]
        table = np.array(verdicts, np.intp).reshape(-1, 3)
        return Training(features, self.states, self.owners, self.layout, seed, table)
