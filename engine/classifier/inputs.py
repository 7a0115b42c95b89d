"""Checking bags and labels, so that a mistake is named rather than learnt from."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from numbers import Integral
from typing import Any, Literal

import numpy as np

from ..core.bags import Bag
from ..core.errors import DataError, SettingError
from ..core.recording import UNCHECKED
from ..parameters.arguments import checked_list

TargetKind = Literal["binary", "classes", "labels"]


@dataclass(frozen=True, eq=False)
class Target:
    """The ``y`` that a classifier was given, as a truth matrix, and the form to give predictions in."""

    kind: TargetKind
    classes: np.ndarray
    labels: tuple[Hashable, ...]
    """The classes that get rules, one per column of ``truth``."""
    truth: np.ndarray


def check_bags(bags: Iterable[Any], features: int | None = None) -> list[np.ndarray]:
    """Return each bag as a finite (instances, features) array. An empty bag may have any shape."""
    arrays = []
    for index, bag in enumerate(checked_list(bags, "bags", "(instances, features) arrays")):
        try:
            array = np.asarray(bag)
            array = array if array.dtype.kind == "f" else array.astype(float)
        except (TypeError, ValueError) as error:
            raise DataError(f"bag {index} is not a rectangular array of numbers") from error
        if array.size:
            if array.ndim != 2:
                raise DataError(f"bag {index} has shape {array.shape}, not (instances, features)")
            features = features or array.shape[1]
            if array.shape[1] != features:
                raise DataError(f"bag {index} has {array.shape[1]} features, but {features} were expected")
            if not np.isfinite(array).all():
                row, column = np.argwhere(~np.isfinite(array))[0]
                raise DataError(f"bag {index}, instance {row}, feature {column} is {array[row, column]}")
        arrays.append(array)
    return [array if array.size else np.zeros((0, features or 0), np.float32) for array in arrays]


def split_times(arrays: list[np.ndarray], time_column: int | None) -> list[Bag]:
    """Return the arrays as bags, with each instance's time, if there is one, taken out of its features."""
    if time_column is None:
        return [Bag(array) for array in arrays]
    columns = arrays[0].shape[1] if arrays else 0
    is_column = isinstance(time_column, Integral) and -columns <= time_column < columns
    if arrays and (columns < 2 or not is_column):
        raise SettingError(
            f"time_column must be one of the {columns} columns, and leave at least one feature"
        )
    return [
        Bag(np.delete(array, time_column, axis=1), array[:, [time_column] * 2].astype(float))
        for array in arrays
    ]


def read_target(y: Any, examples: int) -> Target:
    """Check ``y``, and tell whether it holds 0/1 values, other classes or a label matrix."""
    if y is None:
        raise DataError("learning requires y to be passed, but the target y is None")
    try:
        y = np.asarray(y.toarray() if hasattr(y, "toarray") else y)
    except ValueError as error:
        raise DataError("the rows of y differ in length; give a (bags, labels) matrix of 0 and 1") from error
    if y.ndim not in (1, 2) or len(y) != examples or not y.size:
        raise DataError(f"y has shape {y.shape}, but there are {examples} bags")
    if y.ndim == 2:
        unchecked = np.isnan(y) if y.dtype.kind == "f" else np.zeros(y.shape, bool)
        if not np.isin(y[~unchecked], (0, 1)).all():
            raise DataError("a label matrix may hold only 0, 1 and NaN (unchecked)")
        columns = np.arange(y.shape[1])
        truth = np.where(unchecked, UNCHECKED, y).astype(np.int8)
        return Target("labels", columns, tuple(columns.tolist()), truth)
    if any(value is None or value != value for value in y.tolist()):
        raise DataError("y has missing values; leave those bags out")
    try:
        classes = np.unique(y)
    except TypeError as error:
        raise DataError("the classes in y must be all numbers or all text") from error
    if len(classes) < 2:
        raise DataError(
            f"y has only one class, {classes.tolist()[0]!r}; learning needs examples with and without it"
        )
    truth = (y[:, None] == classes).astype(np.int8)
    if classes.tolist() == [0, 1]:
        return Target("binary", classes, (classes.tolist()[1],), truth[:, 1:])
    return Target("classes", classes, tuple(classes.tolist()), truth)
