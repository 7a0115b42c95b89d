"""What scikit-learn expects of a classifier, kept for one that takes bags and raises our own errors."""

from collections.abc import Callable, Mapping
from typing import Any, ClassVar, Self

from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import NotFittedError
from sklearn.utils import Tags

from ..core.errors import EarmarkError, SettingError
from ..parameters.arguments import WrongType


class NotFitted(EarmarkError, NotFittedError):
    """A classifier was asked for an answer before it had learnt."""


class BagClassifier(ClassifierMixin, BaseEstimator):
    """The base of every classifier in the public API."""

    _default_steps: ClassVar[Mapping[str, Callable[[], Any]]] = {}
    """What None stands for, in each argument that takes a step of the method."""

    def set_params(self, **params: Any) -> Self:
        """Change arguments, or those of a step, as in ``concepts__k=10``. None is the default step."""
        for name, make_default in self._default_steps.items():
            is_adjusted = any(key.startswith(f"{name}__") for key in params)
            if is_adjusted and params.get(name, getattr(self, name)) is None:
                params[name] = make_default()
        try:
            return super().set_params(**params)
        except ValueError as error:
            raise SettingError(str(error)) from error

    def _step(self, name: str) -> Any:
        """Return the step that an argument gives, or the default one for None."""
        step = getattr(self, name)
        return self._default_steps[name]() if step is None else step

    def _check_fitted(self) -> None:
        if not hasattr(self, "classes_"):
            raise NotFitted(f"this {type(self).__name__} is not fitted yet; call fit first")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array = False
        if tags.classifier_tags:
            tags.classifier_tags.multi_label = True
        return tags


def bags_or_x(bags: Any, x: Any) -> Any:
    """Return the bags, whether they were passed under our name or under scikit-learn's."""
    if (bags is None) == (x is None):
        raise WrongType("give the bags once, either as bags or as X")
    return x if bags is None else bags


def has_margins(classifier: BagClassifier) -> bool:
    """Return whether a classifier may offer ``decision_function``.

    Not after a label matrix of one column: scikit-learn would take that for class 0, and turn the sign.
    """
    return len(getattr(classifier, "classes_", ())) != 1
