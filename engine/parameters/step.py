"""The parameter protocol of scikit-learn, without the second that importing scikit-learn takes.

Every scan worker and the window load the steps of a method, and most of them never fit anything.
"""

from copy import deepcopy
from inspect import signature
from typing import Any, Self

from ..core.errors import SettingError


class Step:
    """A configurable part of a method, such as a concept detector or a rule learner.

    It keeps each constructor argument under its own name, so `clone` and `GridSearchCV` can work on it.
    """

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """Return the constructor's arguments by name. ``deep`` is for scikit-learn, and has no effect."""
        return {name: getattr(self, name) for name in sorted(signature(type(self)).parameters)}

    def set_params(self, **values: Any) -> Self:
        """Change the named constructor arguments, and return this step."""
        known = self.get_params()
        for name, value in values.items():
            if name not in known:
                raise SettingError(f"{type(self).__name__} has no parameter {name!r}; it has {list(known)}")
            setattr(self, name, value)
        return self

    def unfitted(self) -> Self:
        """Return a copy with the same settings and nothing learnt."""
        return type(self)(**deepcopy(self.get_params()))

    def __repr__(self) -> str:
        parameters = signature(type(self)).parameters
        changed = [
            f"{name}={value!r}"
            for name, value in self.get_params().items()
            if repr(value) != repr(parameters[name].default)
        ]
        return f"{type(self).__name__}({', '.join(changed)})"
