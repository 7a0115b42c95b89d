"""The HJA layout: a row an instance under ``bag_id``, with the labels and their names in other files."""

import re
from collections import defaultdict
from pathlib import Path

import numpy as np

from ...core.errors import InputError
from ...runtime.phrases import counted, some
from ..tables.sheets import Row, readings
from ..tables.table import heading_key
from .bag_rows import BagFile, read_instance

_FEATURES, _LABELS, _NAMES = "features", "bag_labels", "class_names"


def read_hja(path: Path, labels: Path | None) -> BagFile:
    header, rows = _rows(path)
    if len(header) != 2 or "feature" not in header[1].casefold():
        raise InputError(path, "is not the file of features, whose header is: bag_id, [segment features]")
    width = len(rows[0][1]) - 1
    if not width:
        raise InputError(path, "has no features", row=rows[0][0])
    instances = defaultdict(list)
    for row, (name, *cells) in rows:
        instances[name].append(read_instance(path, row, cells, width))
    bags = {name: np.array(values, np.float32) for name, values in instances.items()}
    labels = labels or _beside(path, _FEATURES, _LABELS)
    if labels is None:
        return BagFile(bags, {}, [])
    lists = _lists(labels, _beside(path, _FEATURES, _NAMES) or _beside(labels, _LABELS, _NAMES))
    warnings = []
    if empty := [name for name in lists if name not in bags]:
        if len(empty) == len(lists):
            raise InputError(labels, f"names none of the bags in {path.name}")
        warnings.append(f"{labels}: {counted(len(empty), 'bag')} with no instances: {some(empty)}")
    if unlisted := [name for name in bags if name not in lists]:
        warnings.append(
            f"{labels}: {counted(len(unlisted), 'bag')} not listed, and so left unchecked: {some(unlisted)}"
        )
    return BagFile(bags | {name: np.zeros((0, width), np.float32) for name in empty}, lists, warnings)


def is_hja_labels(path: Path) -> bool:
    """Whether a table is headed ``bag_id, [labels]``."""
    headers = (rows[0][1] for rows in readings(path) if isinstance(rows, list) and rows)
    return any([cell.casefold() for cell in header if cell] == ["bag_id", "[labels]"] for header in headers)


def _lists(path: Path, names_path: Path | None) -> dict[str, tuple[str, ...]]:
    names = _names(names_path) if names_path else None
    lists = {}
    for row, (bag, *numbers) in _rows(path)[1]:
        if bag in lists:
            raise InputError(path, f"lists bag {bag} a second time", row=row)
        for number in numbers:
            if not number.isdecimal() or (names is not None and number not in names):
                raise InputError(path, f"{number!r} is not the number of a class", row=row)
        lists[bag] = tuple(dict.fromkeys(names[n] if names else n for n in numbers))
    return lists


def _names(path: Path) -> dict[str, str]:
    for rows in readings(path):
        if isinstance(rows, list) and all(
            len(cells) == 2 and cells[0].isdecimal() and cells[1] for _, cells in rows
        ):
            names = {number: name for _, (number, name) in rows}
            if len(set(names.values())) == len(rows):
                return names
    raise InputError(path, "should have a number and a name on each row, with none repeated")


def _rows(path: Path) -> tuple[list[str], list[Row]]:
    attempts = list(readings(path))
    for rows in attempts:
        if isinstance(rows, InputError):
            continue
        rows = [(row, cells[: max(at for at, c in enumerate(cells) if c) + 1]) for row, cells in rows]
        rows = rows[1:] if rows and rows[0][1][0].casefold().startswith("sep=") else rows
        if rows and len(rows[0][1]) > 1 and heading_key(rows[0][1][0]) == "bagid":
            if len(rows) == 1:
                raise InputError(path, "has a header but no rows")
            return rows[0][1], [(row, [_bag_id(path, row, cells[0]), *cells[1:]]) for row, cells in rows[1:]]
    raise next((error for error in attempts if isinstance(error, InputError)), None) or InputError(
        path, "needs a header row that starts with bag_id"
    )


def _bag_id(path: Path, row: int, text: str) -> str:
    if not (whole := re.fullmatch(r"0*([0-9]+)([.,]0*)?", text)):
        raise InputError(path, f"bag_id should be a whole number, not {text!r}", row=row)
    return whole[1]


def _beside(path: Path, word: str, other: str) -> Path | None:
    before, found, after = path.name.rpartition(word)
    sibling = path.with_name(f"{before}{other}{after}")
    return sibling if found and sibling.is_file() else None
