"""What every classifier of bags shares: the forms that labels and predictions take."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags, check_random_state
from sklearn.utils.validation import check_is_fitted

from ..core.grading import fires
from ..core.recording import PRESENT
from .inputs import Target, check_bags, read_target


class BagEstimator(ClassifierMixin, BaseEstimator, ABC):
    """A scikit-learn classifier whose samples are bags.

    A bag is an (instances, features) array, and may be empty.
    """

    def fit(self, bags: Iterable[Any], y: Any) -> Self:
        """Learn from bags and their labels.

        Parameters
        ----------
        bags
            One (instances, features) array for each example.
        y
            One class a bag, or a (bags, labels) 0/1 matrix with NaN for unchecked. With 0/1 or boolean
            classes only the positive class is learnt.
        """
        arrays = check_bags(bags)
        target = read_target(y, len(arrays))
        random = check_random_state(getattr(self, "random_state", 0))
        self._fit(arrays, target, seed=int(random.randint(2**31 - 1)))
        self._kind = target.kind
        self._commonest_first = np.argsort(-(target.truth == PRESENT).sum(axis=0), kind="stable")
        self.classes_ = target.classes
        self.n_features_in_ = arrays[0].shape[1]
        return self

    def predict(self, bags: Iterable[Any]) -> np.ndarray:
        """Return each bag's labels or class, in the form that `fit` was given.

        Among several classes the highest score wins, and the commoner class on a tie.
        """
        scores = self._scores(self._checked(bags))
        if self._kind == "labels":
            return fires(scores).astype(int)
        if self._kind == "binary":
            return self.classes_[fires(scores[:, 0]).astype(int)]
        return self.classes_[self._commonest_first[scores[:, self._commonest_first].argmax(axis=1)]]

    def predict_proba(self, bags: Iterable[Any]) -> np.ndarray:
        """Return (bags, classes) scores in 0..1. They rank bags, but are not calibrated probabilities.

        Rows sum to 1 for classes. Labels are independent, and exceed 0.5 exactly when they are predicted.
        """
        scores = self._scores(self._checked(bags)).astype(float)
        if self._kind == "labels":
            return scores
        if self._kind == "binary":
            return np.hstack([1 - scores, scores])
        scores[~scores.any(axis=1)] = 1
        return scores / scores.sum(axis=1, keepdims=True)

    @abstractmethod
    def _fit(self, bags: list[np.ndarray], target: Target, seed: int) -> None:
        """Learn from bags that have been checked."""

    @abstractmethod
    def _scores(self, bags: list[np.ndarray]) -> np.ndarray:
        """Return (bags, the target's labels) scores in 0..1."""

    def _checked(self, bags: Iterable[Any]) -> list[np.ndarray]:
        check_is_fitted(self, "classes_")
        return check_bags(bags, self.n_features_in_)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array = False
        if tags.classifier_tags:
            tags.classifier_tags.multi_label = True
        return tags
