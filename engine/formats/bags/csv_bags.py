"""Tables with a row for each instance: with a header, bare, or in the UCI MUSK layout."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ...core.errors import InputError
from ...runtime.phrases import counted, some
from ..tables.sheets import Row, readings
from ..tables.table import DEEPEST_HEADER, TOTAL, heading_key
from .bag_rows import BagFile, class_labels, read_instance

_BAG = ("bag", "bagid", "bagname", "moleculename", "molecule", "file", "filename", "recording", "image")
_LABEL = (
    *("labels", "label", "baglabel", "baglabels", "class", "classes", "bagclass"),
    *("species", "target", "y"),
)
_IGNORED = (
    *("", "unnamed0", "id", "index", "fold"),
    *("instance", "instanceid", "instancelabel", "conformationname"),
)
_MEASURED = re.compile(r"-?\d*[.,]\d*[1-9]\d*(e.*)?", re.IGNORECASE)
_FLAG_COLUMN = re.compile(r"label[\s_:]+(.+)", re.IGNORECASE)
_NOT_CHECKED = ("?", "na", "n/a", "nan")


@dataclass(frozen=True)
class _Columns:
    bag: int
    label: int | None
    features: Sequence[int]
    width: int
    header: Sequence[str] = ()

    @property
    def flags(self) -> dict[int, str]:
        found = ((at, _FLAG_COLUMN.fullmatch(heading)) for at, heading in enumerate(self.header))
        return {at: its[1] for at, its in found if its}


def read_csv_bags(path: Path) -> BagFile:
    rows = _rows(path)
    for at, (row, cells) in enumerate(rows[:DEEPEST_HEADER]):
        if _is_header(cells):
            columns, notes = _headed(path, row, cells)
            rows = [its for its in rows[at + 1 :] if its[1] != cells]
            break
    else:
        columns, notes = _bare(path, rows)
    instances: dict[str, list[list[float]]] = defaultdict(list)
    classes: dict[str, set[str]] = defaultdict(set)
    flagged: dict[str, set[str]] = defaultdict(set)
    flags = columns.flags
    for row, cells in rows:
        if TOTAL.fullmatch(next(filter(None, cells))):
            notes.append(f"row {row} was taken for a total, and left out")
            continue
        if any(cells[columns.width :]) or len(cells) < columns.width:
            raise InputError(
                path, f"has {counted(len(cells), 'cell')}, but {columns.width} were expected", row=row
            )
        values = [cells[at] for at in columns.features]
        if not (name := cells[columns.bag]):
            raise InputError(path, "names no bag", row=row)
        instances[name] += [read_instance(path, row, values, len(values))] if any(values) else []
        if columns.label is not None:
            if _MEASURED.fullmatch(value := cells[columns.label]):
                raise InputError(
                    path, f"the label {value} is no class; if it is a feature, rename its column", row=row
                )
            classes[name].update(filter(None, map(str.strip, re.split("[;|]", value))))
        for at, label in flags.items():
            if cells[at].casefold() in _NOT_CHECKED:
                classes[name].add("?")
            elif (said := class_labels([cells[at] or "0"])) is None:
                raise InputError(path, f"{columns.header[at]} should be 0 or 1, not {cells[at]!r}", row=row)
            else:
                flagged[name].update([label] * any(said.values()))
    if not any(instances.values()):
        raise InputError(path, "has no instances")
    bags = {
        name: np.array(its, np.float32).reshape(-1, len(columns.features)) for name, its in instances.items()
    }
    labels = _labels(bags if flags or columns.label is not None else (), classes, flagged, notes)
    if empty := [name for name, bag in bags.items() if not len(bag)]:
        notes.append(f"{counted(len(empty), 'bag')} with no instances: {some(empty)}")
    notes += _suspects(bags, columns)
    return BagFile(bags, labels, [f"{path}: {note}" for note in notes])


def _rows(path: Path) -> list[Row]:
    """Under the separator that leaves no other in the cells, and the most cells that are numbers."""
    attempts = list(readings(path))
    found = [[its for its in rows if not _is_remark(its[1])] for rows in attempts if isinstance(rows, list)]
    found = [rows for rows in found if any(sum(map(bool, cells)) > 1 for _, cells in rows[-DEEPEST_HEADER:])]
    if not found:
        raise next((error for error in attempts if isinstance(error, InputError)), None) or InputError(
            path,
            "is not a folder, nor a file of feature bags: ARFF, .mat, or a table of instances",
        )

    def fitness(rows: list[Row]) -> tuple[bool, int]:
        cells = [cell for _, its in rows[-DEEPEST_HEADER:] for cell in its]
        unsplit = any(
            cell.count("\t") or cell.count(",") > 2 or re.search(r"\d;-?\d", cell) for cell in cells
        )
        return not unsplit, sum(map(_is_number, cells))

    return max(found, key=fitness)


def _headed(path: Path, row: int, header: list[str]) -> tuple[_Columns, list[str]]:
    header = header[: max(at for at, cell in enumerate(header) if cell) + 1]
    keys = [heading_key(cell) for cell in header]
    names = [key for key in _LABEL if key != "y" or "x" not in keys]
    bag, label = (next((key for key in wanted if key in keys), None) for wanted in (_BAG, names))
    assert bag is not None
    if repeated := [key for key in (bag, label) if key and keys.count(key) > 1]:
        raise InputError(path, f"has more than one column called {repeated[0]!r}", row=row)
    spare = [
        at for at, key in enumerate(keys) if key in (*_IGNORED, *_BAG, *names) and key not in (bag, label)
    ]
    features = [
        at
        for at, key in enumerate(keys)
        if at not in spare and key not in (bag, label) and not _FLAG_COLUMN.fullmatch(header[at])
    ]
    if not features:
        raise InputError(path, "has no column of features; a table of labels goes with --labels", row=row)
    unused = some([header[at] or f"number {at + 1}" for at in spare])
    notes = [f"these columns are not used as features: {unused}"] * bool(spare)
    return _Columns(
        keys.index(bag), keys.index(label) if label else None, features, len(header), header
    ), notes


def _bare(path: Path, rows: list[Row]) -> tuple[_Columns, list[str]]:
    """The bag's column is the one that settles the label's. Anything less clear needs a header."""
    first = rows[0][1]
    width = max(at for at, cell in enumerate(first) if cell) + 1
    whole = [cells for _, cells in rows if len(cells) >= width]

    def settles(bag: int, label: int) -> bool:
        names, pairs = {cells[bag] for cells in whole}, {(cells[bag], cells[label]) for cells in whole}
        measured = any(name.startswith("-") or _MEASURED.fullmatch(name) for name in names)
        return len(whole) > len(pairs) == len(names) > len({its for _, its in pairs}) and not measured

    last = width - 1
    musk = width > 3 and not _is_number(first[1]) and len({cells[1] for cells in whole}) == len(whole)
    if musk and class_labels(cells[last] for cells in whole) is not None:
        return _Columns(0, last, range(2, last), width), []
    layouts = {
        "label, bag, features": _Columns(1, 0, range(2, width), width),
        "bag, label, features": _Columns(0, 1, range(2, width), width),
        "bag, features, label": _Columns(0, last, range(1, last), width),
    }
    fitting = [name for name, its in layouts.items() if width > 2 and settles(its.bag, its.label or 0)]
    if len(fitting) != 1:
        raise InputError(
            path, "needs a header row that calls one column 'bag', and one 'label' if it has any"
        )
    return layouts[fitting[0]], [f"has no header, and was read as {fitting[0]}"]


def _labels(
    names: Iterable[str], classes: dict[str, set[str]], flagged: dict[str, set[str]], notes: list[str]
) -> dict[str, tuple[str, ...]]:
    unchecked = {name for name, own in classes.items() if any(its.casefold() in _NOT_CHECKED for its in own)}
    values = sorted({value for name, own in classes.items() if name not in unchecked for value in own})
    spelling = {value.casefold(): value for value in reversed(values)}
    meaning = class_labels(values)
    if meaning is None:
        meaning = {value: (re.sub(r"^(\d+)[.,]0*$", r"\1", spelling[value.casefold()]),) for value in values}
    elif mixed := [name for name, own in classes.items() if len({meaning.get(value) for value in own}) > 1]:
        notes.append(f"{counted(len(mixed), 'bag')} with both classes, and so positive: {some(mixed)}")
    if meaning and class_labels(values) is not None:  # Beside a 0 that means no, a blank means not known.
        unchecked |= {name for name, own in classes.items() if not own}
    if unchecked:
        notes.append(
            f"{counted(len(unchecked), 'bag')} with no label, and so unchecked: {some(sorted(unchecked))}"
        )
    return {
        name: tuple(sorted({*flagged[name], *(label for value in classes[name] for label in meaning[value])}))
        for name in names
        if name not in unchecked
    }


def _suspects(bags: dict[str, np.ndarray], columns: _Columns) -> list[str]:
    """A label that is taken for a feature gives perfect, meaningless rules."""
    instances = np.concatenate(list(bags.values()))
    suspect = np.isin(instances, (0, 1)).all(axis=0) & (np.ptp(instances, axis=0) > 0)
    for bag in filter(len, bags.values()):
        suspect &= np.ptp(bag, axis=0) == 0
    if not (columns.header and suspect.any() and len(instances) > len(bags)):
        return []
    names = [columns.header[columns.features[at]] for at in np.flatnonzero(suspect).tolist()]
    return [f"these features look like labels: {some(names)}; if so, head them like label_{names[0]}"]


def _is_header(cells: list[str]) -> bool:
    """Its features may be numbered, but a row of data whose class is called "bag" must not pass for it."""
    numbers = [cell for cell in cells if _is_number(cell)]
    numbered = all(map(str.isdecimal, numbers)) and len(set(numbers)) == len(numbers)
    return numbered and sum(map(bool, cells)) > 1 and any(heading_key(cell) in _BAG for cell in cells)


def _is_remark(cells: list[str]) -> bool:
    marked = cells[0].casefold().startswith(("#", "sep="))
    return marked and not _is_header(cells) and not any(map(_is_number, cells))


def _is_number(text: str) -> bool:
    return bool(re.fullmatch(r"[-+]?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?", text, re.IGNORECASE))
