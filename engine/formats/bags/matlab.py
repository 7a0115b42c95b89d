"""MATLAB files: a matrix of instances with their bags' numbers, or a cell array of bags."""

from pathlib import Path
from typing import Any

import numpy as np
import scipy

from ...core.errors import InputError
from ...runtime.phrases import some
from .bag_rows import LARGEST, BagFile, class_labels

_MOST_CELLS = 500_000_000


def read_mat(path: Path) -> BagFile:
    try:
        with path.open("rb") as file:
            content = {
                name: value for name, value in scipy.io.loadmat(file).items() if not name.startswith("__")
            }
    except NotImplementedError as error:
        raise InputError(path, "is a MATLAB 7.3 file; save it again with the option -v7") from error
    except Exception as error:  # SciPy's reader fails in many ways on a damaged file.
        raise InputError(path, "is damaged, or is not a MATLAB file") from error
    if {"features", "bag_ids"} <= content.keys():
        ids, features = (_numbers(path, name, content[name]) for name in ("bag_ids", "features"))
        if ids.size != len(features) or not ids.size:
            raise InputError(path, f"has {len(features):,} rows of features, but {ids.size:,} bag_ids")
        numbers, owner = np.unique(ids.ravel(), return_inverse=True)
        parts = np.split(features[np.argsort(owner, kind="stable")], np.cumsum(np.bincount(owner))[:-1])
        bags = {f"{number:.15g}": part for number, part in zip(numbers.tolist(), parts, strict=True)}
    elif getattr(content.get("bags"), "dtype", None) == np.dtype(object) and content["bags"].size:
        cells = enumerate(content["bags"].ravel(), 1)
        bags, owner = {str(at): _numbers(path, f"bag {at}", cell) for at, cell in cells}, None
    else:
        found = some(list(content)) or "nothing"
        raise InputError(
            path, f"needs the variables features and bag_ids, or a cell array bags; it has {found}"
        )
    width = next((bag.shape[1] for bag in bags.values() if bag.size), 0)
    if not width:
        raise InputError(path, "has no instances")
    for name, bag in bags.items():
        if bag.size and bag.shape[1] != width:
            raise InputError(path, f"bag {name} has {bag.shape[1]} features, but {width} were expected")
    given = next((name for name in ("labels", "targets") if name in content), None)
    labels = _labels(path, _numbers(path, given, content[given]), list(bags), owner) if given else {}
    return BagFile(
        {name: bag.reshape(-1, width).astype(np.float32) for name, bag in bags.items()}, labels, []
    )


def _numbers(path: Path, name: str, value: Any) -> np.ndarray:
    if scipy.sparse.issparse(value):
        if value.shape[0] * value.shape[1] > _MOST_CELLS:
            raise InputError(path, f"{name} is too large: {value.shape[0]:,} × {value.shape[1]:,}")
        value = value.toarray()
    if value.dtype.kind not in "biuf" or value.ndim != 2:
        raise InputError(path, f"{name} should be a matrix of numbers")
    value = value.astype(float)
    for row, column in np.argwhere(~(np.abs(value) <= LARGEST))[:1].tolist():
        raise InputError(path, f"{name} has {value[row, column]} in row {row + 1}, column {column + 1}")
    return value


def _labels(
    path: Path, values: np.ndarray, names: list[str], owner: np.ndarray | None
) -> dict[str, tuple[str, ...]]:
    """A class for each bag or each instance, or a matrix of bags by labels either way round."""
    texts = [f"{value:.15g}" for value in values.ravel().tolist()]
    flags = class_labels(texts)
    if 1 in values.shape and values.size in (len(names), -1 if owner is None else len(owner)):
        rows = owner.tolist() if owner is not None and values.size == len(owner) else range(len(names))
        found: list[set[str]] = [set() for _ in names]
        for row, text in zip(rows, texts, strict=True):
            found[row].update([text] if flags is None else flags[text])
        return {name: tuple(sorted(own)) for name, own in zip(names, found, strict=True)}
    if values.shape.count(len(names)) != 1 or flags is None:
        shape = " × ".join(map(str, values.shape))
        raise InputError(
            path, f"has {len(names):,} bags, so its labels ({shape}) are neither classes nor a 0/1 matrix"
        )
    matrix = values if len(values) == len(names) else values.T
    return {
        name: tuple(str(at + 1) for at in np.flatnonzero(row > 0))
        for name, row in zip(names, matrix, strict=True)
    }
