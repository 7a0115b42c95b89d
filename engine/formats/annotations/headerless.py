"""Finding timed rows that have no header."""

import re
from collections.abc import Sequence
from pathlib import Path

from ..tables.headers import DEEPEST_HEADER
from ..tables.numbers import as_number
from ..tables.rows import count_filled
from ..tables.sheets import Sheet
from ..tables.table import ColumnPicks, Table
from .mark import BAND_LINE

MOST_COLUMNS = 5
"""Two times, a band and a label."""


def find_headerless_table(path: Path, sheets: Sequence[Sheet], picks: ColumnPicks) -> Table | None:
    """Return the table whose first row, below any titles, starts with two numbers, if there is one.

    A comma is the last separator to be tried, since it may be a decimal one.
    """
    for sheet in map(_as_audacity_splits, sorted(sheets, key=lambda sheet: sheet.separator == ",")):
        most_cells = 3 * MOST_COLUMNS if sheet.separator == "," else MOST_COLUMNS
        for index, (_, cells) in enumerate(sheet.head[:DEEPEST_HEADER]):
            filled = count_filled(cells)
            if starts_with_two_numbers(cells) and filled <= most_cells:
                return Table.without_header(path, sheet, index, picks)
            is_title = filled < 2 or (filled == 2 and cells[0].endswith(":"))
            if not is_title:
                if index == 0 and _first_row_is_faulty(sheet):
                    return Table.without_header(path, sheet, index, picks)
                break  # That is a header, or a row of something else.
    return None


def _as_audacity_splits(sheet: Sheet) -> Sheet:
    """Return a sheet with its quotation marks kept, as Audacity means them, unless they are a CSV writer's.

    R puts them round every label, and a spreadsheet round those with a comma or a quotation mark in them.
    """
    if sheet.literal is None:
        return sheet
    cells = [cell for _, row in sheet.literal.head for cell in row if cell and cell != BAND_LINE]
    words = [cell for cell in cells if as_number(cell) is None]
    quoted = [cell[1:-1] for cell in words if re.fullmatch(r'"([^"]|"")*"', cell)]
    are_needed = all('"' in text or "," in text for text in quoted)
    is_csv = len(quoted) == len(words) or (are_needed and len(quoted) == sum('"' in cell for cell in words))
    return sheet if is_csv else sheet.literal


def _first_row_is_faulty(sheet: Sheet) -> bool:
    """Return whether the first row is a timed one with a fault in it, so that the fault gets reported."""
    first, *rest = (cells for _, cells in sheet.head)
    numbers = sum(as_number(cell) is not None for cell in first[:2])
    if numbers != 1 or not rest:
        return False
    return all(starts_with_two_numbers(cells) or cells[0] == BAND_LINE for cells in rest)


def starts_with_two_numbers(cells: list[str]) -> bool:
    """Return whether a row could be a timed one."""
    return len(cells) > 1 and as_number(cells[0]) is not None and as_number(cells[1]) is not None
