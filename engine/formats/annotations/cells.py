"""Reading times and frequencies in whatever unit their heading gives, and checking that they make sense."""

import re
from collections.abc import Callable
from pathlib import Path

from ...core.errors import InputError
from ..labels.label_rows import NOT_CHECKED
from ..tables.numbers import as_number
from ..tables.table import AmbiguousTable, Table, folded

_CLOCK = re.compile(r"(?:(\d{1,4}):)?(\d{1,4}):([0-5]\d(?:[.,]\d+)?)")
_SECONDS_PER_UNIT = {
    **dict.fromkeys(("", "s", "sec", "secs", "seconds", "mm:ss", "m:ss", "hh:mm:ss", "h:mm:ss"), 1.0),
    **dict.fromkeys(("ms", "msec", "milliseconds"), 1e-3),
    **dict.fromkeys(("min", "mins", "minutes"), 60.0),
}
_HERTZ_PER_UNIT = {"": 1.0, "hz": 1.0, "khz": 1e3}
_THOUSANDS_OR_DECIMAL = re.compile(r"[1-9]\d{0,2}([,.])\d{3}")
"""A number such as ``1,500``, which by itself could be meant either way."""
_LONGEST_S = 1e9
_HIGHEST_HZ = 1e7
CellReader = Callable[[int, list[str]], float | None]
"""A function from a row's number and cells to one column's value, or None if its cell is blank."""


def as_seconds(text: str) -> float | None:
    """Return the seconds in a cell that holds a number, ``m:ss`` or ``h:mm:ss``, or else None."""
    if ":" in text and (clock := _CLOCK.fullmatch(text)):
        hours, minutes, seconds = clock.groups()
        return 3600 * int(hours or 0) + 60 * int(minutes) + float(seconds.replace(",", "."))
    return as_number(text)


def unit_of(heading: str) -> str:
    """Return the unit that a heading gives in brackets or as its last word, in lower case, or else ``""``."""
    found = re.search(
        r"[(\[]([^()\[\]]*)[)\]]|(?:[\W_]|(?=k?hz))(ms|msec|min|khz|hz|samples|frames?)$", folded(heading)
    )
    return (found[1] or found[2] or "").strip() if found else ""


def time_reader(table: Table, column: int | None, what: str) -> CellReader:
    """Return a reader of one column's times, in seconds. Messages call its cells ``what``."""
    if column is None:
        return _read_nothing
    heading = table.heading(column)
    unit = unit_of(heading)
    if unit not in _SECONDS_PER_UNIT:
        raise InputError(table.path, f"times must be in seconds, but a column is called {heading!r}")
    return _number_reader(table, column, what, scale=_SECONDS_PER_UNIT[unit], parse=as_seconds)


def frequency_reader(table: Table, column: int | None, what: str) -> CellReader:
    """Return a reader of one column's frequencies, in Hz. Messages call its cells ``what``."""
    if column is None:
        return _read_nothing
    scale = _HERTZ_PER_UNIT.get(unit_of(table.heading(column)), 1.0)
    return _number_reader(table, column, what, scale=scale, parse=as_number)


def _read_nothing(row: int, cells: list[str]) -> None:
    """Stand in for the reader of a column that the table lacks."""


def _number_reader(
    table: Table, column: int, what: str, *, scale: float, parse: Callable[[str], float | None]
) -> CellReader:
    """Return a reader that takes ``1,500`` and ``1.500`` the way that the table's other numbers suggest."""
    numbers = [cell for _, cells in table.head for cell in cells if as_number(cell) is not None]
    decimal_marks = set(map(_decimal_mark, numbers))
    has_decimal_commas = "," in decimal_marks
    only_decimal_commas = has_decimal_commas and "." not in decimal_marks
    commas_mark_thousands = any("." in number for number in numbers) or table.sheet.separator == ","

    def read(row: int, cells: list[str]) -> float | None:
        text = cells[column]
        if "," in text and not has_decimal_commas and _THOUSANDS_OR_DECIMAL.fullmatch(text):
            if commas_mark_thousands:
                text = text.replace(",", "")
            elif table.sheet.separator != ";":  # Semicolons go with decimal commas.
                raise InputError(
                    table.path,
                    f"the comma in {text!r} could mark thousands or decimals; take it out",
                    row=row,
                )
        elif only_decimal_commas and "." in text and _THOUSANDS_OR_DECIMAL.fullmatch(text):
            text = text.replace(".", "")
        if (value := parse(text)) is not None:
            return value if scale == 1 else round(value * scale, 9)
        if text and text.casefold() not in NOT_CHECKED:
            raise InputError(table.path, f"{what} should be a number, not {cells[column]!r}", row=row)
        return None

    return read


def _decimal_mark(number: str) -> str:
    """Return the comma or point that is surely a number's decimal mark, or else ``""``.

    ``1.500`` leaves it in doubt, and ``1.500.000`` has none.
    """
    mark = max(",.", key=number.rfind)
    return mark if number.count(mark) == 1 and not _THOUSANDS_OR_DECIMAL.fullmatch(number) else ""


def checked_span(path: Path, row: int, start_s: float | None, end_s: float | None) -> tuple[float, float]:
    """Return a start and an end, refusing times that are missing, backwards or in no recording.

    A time of up to a second before 0 is moved to 0.
    """
    if start_s is None or end_s is None:
        raise InputError(path, f"has no {'start' if start_s is None else 'end'} time", row=row)
    if end_s < start_s:
        raise AmbiguousTable(path, f"it ends at {end_s:g} s, before it starts at {start_s:g} s", row=row)
    if not (start_s >= -1 and end_s <= _LONGEST_S):
        raise InputError(path, f"{start_s:g} to {end_s:g} s is no time within a recording", row=row)
    if start_s < 0:
        return 0.0, max(end_s, 0.0)
    return start_s, end_s


def checked_band(
    path: Path, row: int, low_hz: float | None, high_hz: float | None
) -> tuple[float | None, float | None]:
    """Return a low and a high edge, with None for one that is not set, refusing a band that is impossible.

    Programs write 0 or −1 for an edge that is not set. A band with only a high edge starts at 0.
    """
    low_hz = None if low_hz is None or low_hz < 0 else low_hz
    high_hz = None if high_hz is None or high_hz <= 0 else high_hz
    if high_hz is None:
        return low_hz or None, None
    if not (low_hz or 0) <= high_hz <= _HIGHEST_HZ:
        raise InputError(path, f"{low_hz or 0:g} to {high_hz:g} Hz is no band", row=row)
    return low_hz or 0.0, high_hz
