"""Label tables, which say what is in each recording: telling their layouts apart."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

from ...core.errors import InputError
from ..tables.headers import read_table
from ..tables.sheets import Sheet, read_sheets
from ..tables.table import ColumnPicks, Table, heading_key
from .kaleidoscope import is_kaleidoscope, manual_id_rows
from .label_lists import list_rows, numbered_label_columns
from .label_matrix import as_flag, matrix_rows
from .label_rows import LABEL_HEADINGS, LabelRow, LabelTable, commonest_spellings
from .mlsp_labels import find_mlsp_table, mlsp_rows


def read_labels(
    path: Path, picks: ColumnPicks | None = None, sheets: Sequence[Sheet] | None = None
) -> LabelTable:
    """Read a label table in any of the layouts of `LabelTable.format`.

    Raises `InputError` rather than guess at a layout that it does not know.
    """
    sheets = read_sheets(path) if sheets is None else sheets
    warnings: list[str] = []
    if not picks and (table := find_mlsp_table(path, sheets)):
        layout = "mlsp"
        columns = {}
        rows = list(mlsp_rows(table, warnings))
    else:
        table = read_table(path, picks, sheets)
        label_column = _label_column(table)
        columns = {"file": table.file_column}
        if label_column is not None:
            columns["label"] = label_column
        layout, rows = _layout_and_rows(table, label_column, warnings)
    if not rows:
        raise InputError(path, "has a header but no rows")
    _unify_spellings(rows, warnings)
    return LabelTable(rows, [f"{path}: {warning}" for warning in warnings], format=layout, columns=columns)


def is_label_heading(heading: str) -> bool:
    """Return whether a heading is that of a column of labels, such as ``Species`` or ``label 2``."""
    return heading_key(heading).rstrip("0123456789") in (*LABEL_HEADINGS, "secondarylabels")


def _label_column(table: Table) -> int | None:
    """Return the first column that names species in its cells, or None if the table must be a matrix."""
    if (column := table.role("label", LABEL_HEADINGS)) is not None:
        return column
    if not table.header:
        return 1 if table.file_column == 0 else 0
    if numbered := numbered_label_columns(table):
        # Headings such as "class 1" and "class 2" may also be the species of a matrix.
        values = (cells[column] for _, _, cells in table.records() for column in numbered)
        if any(as_flag(value) is None for value in values):
            return numbered[0]
    return None


def _layout_and_rows(
    table: Table, label_column: int | None, warnings: list[str]
) -> tuple[str, list[LabelRow]]:
    if label_column is None:
        return "matrix", list(matrix_rows(table, warnings))
    if is_kaleidoscope(table) and table.keys[label_column : label_column + 1] == ["manualid"]:
        return "kaleidoscope", list(manual_id_rows(table, warnings))
    layout = "birdclef" if "primarylabel" in table.keys else "list"
    return layout, list(list_rows(table, label_column, warnings))


def _unify_spellings(rows: list[LabelRow], warnings: list[str]) -> None:
    """Change the rows in place, so that each label is spelt one way and appears once in a row."""
    spelling = commonest_spellings((label for row in rows for label in row.labels or ()), warnings)

    @cache
    def respelt(labels: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(spelling.get(label, label) for label in labels))

    for index, (row, file, labels, absent) in enumerate(rows):
        rows[index] = LabelRow(row, file, None if labels is None else respelt(labels), respelt(absent))
