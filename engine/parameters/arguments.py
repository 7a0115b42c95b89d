"""Checking the arguments of the public API, so that a wrong one is named in an error of ours."""

from collections.abc import Iterable
from numbers import Integral
from os import PathLike
from pathlib import Path
from typing import Any, TypeVar

from ..core.errors import SettingError

T = TypeVar("T")


class WrongType(SettingError, TypeError):
    """An argument is not of the type that is needed."""


def checked(value: Any, type_: type[T], name: str, what: str) -> T:
    """Return the argument called ``name`` if it is of a type, which ``what`` puts in words."""
    if not isinstance(value, type_):
        raise WrongType(f"{name} must be {what}, not {_brief(value)}")
    return value


def checked_path(value: Any, name: str) -> Path:
    """Return an argument as a path."""
    if not isinstance(value, str | PathLike):
        raise WrongType(f"{name} must be a path, not {_brief(value)}")
    return Path(value)


def checked_list(values: Any, name: str, what: str) -> list[Any]:
    """Return an argument that holds several things as a list. One string is not several things."""
    if not isinstance(values, Iterable) or isinstance(values, str | bytes):
        raise WrongType(f"{name} must be a list of {what}, not {_brief(values)}")
    return list(values)


def checked_whole_number(value: Any, name: str, least: int) -> int:
    """Return an argument that is a whole number of at least ``least``, whether Python's or NumPy's."""
    number = int(checked(value, Integral, name, "a whole number"))
    if number < least:
        raise SettingError(f"{name} must be at least {least}, not {number}")
    return number


def _brief(value: Any) -> str:
    """Return a value as it would be typed or, if that is long, its type."""
    text = repr(value)
    return text if len(text) <= 60 and "\n" not in text else f"a {type(value).__name__}"
