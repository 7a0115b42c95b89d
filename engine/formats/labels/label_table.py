"""Label tables, which say what is in each recording: telling their layouts apart."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

from ...core.errors import InputError
from ..tables.headers import read_table
from ..tables.sheets import Sheet, read_sheets
from ..tables.table import ColumnPicks, Table
from .kaleidoscope import is_kaleidoscope, manual_id_rows
from .label_column import find_label_column
from .label_lists import list_rows
from .label_matrix import matrix_rows
from .label_rows import LabelRow, LabelTable, commonest_spellings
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
        if table.header and not table.files_are_headed:
            warnings.append(f"files were taken from {table.heading(table.file_column)!r}")
        label_column = find_label_column(table)
        columns = {"file": table.file_column}
        if label_column is not None:
            columns["label"] = label_column
        layout, rows = _layout_and_rows(table, label_column, warnings)
        if (scores := table.column(["confidence", "score", "probability"], repeats=True)) is not None:
            warnings.append(
                f"although it has a column {table.heading(scores)!r}, its labels are taken for a person's, "
                "and make their recordings count as checked; a detector's results need their times"
            )
    if not rows:
        raise InputError(path, "has a header but no rows")
    warnings += table.notices()
    _unify_spellings(rows, warnings)
    return LabelTable(rows, [f"{path}: {warning}" for warning in warnings], format=layout, columns=columns)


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
