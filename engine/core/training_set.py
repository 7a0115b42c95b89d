"""The labelled bags that detectors, rule learners and baselines learn from."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from typing import Protocol, TypeVar

import numpy as np

from .bags import Bag
from .concept import ANY_LABEL
from .errors import DataError
from .feature_layout import FeatureLayout
from .recording import ABSENT, PRESENT, UNCHECKED

_Progress = TypeVar("_Progress", contravariant=True)


class InstanceFilter(Protocol[_Progress]):
    """What `TrainingSet.thinned` needs of a `BagOperator`. That and `Progress` both lie in higher layers."""

    def choose(self, bags: Sequence[np.ndarray], states: np.ndarray, progress: _Progress) -> list[np.ndarray]:
        """Return, for each bag, a mask of the instances to remove."""
        ...


@dataclass(frozen=True, eq=False)
class TrainingSet:
    """Labelled examples, each made of one or more bags.

    For audio, an example is a recording and its bags are its clips. Otherwise each example is one bag.
    A clip that a person has listed may be an example too: see `VagueLists`.
    """

    bags: Sequence[Bag]
    owners: np.ndarray
    """(bags,): the row of ``truth`` that each bag belongs to."""
    truth: np.ndarray
    """(examples, labels) of `PRESENT`, `ABSENT` and `UNCHECKED`."""
    labels: Sequence[Hashable]
    layout: FeatureLayout = field(default_factory=FeatureLayout)
    seed: int = 0
    """Fixes the random choices of a detector or baseline that learns from this set."""
    background: Sequence[Bag] = ()
    """Clips of unlabelled audio, in which any label may occur but is rare."""
    other_truth: np.ndarray | None = None
    """As ``truth``, for the labels that `of_columns` left out. They may still account for a sound."""

    @classmethod
    def of_features(
        cls,
        features: Sequence[np.ndarray],
        truth: np.ndarray,
        labels: Sequence[Hashable] | None = None,
        *,
        layout: FeatureLayout | None = None,
        seed: int = 0,
    ) -> "TrainingSet":
        """Return a set with one example for each (instances, features) array.

        Without ``labels``, each label is known by the number of its column.
        """
        return cls(
            bags=[Bag(array) for array in features],
            owners=np.arange(len(features)),
            truth=truth,
            labels=range(truth.shape[1]) if labels is None else labels,
            layout=layout or FeatureLayout(),
            seed=seed,
        )

    @cached_property
    def features(self) -> list[np.ndarray]:
        """The (instances, features) array of each bag."""
        return [bag.features for bag in self.bags]

    @cached_property
    def columns(self) -> dict[Hashable, int]:
        """The column of ``truth`` for each label."""
        return {label: column for column, label in enumerate(self.labels)}

    @cached_property
    def states(self) -> np.ndarray:
        """Each bag's truth, as (bags, labels): that of its example, unless more is known of the bag itself.

        `PRESENT` says only that the label is in at least one of the example's bags that are so marked.
        """
        states = self.truth[self.owners]
        for row, bag in enumerate(self.bags):
            for label, state in bag.states:
                if label in self.columns:
                    states[row, self.columns[label]] = state
        return states

    @cached_property
    def listed(self) -> np.ndarray:
        """What is present in each bag, as (bags, labels) booleans. Those of `other_truth` come last."""
        others = self.truth[:, :0] if self.other_truth is None else self.other_truth
        return np.hstack([self.states, others[self.owners]]) == PRESENT

    @cached_property
    def verdicts(self) -> np.ndarray:
        """The verdicts on single instances, as rows of (instance, label's column, 1 for yes or 0 for no).

        Instances are counted through all the bags. The column is `ANY_LABEL` for a no that holds for every
        label, and for a yes to a label that is not being learnt.
        """
        firsts = np.cumsum([0, *map(len, self.bags)]).tolist()
        verdicts = [
            (first + row, self.columns.get(label, ANY_LABEL), yes)
            for first, bag in zip(firsts, self.bags, strict=False)
            for row, label, yes in bag.verdicts
            if yes or label is None or label in self.columns
        ]
        return np.array(verdicts, np.intp).reshape(-1, 3)

    @cached_property
    def example_states(self) -> np.ndarray:
        """The highest of the `states` of each example's bags, as (examples that have a bag, labels)."""
        return np.maximum.reduceat(self.states[self._by_example], self._example_starts)

    def example_features(self) -> list[np.ndarray]:
        """Return each example's instances as one array, in the order of `example_states`."""
        edges = [*self._example_starts.tolist(), len(self.bags)]
        features = [self.features[row] for row in self._by_example.tolist()]
        parts = (features[first:last] for first, last in pairwise(edges))
        return [part[0] if len(part) == 1 else np.concatenate(part) for part in parts]

    def learnable_columns(self, method: str) -> list[int]:
        """Return the columns of the labels that some examples have and some lack.

        If there are none, raises a `DataError` that names ``method``.
        """
        truth = self.example_states
        columns = np.flatnonzero((truth == PRESENT).any(axis=0) & (truth == ABSENT).any(axis=0)).tolist()
        if not columns:
            cause = "there is only one class" if truth.shape[1] else "there are no labels"
            raise DataError(f"{method} needs bags with and without a label, but {cause}")
        return columns

    def checked(self) -> "TrainingSet":
        """Return the set without the bags of which nothing is known, so that they shape not even the scaling.

        Raises `DataError` if no bag is left.
        """
        judged = np.array([bool(bag.verdicts) for bag in self.bags], bool)
        rows = np.flatnonzero((self.states != UNCHECKED).any(axis=1) | judged)
        if not len(rows):
            raise DataError("every bag is unchecked, so there is nothing to learn from")
        return replace(self, bags=[self.bags[row] for row in rows.tolist()], owners=self.owners[rows])

    def only(self, chosen: np.ndarray) -> "TrainingSet":
        """Return the bags for which ``chosen`` is true, each as an example of its own."""
        bags = [self.bags[row] for row in np.flatnonzero(chosen).tolist()]
        return replace(
            self, bags=bags, owners=np.arange(len(bags)), truth=self.states[chosen], other_truth=None
        )

    def of_columns(self, columns: Sequence[int]) -> "TrainingSet":
        """Return the set with only the labels in some columns of ``truth``."""
        labels = [self.labels[column] for column in columns]
        others = np.delete(self.truth, list(columns), axis=1)
        return replace(self, truth=self.truth[:, columns], labels=labels, other_truth=others)

    def of_label(self, label: Hashable) -> "TrainingSet":
        """Return the set with one label alone, or with none if it is not among ``labels``."""
        return self.of_columns([self.columns[label]] if label in self.columns else [])

    def without(self, removed: Sequence[np.ndarray]) -> "TrainingSet":
        """Return the set without some instances. ``removed`` has a mask for each bag."""
        return replace(self, bags=[bag.without(gone) for bag, gone in zip(self.bags, removed, strict=True)])

    def thinned(
        self, operator: InstanceFilter[_Progress] | None, progress: _Progress
    ) -> tuple["TrainingSet", list[np.ndarray]]:
        """Return the set after a bag operator, and for each bag a mask of the instances that it removed.

        What a person has confirmed stays. Without an operator there are no masks.
        """
        if operator is None:
            return self, []
        removed = operator.choose(self.features, self.states, progress)
        for bag, gone in zip(self.bags, removed, strict=True):
            gone[[row for row, _, yes in bag.verdicts if yes]] = False
        return self.without(removed), removed

    def with_seed(self, seed: int) -> "TrainingSet":
        """Return the set with another seed."""
        return replace(self, seed=seed)

    @cached_property
    def _by_example(self) -> np.ndarray:
        return np.argsort(self.owners, kind="stable")

    @cached_property
    def _example_starts(self) -> np.ndarray:
        return np.flatnonzero(np.diff(self.owners[self._by_example], prepend=-1))
