"""What every classifier of bags shares: the forms that labels and predictions take."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Any, Self

import numpy as np
from sklearn.utils import check_random_state
from sklearn.utils.metaestimators import available_if

from ..core.errors import SettingError
from ..core.grading import fires
from ..core.recording import PRESENT
from .contract import BagClassifier, bags_or_x, has_margins
from .inputs import Target, check_bags, read_target


class BagEstimator(BagClassifier, ABC):
    """A scikit-learn classifier whose samples are bags.

    A bag is an (instances, features) array, and may be empty. Each method also takes the bags as ``X``.
    """

    def fit(self, bags: Iterable[Any] | None = None, y: Any = None, *, X: Any = None) -> Self:
        """Learn from bags and their labels.

        Parameters
        ----------
        bags
            One (instances, features) array for each example.
        y
            One class a bag, or a (bags, labels) 0/1 matrix with NaN for unchecked. With 0/1 or boolean
            classes only the positive class is learnt.
        X
            scikit-learn's name for ``bags``.
        """
        arrays = check_bags(bags_or_x(bags, X))
        target = read_target(y, len(arrays))
        self._fit(arrays, target, seed=self._seed())
        self._kind = target.kind
        self._commonest_first = np.argsort(-(target.truth == PRESENT).sum(axis=0), kind="stable")
        self.classes_ = target.classes
        self.n_features_in_ = arrays[0].shape[1]
        return self

    def predict(self, bags: Iterable[Any] | None = None, *, X: Any = None) -> np.ndarray:
        """Return each bag's labels or class, in the form that `fit` was given.

        Among several classes the highest score wins, and the commoner class on a tie.
        """
        scores = self._scores(self._checked(bags_or_x(bags, X)))
        if self._kind == "labels":
            return fires(scores).astype(int)
        if self._kind == "binary":
            return self.classes_[fires(scores[:, 0]).astype(int)]
        return self.classes_[self._commonest_first[scores[:, self._commonest_first].argmax(axis=1)]]

    def predict_proba(self, bags: Iterable[Any] | None = None, *, X: Any = None) -> np.ndarray:
        """Return (bags, classes) scores in 0..1. They rank bags, but are not calibrated probabilities.

        Rows sum to 1 for classes. Labels are independent, and exceed 0.5 exactly when they are predicted.
        """
        scores = self._scores(self._checked(bags_or_x(bags, X))).astype(float)
        if self._kind == "labels":
            return scores
        if self._kind == "binary":
            return np.hstack([1 - scores, scores])
        scores[~scores.any(axis=1)] = 1
        return scores / scores.sum(axis=1, keepdims=True)

    @available_if(has_margins)
    def decision_function(self, bags: Iterable[Any] | None = None, *, X: Any = None) -> np.ndarray:
        """Return `predict_proba` less one half: for the second of two classes, or else for every column.

        scikit-learn's ranking scorers ask for this first. They would take the two columns that
        `predict_proba` gives for two labels to be two classes.
        """
        margins = self.predict_proba(bags, X=X) - 0.5
        return margins[:, 1] if self._kind != "labels" and len(self.classes_) == 2 else margins

    @abstractmethod
    def _fit(self, bags: list[np.ndarray], target: Target, seed: int) -> None:
        """Learn from bags that have been checked."""

    @abstractmethod
    def _scores(self, bags: list[np.ndarray]) -> np.ndarray:
        """Return (bags, the target's labels) scores in 0..1."""

    def _seed(self) -> int:
        """Draw the seed of one fit from ``random_state``."""
        random_state = getattr(self, "random_state", 0)
        try:
            return int(check_random_state(random_state).randint(2**31 - 1))
        except ValueError as error:
            raise SettingError(
                f"random_state must be None, a RandomState or a whole number from 0, not {random_state!r}"
            ) from error

    def _checked(self, bags: Iterable[Any]) -> list[np.ndarray]:
        self._check_fitted()
        return check_bags(bags, self.n_features_in_)
