"""Which column of a timed table holds what, going by its headings and the user's picks."""

from collections.abc import Sequence

from ..tables.asides import TOTAL
from ..tables.table import AmbiguousTable, Table
from .headings import OFFSET_HEADINGS, ROLE_HEADINGS


def role_columns(table: Table, **own_headings: Sequence[str]) -> dict[str, int]:
    """Return the column of each role that a table has. Of ``end`` and ``duration`` it holds at most one.

    ``own_headings`` are a program's, by role, and take the place of the usual ones. Only they give a label.
    """
    columns = {
        role: table.role(role, keys, repeats=role in ("file", "note"))
        for role, keys in (ROLE_HEADINGS | own_headings).items()
    }
    # Some tables call the start an offset, and others the end.
    if columns["start"] is None and "start" not in own_headings:
        columns["start"] = table.role("start", (*OFFSET_HEADINGS, "time"))
    elif columns["end"] is None and columns["duration"] is None and not own_headings:
        columns["end"] = table.role("end", OFFSET_HEADINGS)
    if columns["end"] is not None:
        columns["end" if table.picks.get("duration") and not table.picks.get("end") else "duration"] = None
    return {role: column for role, column in columns.items() if column is not None}


def timed_columns(table: Table, **own_headings: Sequence[str]) -> dict[str, int]:
    """Return the `role_columns` of a table that must give a start, and an end or a duration."""
    columns = role_columns(table, **own_headings)
    if "end" not in columns and "duration" not in columns:
        raise AmbiguousTable(table.path, "needs a column for the end or the duration of each sound")
    if "start" not in columns:
        raise AmbiguousTable(table.path, "needs a column for the start of each sound")
    return columns


def first_cells(table: Table, column: int) -> list[str]:
    """Return one column's cells in a table's first rows, less those that look like comments or totals."""
    return [
        cells[column] if column < len(cells) else ""
        for _, cells in table.head
        if not (cells[0].startswith("#") or TOTAL.fullmatch(cells[0]) or cells == table.header)
    ]


def first_cells_under(table: Table, key: str) -> list[str]:
    """Return the `first_cells` of the first column with a heading key, or none if there is no such column."""
    column = table.column([key], repeats=True)
    return [] if column is None else first_cells(table, column)
