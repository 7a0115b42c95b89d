"""How large a file may be. Each limit is far above real use, and is checked before the file is read."""

from pathlib import Path

from ..core.errors import InputError
from .phrases import counted

TABLE_BYTES = 1 << 30
"""The size of a text file, or of a workbook once unpacked."""
TABLE_ROWS = 5_000_000
SCAN_ROWS = 15_000_000
"""The rows of an imported scan. Its detections are kept as one value, which SQLite limits to 1 GB."""
TABLE_CELLS = 250_000_000
CELL_CHARACTERS = 1 << 24
"""The length of one cell, which may hold the whole contour of a Raven selection."""
MARKUP_BYTES = 1 << 27
"""The size of an XML or JSON file, which takes many times as much in memory."""
MODEL_BYTES = 1 << 29
"""The size of a model's arrays once unpacked."""


def check_size(path: Path, size: int, limit: int, what: str, verb: str = "takes") -> None:
    """Raise `InputError` if ``size`` bytes is over the limit for ``what``, such as "a table"."""
    if size > limit:
        stated, most = _mib(size), _mib(limit)
        if stated == most:
            stated = f"{counted(size - limit, 'byte')} more than {most}"
        raise InputError(path, f"{verb} {stated}, and the limit for {what} is {most}")


def check_table(path: Path, rows: int, cells: int) -> None:
    """Raise `InputError` if a table has too many rows or cells."""
    for count, limit, what in ((rows, TABLE_ROWS, "rows"), (cells, TABLE_CELLS, "cells")):
        if count > limit:
            raise InputError(path, f"has more than the limit of {limit:,} {what}; split it")


def _mib(size: int) -> str:
    return f"{size / 2**20:,.0f} MiB"
