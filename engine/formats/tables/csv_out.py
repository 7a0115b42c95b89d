"""Writing CSV that a spreadsheet opens with its accents intact and without running anything."""

import csv
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path

from ...runtime.atomic_files import printable, replacing

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
EXCEL_ROWS = 1_048_576
"""The most rows that a spreadsheet shows, with the header. It leaves out the rest of a longer file."""
WriteRow = Callable[[Sequence[object]], object]
Warn = Callable[[str], object]


@contextmanager
def csv_rows(
    path: Path, header: Sequence[str], *, byte_order_mark: bool = True, warn: Warn = warnings.warn
) -> Iterator[WriteRow]:
    """Yield a function that writes one row. The file appears only if the block succeeds.

    Excel needs the byte-order mark to take the file as UTF-8. ``warn`` is told if it is too long for Excel.
    """
    rows = 1

    def write(row: Sequence[object]) -> None:
        nonlocal rows
        rows += 1
        writer.writerow([escape_formula(cell) if isinstance(cell, str) else cell for cell in row])

    encoding = "utf-8-sig" if byte_order_mark else "utf-8"
    with replacing(path) as temporary, temporary.open("w", encoding=encoding, newline="") as file:
        writer = csv.writer(file)
        writer.writerow(header)
        yield write
    warn_if_too_long(path, rows, warn)


def warn_if_too_long(path: Path, rows: int, warn: Warn) -> None:
    """Warn if a table of ``rows`` rows, counting its header, is more than a spreadsheet can show."""
    if rows > EXCEL_ROWS:
        warn(
            f"{path.name} has {rows:,} rows, and Excel shows only the first {EXCEL_ROWS:,}. The file is "
            "whole: read it in R or Python, or export one label at a time"
        )


def unescape_formula(cell: str) -> str:
    """Return a cell without the apostrophe that `csv_rows` puts before text that starts like a formula."""
    return cell[1:] if cell.startswith("'") and cell.startswith(_FORMULA_STARTS, 1) else cell


@lru_cache(4096)  # The same files and labels fill row after row.
def escape_formula(text: str) -> str:
    """Put an apostrophe before text that starts like a formula, so that a spreadsheet does not run it."""
    return printable(f"'{text}" if text.startswith(_FORMULA_STARTS) else text)
