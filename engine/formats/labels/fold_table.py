"""Tables that put each file in a numbered fold."""

from pathlib import Path

from ...core.errors import InputError
from ..tables.headers import read_table


def read_folds(path: Path, warnings: list[str] | None = None) -> list[tuple[int, str, int]]:
    """Return (row, file, fold) for each row of a table with the columns ``file`` and ``fold``.

    ``warnings`` is told of any rows that were skipped.
    """
    table = read_table(path)
    column = table.require(["fold", "folds"])
    folds = []
    for row, file, cells in table.records():
        fold = table.number(row, cells[column], "the fold")
        if not fold.is_integer() or abs(fold) > 1e9:
            raise InputError(path, f"the fold should be a whole number, not {cells[column]!r}", row=row)
        table.check_width(row, cells)
        folds.append((row, file, int(fold)))
    if warnings is not None:
        warnings += [f"{path}: {notice}" for notice in table.notices()]
    return folds
