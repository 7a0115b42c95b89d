"""The HJA layout: a row an instance under ``bag_id``, with the labels and their names in other files."""

import re
from collections import defaultdict
from pathlib import Path

import numpy as np

from ...core.errors import InputError
from ...runtime.phrases import counted, first_few
from ..tables.rows import Row, trimmed
from ..tables.sheets import Sheet, first_error, read_sheets
from ..tables.table import heading_key
from ..tables.text import encoding_notices
from .bag_rows import BagFile, read_instance

# The three files of a set have the same name but for these words.
_FEATURES = "features"
_LABELS = "bag_labels"
_NAMES = "class_names"


def read_hja(path: Path, labels: Path | None, encoding: str | None = None) -> BagFile:
    """Read a file of features, with its labels from ``labels`` or else from any label file beside it."""
    header, rows = _header_and_rows(path, read_sheets(path, encoding))
    if len(header) != 2 or "feature" not in header[1].casefold():
        raise InputError(path, "is not the file of features, whose header is: bag_id, [segment features]")
    first_row, first_cells = rows[0]
    width = len(first_cells) - 1
    if not width:
        raise InputError(path, "has no features", row=first_row)
    instances = defaultdict(list)
    for row, (name, *cells) in rows:
        instances[name].append(read_instance(path, row, cells, width))
    bags = {name: np.array(values, np.float32) for name, values in instances.items()}
    labels = labels or _sibling(path, _FEATURES, _LABELS)
    if labels is None:
        return BagFile(bags, {}, [])
    names_path = _sibling(path, _FEATURES, _NAMES) or _sibling(labels, _LABELS, _NAMES)
    warnings: list[str] = []
    lists = _read_label_lists(
        labels, _read_class_names(names_path, encoding, warnings) if names_path else None
    )
    if empty := [name for name in lists if name not in bags]:
        if len(empty) == len(lists):
            raise InputError(labels, f"names none of the bags in {path.name}")
        warnings.append(f"{labels}: {counted(len(empty), 'bag')} with no instances: {first_few(empty)}")
    if unlisted := [name for name in bags if name not in lists]:
        warnings.append(
            f"{labels}: {counted(len(unlisted), 'bag')} not listed, and so left unchecked: "
            f"{first_few(unlisted)}"
        )
    return BagFile(bags | {name: np.zeros((0, width), np.float32) for name in empty}, lists, warnings)


def is_hja_labels(path: Path) -> bool:
    """Return whether a table is headed ``bag_id, [labels]``."""
    headers = (cells for sheet in read_sheets(path) for _, cells in sheet.head[:1])
    return any([cell.casefold() for cell in header if cell] == ["bag_id", "[labels]"] for header in headers)


def _read_label_lists(path: Path, names: dict[str, str] | None) -> dict[str, tuple[str, ...]]:
    """Return each bag's labels: by name if there is a file of class names, and otherwise by number."""
    lists = {}
    _, rows = _header_and_rows(path, read_sheets(path))
    for row, (bag, *numbers) in rows:
        if bag in lists:
            raise InputError(path, f"lists bag {bag} a second time", row=row)
        for number in numbers:
            if not number.isdecimal() or (names is not None and number not in names):
                raise InputError(path, f"{number!r} is not the number of a class", row=row)
        lists[bag] = tuple(dict.fromkeys(names[number] if names else number for number in numbers))
    return lists


def _read_class_names(path: Path, encoding: str | None, warnings: list[str]) -> dict[str, str]:
    """Return each class's name by its number."""
    for sheet in read_sheets(path, encoding):
        rows = [cells for _, cells in sheet] if sheet.head and not sheet.error else []
        if rows and all(len(cells) == 2 and cells[0].isdecimal() and cells[1] for cells in rows):
            names = {cells[0]: cells[1] for cells in rows}
            if len(set(names.values())) == len(rows):
                warnings += [f"{path}: {notice}" for notice in encoding_notices(sheet.encoding)]
                return names
    raise InputError(path, "should have a number and a name on each row, with none repeated")


def _header_and_rows(path: Path, sheets: list[Sheet]) -> tuple[list[str], list[Row]]:
    """Return the header that starts with ``bag_id`` and the rows under it, with each id in one spelling."""
    for sheet in sheets:
        header = trimmed(sheet.head[0][1]) if sheet.head else []
        if len(header) > 1 and heading_key(header[0]) == "bagid":
            _, *body = sheet
            if not body:
                raise InputError(path, "has a header but no rows")
            return header, [(row, [_bag_id(path, row, cells[0]), *trimmed(cells)[1:]]) for row, cells in body]
    raise first_error(sheets) or InputError(path, "needs a header row that starts with bag_id")


def _bag_id(path: Path, row: int, text: str) -> str:
    """Return a whole number without leading zeros or an empty fraction, or refuse its row."""
    if not (whole := re.fullmatch(r"0*([0-9]+)([.,]0*)?", text)):
        raise InputError(path, f"bag_id should be a whole number, not {text!r}", row=row)
    return whole[1]


def _sibling(path: Path, word: str, other: str) -> Path | None:
    """Return the file beside ``path`` that has ``other`` in its name in place of ``word``, if it exists."""
    before, found, after = path.name.rpartition(word)
    sibling = path.with_name(f"{before}{other}{after}")
    return sibling if found and sibling.is_file() else None
