"""The contract between a baseline and cross-validation."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import ClassVar

import numpy as np
from threadpoolctl import threadpool_limits

from ..classifier.bag_estimator import BagEstimator
from ..classifier.inputs import Target
from ..core.errors import DataError
from ..core.recording import ABSENT, PRESENT, UNCHECKED
from ..core.training_set import TrainingSet
from ..parameters.setting import Setting
from ..runtime.progress import Progress
from ..runtime.threads import ordered_map

FeatureBags = Sequence[np.ndarray]
"""One (instances, features) array a bag."""
Scorer = Callable[[FeatureBags], np.ndarray]
"""Gives each bag a score in 0..1 for one label."""


class Baseline(BagEstimator):
    """A classifier of bags that writes no rules, and can be cross-validated beside them."""

    settings: ClassVar[tuple[Setting, ...]] = ()

    def learn(self, training: TrainingSet, progress: Progress) -> None:
        """Learn from a set in which each bag is an example. Raises `DataError` if all are unchecked.

        A label that every checked bag has, or that none has, gets that answer every time.
        """
        self._constant = (training.states == PRESENT).any(axis=0).astype(np.float32)
        self._learnt = np.flatnonzero(self._constant * (training.states == ABSENT).any(axis=0))
        checked = (training.states != UNCHECKED).any(axis=1)
        if not checked.any():
            raise DataError("every bag is unchecked, so there is nothing to learn from")
        if len(self._learnt):
            self._learn(training.only(checked).of_columns(self._learnt.tolist()), progress)

    def label_scores(self, bags: FeatureBags, progress: Progress) -> np.ndarray:
        """Return (bags, labels) scores in 0..1, above one half where the label is predicted."""
        scores = np.tile(self._constant, (len(bags), 1))
        if len(self._learnt) and len(bags):
            scores[:, self._learnt] = self._label_scores(bags, progress)
        return scores

    def held_out(
        self, whole: TrainingSet, tests: Iterable[np.ndarray], progress: Progress
    ) -> Iterator[np.ndarray]:
        """Yield, for each mask of bags, their scores after learning from the rest of ``whole``."""
        for test in tests:
            self.learn(whole.only(~test), progress)
            yield self.label_scores(whole.only(test).features, progress)

    @abstractmethod
    def _learn(self, training: TrainingSet, progress: Progress) -> None:
        """Learn from a set in which each label has a positive and a negative bag."""

    @abstractmethod
    def _label_scores(self, bags: FeatureBags, progress: Progress) -> np.ndarray:
        """Return (bags, labels) scores for the labels that `_learn` was given."""

    def _fit(self, bags: list[np.ndarray], target: Target, seed: int) -> None:
        self.learn(TrainingSet.of_features(bags, target.truth, seed=seed), Progress())

    def _scores(self, bags: list[np.ndarray]) -> np.ndarray:
        return self.label_scores(bags, Progress())


class LabelByLabel(Baseline):
    """A two-class method, run once for each label."""

    @abstractmethod
    def _prepare(self, training: TrainingSet) -> None:
        """Check the settings, and fit whatever the labels share."""

    @abstractmethod
    def _learn_label(self, bags: FeatureBags, positive: np.ndarray, seed: int, progress: Progress) -> Scorer:
        """Learn one label, and return its scorer.

        The bags are not empty, and some are positive. The scorer is never given an empty bag.
        """

    def _learn(self, training: TrainingSet, progress: Progress) -> None:
        self._prepare(training)
        filled = np.array([len(bag) > 0 for bag in training.features])

        def learn(states: np.ndarray) -> Scorer | float:
            rows = np.flatnonzero(filled & (states != UNCHECKED))
            positive = states[rows] == PRESENT
            if positive.all() or not positive.any():
                return float(positive.any())
            return self._learn_label(
                [training.features[row] for row in rows.tolist()], positive, training.seed, progress
            )

        with threadpool_limits(1, "blas"):
            self._scorers = list(ordered_map(learn, training.states.T))

    def _label_scores(self, bags: FeatureBags, progress: Progress) -> np.ndarray:
        """Score an empty bag as negative, since these methods ask for a positive instance."""
        scores = np.zeros((len(bags), len(self._scorers)))
        rows = np.flatnonzero([len(bag) for bag in bags])
        if not len(rows):
            return scores
        for column, scorer in enumerate(self._scorers):
            progress.check()
            scores[rows, column] = (
                scorer([bags[row] for row in rows.tolist()]) if callable(scorer) else scorer
            )
        return scores
