"""The bag operator in front of any classifier of bags."""

from collections.abc import Iterable
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import clone
from sklearn.utils.metaestimators import available_if

from ..parameters.arguments import WrongType, checked
from .bag_operator import BagOperator
from .contract import BagClassifier, bags_or_x
from .inputs import check_bags, split_times


def _estimator_has_margins(classifier: "FilteredClassifier") -> bool:
    return hasattr(getattr(classifier, "estimator_", classifier.estimator), "decision_function")


class FilteredClassifier(BagClassifier):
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

    _default_steps: ClassVar = {"operator": BagOperator}

    def __init__(self, estimator: Any, operator: BagOperator | None = None) -> None:
        self.estimator = estimator
        self.operator = operator

    def fit(self, bags: Iterable[Any] | None = None, y: Any = None, *, X: Any = None) -> Self:
        """Thin the bags, and fit a copy of the estimator to them. The arguments are `CRIClassifier.fit`'s."""
        if isinstance(self.estimator, type) or not hasattr(self.estimator, "get_params"):
            raise WrongType(f"estimator must be a classifier, such as CitationKNN(), not {self.estimator!r}")
        operator = checked(self._step("operator"), BagOperator, "operator", "a BagOperator()")
        arrays = check_bags(bags_or_x(bags, X))
        timed = split_times(arrays, getattr(self.estimator, "time_column", None))
        self.removed_ = operator.removed([bag.features for bag in timed], y)
        self.estimator_: Any = clone(self.estimator)
        self.estimator_.fit([bag[~gone] for bag, gone in zip(arrays, self.removed_, strict=True)], y)
        self.classes_ = self.estimator_.classes_
        self.n_features_in_ = arrays[0].shape[1]
        return self

    def predict(self, bags: Iterable[Any] | None = None, *, X: Any = None) -> np.ndarray:
        """Return the fitted estimator's labels or classes."""
        self._check_fitted()
        return self.estimator_.predict(bags_or_x(bags, X))

    def predict_proba(self, bags: Iterable[Any] | None = None, *, X: Any = None) -> np.ndarray:
        """Return the fitted estimator's scores."""
        self._check_fitted()
        return self.estimator_.predict_proba(bags_or_x(bags, X))

    @available_if(_estimator_has_margins)
    def decision_function(self, bags: Iterable[Any] | None = None, *, X: Any = None) -> np.ndarray:
        """Return the fitted estimator's margins."""
        self._check_fitted()
        return self.estimator_.decision_function(bags_or_x(bags, X))
