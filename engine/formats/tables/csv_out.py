"""CSV that a spreadsheet opens with its accents intact and without running anything."""

import csv
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from ...runtime.atomic_files import printable, replacing

_FORMULAS = ("=", "+", "-", "@", "\t", "\r")
WriteRow = Callable[[Sequence[object]], object]


@contextmanager
def csv_rows(path: Path, header: Sequence[str]) -> Iterator[WriteRow]:
    """Yield a function that writes one row. The file appears only if the block succeeds."""
    with replacing(path) as temporary, temporary.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(header)
        yield lambda row: writer.writerow([_inert(cell) if isinstance(cell, str) else cell for cell in row])


def as_given(cell: str) -> str:
    """What a cell of text was before it was written."""
    return cell[1:] if cell.startswith("'") and cell.startswith(_FORMULAS, 1) else cell


def _inert(text: str) -> str:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first."""
    return printable(f"'{text}" if text.startswith(_FORMULAS) else text)
