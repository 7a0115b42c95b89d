"""Finding the rows of a table of instances, and which columns hold the bag, its label and the features."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from ...core.errors import InputError
from ...runtime.phrases import first_few
from ..tables.headers import DEEPEST_HEADER
from ..tables.rows import count_filled, trimmed
from ..tables.sheets import Sheet, first_error
from ..tables.table import Table, heading_key
from .bag_rows import binary_class_labels

FRACTIONAL = re.compile(r"-?\d*[.,]\d*[1-9]\d*(e.*)?", re.IGNORECASE)
"""A number with a fraction, which is a measurement and so neither a class nor a bag's name."""
_BAG_HEADINGS = (
    *("bag", "bagid", "bagname", "moleculename", "molecule"),
    *("file", "filename", "recording", "image"),
)
_LABEL_HEADINGS = (
    *("labels", "label", "baglabel", "baglabels", "class", "classes", "bagclass"),
    *("species", "target", "y"),
)
_IGNORED_HEADINGS = (
    *("", "unnamed0", "id", "index", "fold"),
    *("instance", "instanceid", "instancelabel", "conformationname"),
)
_FLAG_HEADING = re.compile(r"label[\s_:]+(.+)", re.IGNORECASE)


@dataclass(frozen=True)
class BagColumns:
    """Which columns of a table of instances hold what, counting from 0."""

    bag: int
    label: int | None
    features: Sequence[int]
    width: int
    """How many cells each row should have."""
    header: Sequence[str] = ()

    @cached_property
    def flags(self) -> dict[int, str]:
        """The label of each 0/1 column, which is headed like ``label_Wren``."""
        matches = enumerate(map(_FLAG_HEADING.fullmatch, self.header))
        return {column: match[1] for column, match in matches if match}


def find_instance_table(path: Path, sheets: Sequence[Sheet], warnings: list[str]) -> tuple[Table, BagColumns]:
    """Return a file's table of instances, and its columns: by its header, or else by its values."""
    split = [
        sheet
        for sheet in sheets
        if any(count_filled(cells) > 1 for _, cells in sheet.head[-DEEPEST_HEADER:]) and not sheet.error
    ]
    if not split:
        raise first_error(sheets) or InputError(
            path, "is not a folder, nor a file of feature bags: ARFF, .mat, or a table of instances"
        )
    sheet = max(split, key=_split_quality)
    for index, (row, cells) in enumerate(sheet.head):
        if _is_header(cells):
            table = Table.under_header(path, sheet, index)
            return table, _columns_by_header(path, row, table.header, warnings)
        if index >= DEEPEST_HEADER and not cells[0].startswith("#"):
            break
    table = Table.without_header(path, sheet, 0)
    return table, _columns_by_values(path, [cells for _, cells in table.body(padded=False)], warnings)


def _split_quality(sheet: Sheet) -> tuple[bool, int]:
    """Return, for some rows, whether no separator is left in their cells, and how many are numbers."""
    rows = [row for _, row in sheet.head if row[0][:1] != "#" or any(map(_is_number, row))]
    cells = [cell for row in rows[-DEEPEST_HEADER:] for cell in row]
    unsplit = any("\t" in cell or cell.count(",") > 2 or re.search(r"\d;-?\d", cell) for cell in cells)
    return not unsplit, sum(map(_is_number, cells))


def _columns_by_header(path: Path, row: int, header: list[str], warnings: list[str]) -> BagColumns:
    """Take the bag and the label by their headings, and every column that is not known for a feature."""
    keys = [heading_key(cell) for cell in header]
    label_keys = [
        key for key in _LABEL_HEADINGS if key != "y" or "x" not in keys
    ]  # Beside x, y is a feature.
    bag_key = next(key for key in _BAG_HEADINGS if key in keys)
    label_key = next((key for key in label_keys if key in keys), None)
    for key in (bag_key, label_key):
        if key and keys.count(key) > 1:
            raise InputError(path, f"has more than one column called {key!r}", row=row)
    unused, features = [], []
    for column, key in enumerate(keys):
        if key in (bag_key, label_key):
            continue
        if key in (*_IGNORED_HEADINGS, *_BAG_HEADINGS, *label_keys):
            unused.append(header[column] or f"number {column + 1}")
        elif not _FLAG_HEADING.fullmatch(header[column]):
            features.append(column)
    if not features:
        raise InputError(path, "has no column of features; a table of labels goes with --labels", row=row)
    if unused:
        warnings.append(f"these columns are not used as features: {first_few(unused)}")
    return BagColumns(
        bag=keys.index(bag_key),
        label=keys.index(label_key) if label_key else None,
        features=features,
        width=len(header),
        header=header,
    )


def _columns_by_values(path: Path, rows: list[list[str]], warnings: list[str]) -> BagColumns:
    """Tell the layout of a table with no header. Unless exactly one fits, the table is refused."""
    if not rows:
        raise InputError(path, "has no instances")
    first = rows[0]
    width = len(trimmed(first))
    last = width - 1
    full_rows = [cells for cells in rows if len(cells) >= width]
    # MUSK has the bag, a name for each instance, the features and a 0/1 class.
    names_instances = (
        width > 3 and not _is_number(first[1]) and len({cells[1] for cells in full_rows}) == len(full_rows)
    )
    if names_instances and binary_class_labels(cells[last] for cells in full_rows) is not None:
        return BagColumns(bag=0, label=last, features=range(2, last), width=width)
    layouts = {
        "label, bag, features": BagColumns(bag=1, label=0, features=range(2, width), width=width),
        "bag, label, features": BagColumns(bag=0, label=1, features=range(2, width), width=width),
        "bag, features, label": BagColumns(bag=0, label=last, features=range(1, last), width=width),
    }
    fitting = [name for name, columns in layouts.items() if width > 2 and _fits(columns, full_rows)]
    if len(fitting) != 1:
        raise InputError(
            path, "needs a header row that calls one column 'bag', and one 'label' if it has any"
        )
    warnings.append(f"has no header, and was read as {fitting[0]}")
    return layouts[fitting[0]]


def _fits(columns: BagColumns, rows: list[list[str]]) -> bool:
    """Return whether each bag would have one label, with more rows than bags and more bags than labels."""
    assert columns.label is not None
    pairs = {(cells[columns.bag], cells[columns.label]) for cells in rows}
    bags = {bag for bag, _ in pairs}
    labels = {label for _, label in pairs}
    if any(bag.startswith("-") or FRACTIONAL.fullmatch(bag) for bag in bags):
        return False
    return len(pairs) == len(bags) and len(rows) > len(bags) > len(labels)


def _is_header(cells: list[str]) -> bool:
    """Return whether a row names a column of bags.

    Its features may be numbered, but a row of data whose class is called "bag" must not pass for it.
    """
    numbers = [cell for cell in cells if _is_number(cell)]
    could_be_numbering = all(map(str.isdecimal, numbers)) and len(set(numbers)) == len(numbers)
    if not could_be_numbering or count_filled(cells) < 2:
        return False
    return any(heading_key(cell) in _BAG_HEADINGS for cell in cells)


def _is_number(text: str) -> bool:
    return bool(re.fullmatch(r"[-+]?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?", text, re.IGNORECASE))
