"""Timed rows with no header: Audacity's labels and their like, boxes, and Sonic Visualiser's regions."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from ...core.errors import InputError
from ..tables.headers import DEEPEST_HEADER
from ..tables.numbers import as_number
from ..tables.rows import Row, count_filled
from ..tables.sheets import Sheet
from ..tables.table import ROLES, AmbiguousTable, ColumnPicks, Table
from .cells import checked_band
from .mark import BAND_LINE, MarkFile
from .rows import mark_rows, read_marks

NIPS4BPLUS = re.compile(r"annotation_(train|test)(\d+)", re.IGNORECASE)
"""The names of the NIPS4Bplus annotation files, whose second column holds durations."""
_MOST_COLUMNS = 5


def find_headerless_table(path: Path, sheets: Sequence[Sheet], picks: ColumnPicks) -> Table | None:
    """Return the table whose first row, below any titles, starts with two numbers, if there is one.

    A comma is the last separator to be tried, since it may be a decimal one.
    """
    for sheet in map(_as_audacity_splits, sorted(sheets, key=lambda sheet: sheet.separator == ",")):
        most_cells = 3 * _MOST_COLUMNS if sheet.separator == "," else _MOST_COLUMNS
        for index, (_, cells) in enumerate(sheet.head[:DEEPEST_HEADER]):
            filled = count_filled(cells)
            if _starts_with_two_numbers(cells) and filled <= most_cells:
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


def read_headerless_table(table: Table) -> MarkFile:
    """Read rows of two times and then a label, a label and a score, or a band and a label.

    The user's picks overrule those places. A band may also be on the next line, as Audacity has it.
    """
    found = MarkFile("audacity" if table.sheet.separator == "\t" else "table")
    timed = [cells for _, cells in table.body(_MOST_COLUMNS) if _starts_with_two_numbers(cells)]
    picked = {role: table.picked(role) for role in ROLES if role in table.picks}
    is_guessed = picked.keys() <= {"end", "duration"}
    usual = _usual_columns(table, timed, found) if is_guessed else {"start": 0, "end": 1, "label": 2}
    if picked.get("duration") is not None or picked.get("end") is not None:
        del usual["end"]
    elif is_guessed and "low" not in usual and _has_durations(table, timed, found):
        usual["duration"] = usual.pop("end")
    usual = {role: column for role, column in usual.items() if column not in picked.values()}
    found.columns = {role: column for role, column in (usual | picked).items() if column is not None}
    if "start" not in found.columns or not found.columns.keys() & {"end", "duration"}:
        raise AmbiguousTable(table.path, "needs columns for the start of each sound, and its end or duration")
    bands: dict[int, tuple[float | None, float | None]] = {}
    rows = _without_band_lines(table, bands, len(found.columns) if is_guessed else None)
    read_marks(table, found, mark_rows(table, found, rows))
    for index, mark in enumerate(found.marks):
        if band := bands.get(mark.row):
            found.marks[index] = mark._replace(low_hz=band[0], high_hz=band[1])
    return found


def _usual_columns(table: Table, timed: list[list[str]], found: MarkFile) -> dict[str, int]:
    """Return the roles that the rows' cells show their columns to have."""
    if all(_starts_with_two_numbers(cells[2:]) for cells in timed) and any(cells[4] for cells in timed):
        # Times with decimal commas, between commas, would look like four numbers too.
        if any(_number_or(cells[3], 0) <= max(_number_or(cells[2], 0), 99) for cells in timed):
            raise AmbiguousTable(table.path, "has no header row to say what its numbers mean")
        found.format = "table"
        found.warnings.append("it has no header, and was read as start, end, low Hz, high Hz and label")
        return {"start": 0, "end": 1, "low": 2, "high": 3, "label": 4}
    if all(as_number(cells[2]) is None and 0 <= _number_or(cells[3], -1) <= 1 for cells in timed):
        found.why = "its fourth column holds scores"
        return {"start": 0, "end": 1, "label": 2, "confidence": 3}
    return {"start": 0, "end": 1, "label": 2}


def _without_band_lines(
    table: Table, bands: dict[int, tuple[float | None, float | None]], width: int | None
) -> Iterator[Row]:
    """Yield the rows of marks, which may not be over ``width`` cells, and put their bands in ``bands``."""
    above = None
    for row, cells in table.body(max(_MOST_COLUMNS, *(len(cells) for _, cells in table.sheet.head))):
        if cells[0] != BAND_LINE:
            if width and any(cells[width:]):
                raise AmbiguousTable(
                    table.path, "has more than two times and a label, and no header", row=row
                )
            above = row
            yield row, cells
        elif above is None:
            raise InputError(table.path, "is a line of frequencies with no label before it", row=row)
        elif above in bands:
            raise InputError(table.path, "is a second line of frequencies for one label", row=row)
        else:
            low_hz, high_hz = (table.number(row, cell, "a frequency") for cell in cells[1:3])
            bands[above] = checked_band(table.path, row, low_hz, high_hz)


def _has_durations(table: Table, timed: list[list[str]], found: MarkFile) -> bool:
    """Return whether the second column holds durations rather than ends, and say so unless it is plain."""
    ending_before_start = sum(_number_or(cells[1], 0) < _number_or(cells[0], 0) for cells in timed)
    if NIPS4BPLUS.match(table.path.name) or 2 * ending_before_start > len(timed):
        found.format = "sonic-visualiser"
        found.warnings.append("it has no header, and its second column was taken for durations")
        return True
    if found.format == "table":
        found.warnings.append("it has no header, and its second column was taken for ends, not durations")
    return False


def _first_row_is_faulty(sheet: Sheet) -> bool:
    """Return whether the first row is a timed one with a fault in it, so that the fault gets reported."""
    first, *rest = (cells for _, cells in sheet.head)
    numbers = sum(as_number(cell) is not None for cell in first[:2])
    if numbers != 1 or not rest:
        return False
    return all(_starts_with_two_numbers(cells) or cells[0] == BAND_LINE for cells in rest)


def _starts_with_two_numbers(cells: list[str]) -> bool:
    return len(cells) > 1 and as_number(cells[0]) is not None and as_number(cells[1]) is not None


def _number_or(text: str, otherwise: float) -> float:
    value = as_number(text)
    return otherwise if value is None else value
