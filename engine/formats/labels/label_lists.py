"""Label tables that name the species in their cells, one to a cell or as a list."""

import re
from collections.abc import Collection, Iterator

from ...core.errors import InputError
from ...runtime.phrases import first_few
from ..tables.table import AmbiguousTable, Table
from .label_matrix import read_flag
from .label_rows import LABEL_HEADINGS, NO_SPECIES, NOT_CHECKED, LabelRow, split_list

_NUMBERED_HEADING = re.compile(rf"({'|'.join(LABEL_HEADINGS)})\d+")
_NUMERIC = re.compile(r"[\d.,]+")
_PLACEHOLDERS = NO_SPECIES | NOT_CHECKED
_LabelCells = tuple[str, ...]
"""The cells of one row that hold labels, as they were written."""


def numbered_label_columns(table: Table) -> list[int]:
    """Return the columns such as ``species 2`` and ``species 3``, which continue a list."""
    return [column for column, key in enumerate(table.keys) if _NUMBERED_HEADING.fullmatch(key)]


def list_rows(table: Table, label_column: int, warnings: list[str]) -> Iterator[LabelRow]:
    """Yield each row's labels, from ``label_column`` and the columns that continue it.

    If there is a column called ``present``, a 0 in it makes the row's labels absent.
    """
    secondary_column = table.column(["secondarylabels"])
    presence_column = table.column(["present", "presence"])
    columns = [label_column]
    if secondary_column is not None and secondary_column != label_column:
        columns.append(secondary_column)
    columns += [column for column in numbered_label_columns(table) if column != label_column]
    used = (*columns, presence_column, table.file_column)
    if unused := [heading for column, heading in enumerate(table.header) if heading and column not in used]:
        warnings.append(
            f"labels were taken from {table.heading(label_column)!r}; not used as labels: {first_few(unused)}"
        )

    # What a comma means depends on the whole table, so no list is split until every row has been seen.
    records = []
    distinct: dict[_LabelCells, _LabelCells] = {}  # Rows that say the same share one tuple.
    for row, file, cells in table.records():
        label_cells = _label_cells(table, row, cells, columns)
        is_present = presence_column is None or read_flag(table, row, presence_column, cells)
        records.append((row, file, distinct.setdefault(label_cells, label_cells), is_present))
    labels_of = _split_lists(distinct, warnings)
    for row, file, label_cells, is_present in records:
        labels = labels_of[label_cells]
        if is_present or labels is None:
            yield LabelRow(row, file, labels)
        else:
            yield LabelRow(row, file, labels=(), absent=labels)


def _label_cells(table: Table, row: int, cells: list[str], columns: list[int]) -> _LabelCells:
    """Return a row's cells in the label columns, and those on its right that an unquoted list spilt into."""
    listed = [cells[column] for column in columns if column < len(cells)]
    if table.header:
        width = len(table.header)
        if len(cells) > width and (spilt := [cell for cell in cells[max(width, 2) :] if cell]):
            if columns[0] != width - 1:
                raise InputError(
                    table.path, "has more cells than the header; put quotes around lists", row=row
                )
            listed += spilt
    elif "label" not in table.picks:  # Everything after the file name is taken for labels.
        listed += filter(None, cells[2:])
        if any(map(_NUMERIC.fullmatch, listed)):
            raise AmbiguousTable(table.path, "has numbers but no header row to say what they mean", row=row)
    return tuple(listed)


def _split_lists(
    distinct: Collection[_LabelCells], warnings: list[str]
) -> dict[_LabelCells, tuple[str, ...] | None]:
    """Return the labels that each row's cells name, or None where they say that it was not checked."""
    commas = _commas_separate(distinct, warnings)
    placeholders: set[str] = set()
    labels_of: dict[_LabelCells, tuple[str, ...] | None] = {}
    for label_cells in distinct:
        names = [name for text in label_cells for name in split_list(text, commas=commas)]
        labels = tuple(name for name in names if name.casefold() not in _PLACEHOLDERS)
        placeholders.update(set(names) - set(labels))
        unchecked = not labels and any(name.casefold() in NOT_CHECKED for name in names)
        labels_of[label_cells] = None if unchecked else labels
    for name in sorted(placeholders):
        meaning = "no species" if name.casefold() in NO_SPECIES else "not checked"
        warnings.append(f"{name!r} was taken to mean {meaning}")
    return labels_of


def _commas_separate(distinct: Collection[_LabelCells], warnings: list[str]) -> bool:
    """Return whether commas separate labels, as they do unless some list has another separator."""
    unbracketed = [text for label_cells in distinct for text in label_cells if not text.startswith("[")]
    commas = not any(re.search(r"[;|\n]", text) for text in unbracketed)
    if example := next((text for text in unbracketed if "," in text), None):
        meaning = "to separate labels" if commas else "as part of a name"
        warnings.append(f"commas were taken {meaning}, as in {example!r}")
    return commas
