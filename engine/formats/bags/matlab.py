"""MATLAB files: a matrix of instances with their bags' numbers, or a cell array of bags."""

from pathlib import Path
from typing import Any

import numpy as np
import scipy

from ...core.errors import InputError
from ...runtime.phrases import first_few
from .bag_rows import LARGEST_FEATURE, BagFile, binary_class_labels

_MOST_CELLS = 500_000_000


def read_mat(path: Path) -> BagFile:
    """Read ``features`` and ``bag_ids``, or else ``bags``, with any ``labels`` or ``targets``."""
    variables = _load_variables(path)
    if {"features", "bag_ids"} <= variables.keys():
        bags, bag_of_instance = _bags_by_id(path, variables)
    elif getattr(variables.get("bags"), "dtype", None) == np.dtype(object) and variables["bags"].size:
        cells = enumerate(variables["bags"].ravel(), 1)
        bags = {str(number): _as_matrix(path, f"bag {number}", cell) for number, cell in cells}
        bag_of_instance = None
    else:
        found = first_few(list(variables)) or "nothing"
        raise InputError(
            path, f"needs the variables features and bag_ids, or a cell array bags; it has {found}"
        )
    width = next((bag.shape[1] for bag in bags.values() if bag.size), 0)
    if not width:
        raise InputError(path, "has no instances")
    for name, bag in bags.items():
        if bag.size and bag.shape[1] != width:
            raise InputError(path, f"bag {name} has {bag.shape[1]} features, but {width} were expected")
    labels = {}
    if variable := next((name for name in ("labels", "targets") if name in variables), None):
        values = _as_matrix(path, variable, variables[variable])
        labels = _bag_labels(path, values, list(bags), bag_of_instance)
    bags = {name: bag.reshape(-1, width).astype(np.float32) for name, bag in bags.items()}
    return BagFile(bags, labels, warnings=[])


def _load_variables(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            content = scipy.io.loadmat(file)
    except NotImplementedError as error:
        raise InputError(path, "is a MATLAB 7.3 file; save it again with the option -v7") from error
    except Exception as error:  # SciPy's reader fails in many ways on a damaged file.
        raise InputError(path, "is damaged, or is not a MATLAB file") from error
    return {name: value for name, value in content.items() if not name.startswith("__")}


def _bags_by_id(path: Path, variables: dict[str, Any]) -> tuple[dict[str, np.ndarray], np.ndarray]:
    """Group the rows of ``features`` by ``bag_ids``. Return the bags, and the index of each row's bag."""
    ids = _as_matrix(path, "bag_ids", variables["bag_ids"])
    features = _as_matrix(path, "features", variables["features"])
    if ids.size != len(features) or not ids.size:
        raise InputError(path, f"has {len(features):,} rows of features, but {ids.size:,} bag_ids")
    numbers, bag_of_instance = np.unique(ids.ravel(), return_inverse=True)
    grouped = features[np.argsort(bag_of_instance, kind="stable")]
    bag_ends = np.cumsum(np.bincount(bag_of_instance))
    parts = np.split(grouped, bag_ends[:-1])
    bags = {f"{number:.15g}": part for number, part in zip(numbers.tolist(), parts, strict=True)}
    return bags, bag_of_instance


def _as_matrix(path: Path, name: str, value: Any) -> np.ndarray:
    """Return a variable as a dense matrix of floats, refusing any value that float32 cannot hold."""
    if scipy.sparse.issparse(value):
        if value.shape[0] * value.shape[1] > _MOST_CELLS:
            raise InputError(path, f"{name} is too large: {value.shape[0]:,} × {value.shape[1]:,}")
        value = value.toarray()
    if value.dtype.kind not in "biuf" or value.ndim != 2:
        raise InputError(path, f"{name} should be a matrix of numbers")
    value = value.astype(float)
    faults = np.argwhere(~(np.abs(value) <= LARGEST_FEATURE))
    if len(faults):
        row, column = faults[0].tolist()
        raise InputError(path, f"{name} has {value[row, column]} in row {row + 1}, column {column + 1}")
    return value


def _bag_labels(
    path: Path, values: np.ndarray, names: list[str], bag_of_instance: np.ndarray | None
) -> dict[str, tuple[str, ...]]:
    """Return each bag's labels, from a class for each bag or each instance, or from a 0/1 matrix.

    The matrix may be bags by labels or labels by bags, and its labels are numbered from 1.
    """
    classes = [f"{value:.15g}" for value in values.ravel().tolist()]
    binary = binary_class_labels(classes)
    if bag_of_instance is not None and values.size == len(bag_of_instance):
        bag_of_value = bag_of_instance.tolist()
    else:
        bag_of_value = range(len(names))
    if 1 in values.shape and values.size == len(bag_of_value):
        label_sets: list[set[str]] = [set() for _ in names]
        for bag, value in zip(bag_of_value, classes, strict=True):
            label_sets[bag].update([value] if binary is None else binary[value])
        return {name: tuple(sorted(labels)) for name, labels in zip(names, label_sets, strict=True)}
    if values.shape.count(len(names)) != 1 or binary is None:
        shape = " × ".join(map(str, values.shape))
        raise InputError(
            path, f"has {len(names):,} bags, so its labels ({shape}) are neither classes nor a 0/1 matrix"
        )
    matrix = values if len(values) == len(names) else values.T
    return {
        name: tuple(str(column + 1) for column in np.flatnonzero(row > 0))
        for name, row in zip(names, matrix, strict=True)
    }
