"""The bag operator in front of any classifier of bags."""

from collections.abc import Iterable
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.utils.validation import check_is_fitted

from .bag_operator import BagOperator
from .inputs import check_bags


class FilteredClassifier(ClassifierMixin, BaseEstimator):
    """A classifier that learns from what a `BagOperator` leaves. Bags that are predicted are left whole.

    Parameters
    ----------
    estimator
        Any classifier of bags. It is cloned, not changed.
    operator
        None means ``BagOperator()``.

    Attributes
    ----------
    estimator_
        The fitted copy.
    removed_ : list of ndarray
        For each training bag, whether each of its instances was taken out.

    Examples
    --------
    >>> from earmark.engine import CitationKNN, FilteredClassifier
    >>> model = FilteredClassifier(CitationKNN()).fit([[[1.0], [10.0]], [[1.1]]], [1, 0])
    >>> model.removed_[0].tolist()
    [True, False]
    """

    def __init__(self, estimator: Any, operator: BagOperator | None = None) -> None:
        self.estimator = estimator
        self.operator = operator

    def fit(self, bags: Iterable[Any], y: Any) -> Self:
        """Thin the bags, and fit a copy of the estimator to them. The arguments are `CRIClassifier.fit`'s."""
        arrays = check_bags(bags)
        time_column = getattr(self.estimator, "time_column", None)
        features = arrays if time_column is None else [np.delete(bag, time_column, axis=1) for bag in arrays]
        self.removed_ = (self.operator or BagOperator()).removed(features, y)
        self.estimator_: Any = clone(self.estimator)
        self.estimator_.fit([bag[~gone] for bag, gone in zip(arrays, self.removed_, strict=True)], y)
        self.classes_ = self.estimator_.classes_
        return self

    def predict(self, bags: Iterable[Any]) -> np.ndarray:
        """Return the fitted estimator's labels or classes."""
        check_is_fitted(self)
        return self.estimator_.predict(bags)

    def predict_proba(self, bags: Iterable[Any]) -> np.ndarray:
        """Return the fitted estimator's scores."""
        check_is_fitted(self)
        return self.estimator_.predict_proba(bags)
