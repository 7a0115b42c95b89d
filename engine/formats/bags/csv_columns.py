"""Finding the rows of a table of instances, and which columns hold the bag, its label and the features."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from ...core.errors import InputError
from ...runtime.phrases import first_few
from ..tables.headers import DEEPEST_HEADER
from ..tables.sheets import Row, count_filled, rows_of_each_sheet, trimmed
from ..tables.table import heading_key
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


def read_instance_table(path: Path, warnings: list[str]) -> tuple[BagColumns, list[Row]]:
    """Return a table's columns, by its header or else by its values, and its rows of data."""
    rows = _best_split(path)
    for index, (row, header) in enumerate(rows[:DEEPEST_HEADER]):
        if _is_header(header):
            columns = _columns_by_header(path, row, trimmed(header), warnings)
            return columns, [(row, cells) for row, cells in rows[index + 1 :] if cells != header]
    return _columns_by_values(path, rows, warnings), rows


def _best_split(path: Path) -> list[Row]:
    """Return the rows under the separator that leaves no other in the cells, and gives the most numbers."""
    splits, errors = [], []
    for attempt in rows_of_each_sheet(path):
        if isinstance(attempt, InputError):
            errors.append(attempt)
            continue
        rows = [(row, cells) for row, cells in attempt if not _is_comment(cells)]
        if any(count_filled(cells) > 1 for _, cells in rows[-DEEPEST_HEADER:]):
            splits.append(rows)
    if splits:
        return max(splits, key=_split_quality)
    if errors:
        raise errors[0]
    raise InputError(path, "is not a folder, nor a file of feature bags: ARFF, .mat, or a table of instances")


def _split_quality(rows: list[Row]) -> tuple[bool, int]:
    """Return, for the last rows, whether no separator is left in their cells, and how many are numbers."""
    last_cells = [cell for _, cells in rows[-DEEPEST_HEADER:] for cell in cells]
    unsplit = any("\t" in cell or cell.count(",") > 2 or re.search(r"\d;-?\d", cell) for cell in last_cells)
    return not unsplit, sum(map(_is_number, last_cells))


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


def _columns_by_values(path: Path, rows: list[Row], warnings: list[str]) -> BagColumns:
    """Tell the layout of a table with no header. Unless exactly one fits, the table is refused."""
    _, first = rows[0]
    width = len(trimmed(first))
    last = width - 1
    full_rows = [cells for _, cells in rows if len(cells) >= width]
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


def _is_comment(cells: list[str]) -> bool:
    """Return whether a row is a comment or a ``sep=`` line. A header or a bag's name may start with # too."""
    starts_as_comment = cells[0].casefold().startswith(("#", "sep="))
    return starts_as_comment and not _is_header(cells) and not any(map(_is_number, cells))


def _is_number(text: str) -> bool:
    return bool(re.fullmatch(r"[-+]?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?", text, re.IGNORECASE))
