"""The parameter protocol of scikit-learn, without the second that importing scikit-learn takes.

Every scan worker and the window load the steps of a method, and most of them never fit anything.
"""

from copy import deepcopy
from inspect import signature
from typing import Any, Self


class Step:
    """Keeps each constructor argument under its own name, so `clone` and `GridSearchCV` can work on it."""

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {name: getattr(self, name) for name in sorted(signature(type(self)).parameters)}

    def set_params(self, **values: Any) -> Self:
        known = self.get_params()
        for name, value in values.items():
            if name not in known:
                raise ValueError(f"{type(self).__name__} has no parameter {name!r}; it has {list(known)}")
            setattr(self, name, value)
        return self

    def unfitted(self) -> Self:
        return type(self)(**deepcopy(self.get_params()))

    def __repr__(self) -> str:
        usual = signature(type(self)).parameters
        own = ((name, repr(value)) for name, value in self.get_params().items())
        changed = (f"{name}={text}" for name, text in own if text != repr(usual[name].default))
        return f"{type(self).__name__}({', '.join(changed)})"
