"""Tables with a row for each instance: with a header, without one, or in the UCI MUSK layout."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np

from ...core.errors import InputError
from ...runtime.phrases import counted, first_few
from ..tables.sheets import read_sheets
from ..tables.table import Table
from ..tables.text import encoding_notices
from .bag_rows import LARGEST_FEATURE, BagFile, binary_class_labels
from .csv_columns import FRACTIONAL, BagColumns, find_instance_table

_NOT_CHECKED = ("?", "na", "n/a", "nan")


def read_csv_bags(path: Path, encoding: str | None = None) -> BagFile:
    """Read a table of instances. A row with no features stands for a bag with no instances."""
    warnings: list[str] = []
    table, columns = find_instance_table(path, read_sheets(path, encoding), warnings)
    instances: dict[str, list[list[float]]] = {}
    readers = [_feature_reader(table, column, number) for number, column in enumerate(columns.features, 1)]
    collector = _LabelCollector(path, columns)
    for row, cells in table.body(padded=False):
        if any(cells[columns.width :]) or len(cells) < columns.width:
            raise InputError(
                path, f"has {counted(len(cells), 'cell')}, but {columns.width} were expected", row=row
            )
        name = cells[columns.bag]
        if not name:
            raise InputError(path, "names no bag", row=row)
        bag = instances.setdefault(name, [])
        if any(cells[column] for column in columns.features):
            bag.append([read(row, cells) for read in readers])
        collector.add(name, row, cells)
    if not any(instances.values()):
        raise InputError(path, "has no instances")
    warnings += (*encoding_notices(table.sheet.encoding), *table.notices())
    width = len(columns.features)
    bags = {name: np.array(bag, np.float32).reshape(-1, width) for name, bag in instances.items()}
    labels = collector.labels_of(bags, warnings) if columns.flags or columns.label is not None else {}
    if empty := [name for name, bag in bags.items() if not len(bag)]:
        warnings.append(f"{counted(len(empty), 'bag')} with no instances: {first_few(empty)}")
    if suspects := _features_like_labels(bags, columns):
        warnings.append(
            f"these features look like labels: {first_few(suspects)}; "
            f"if so, head them like label_{suspects[0]}"
        )
    return BagFile(bags, labels, [f"{path}: {warning}" for warning in warnings])


def _feature_reader(table: Table, column: int, number: int) -> Callable[[int, list[str]], float]:
    """Return a function from a row to one of its features, which refuses what float32 cannot hold."""
    read_number = table.number_reader(column)
    place = f", under {table.header[column]!r}" if table.header else ""

    def read(row: int, cells: list[str]) -> float:
        value = read_number(row, cells[column])
        if value is None or abs(value) > LARGEST_FEATURE:
            cause = f"feature {number} should be a number, not {cells[column]!r}{place}"
            raise InputError(table.path, cause, row=row)
        return value

    return read


class _LabelCollector:
    """What the rows of each bag say of its labels, which can be interpreted only once all have been seen."""

    def __init__(self, path: Path, columns: BagColumns) -> None:
        self._path = path
        self._columns = columns
        self._classes: dict[str, set[str]] = defaultdict(set)
        """By bag: the values in the label column, and ``?`` if a 0/1 column has a missing value."""
        self._flagged: dict[str, set[str]] = defaultdict(set)
        """By bag: the labels whose 0/1 columns have a 1."""

    def add(self, bag: str, row: int, cells: list[str]) -> None:
        """Note what one row says in the label column and the 0/1 columns."""
        if self._columns.label is not None:
            value = cells[self._columns.label]
            if FRACTIONAL.fullmatch(value):
                cause = f"the label {value} is no class; if it is a feature, rename its column"
                raise InputError(self._path, cause, row=row)
            self._classes[bag].update(filter(None, map(str.strip, re.split("[;|]", value))))
        for column, label in self._columns.flags.items():
            value = cells[column] or "0"
            if value.casefold() in _NOT_CHECKED:
                self._classes[bag].add("?")
            elif (binary := binary_class_labels([value])) is None:
                heading = self._columns.header[column]
                raise InputError(self._path, f"{heading} should be 0 or 1, not {value!r}", row=row)
            elif binary[value]:
                self._flagged[bag].add(label)

    def labels_of(self, bags: Iterable[str], warnings: list[str]) -> dict[str, tuple[str, ...]]:
        """Return the labels of each bag that was checked."""
        classes = self._classes
        unchecked = {
            bag
            for bag, values in classes.items()
            if any(value.casefold() in _NOT_CHECKED for value in values)
        }
        all_values = {value for bag, values in classes.items() if bag not in unchecked for value in values}
        meaning = binary_class_labels(all_values)
        if meaning is None:
            meaning = _named_class_labels(all_values)
        else:
            mixed = [bag for bag, values in classes.items() if len(set(map(meaning.get, values))) > 1]
            if mixed:
                warnings.append(
                    f"{counted(len(mixed), 'bag')} with both classes, and so positive: {first_few(mixed)}"
                )
            if all_values:  # Beside a 0 that means no, a blank means not known.
                unchecked |= {bag for bag, values in classes.items() if not values}
        if unchecked:
            warnings.append(
                f"{counted(len(unchecked), 'bag')} with no label, and so unchecked: "
                f"{first_few(sorted(unchecked))}"
            )
        labels = {}
        for bag in bags:
            if bag not in unchecked:
                from_classes = {label for value in classes[bag] for label in meaning[value]}
                labels[bag] = tuple(sorted(self._flagged[bag] | from_classes))
        return labels


def _named_class_labels(values: Iterable[str]) -> dict[str, tuple[str, ...]]:
    """Map each class to its label. Of those that differ only in case, the first in sorted order is used."""
    spelling: dict[str, str] = {}
    labels = {}
    for value in sorted(values):
        label = spelling.setdefault(value.casefold(), value)
        labels[value] = (re.sub(r"^(\d+)[.,]0*$", r"\1", label),)  # 2.0 is class 2.
    return labels


def _features_like_labels(bags: dict[str, np.ndarray], columns: BagColumns) -> list[str]:
    """Return the headings of the 0/1 features that vary between bags but never within one.

    A label that is taken for a feature gives perfect, meaningless rules.
    """
    instances = np.concatenate(list(bags.values()))
    if not columns.header or len(instances) <= len(bags):
        return []
    suspect = np.isin(instances, (0, 1)).all(axis=0) & (np.ptp(instances, axis=0) > 0)
    for bag in filter(len, bags.values()):
        suspect &= np.ptp(bag, axis=0) == 0
    return [columns.header[columns.features[feature]] for feature in np.flatnonzero(suspect).tolist()]
