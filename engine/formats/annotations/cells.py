"""Reading times, frequencies and confidences in whatever unit their heading gives."""

import re
from collections.abc import Callable
from pathlib import Path

from ...core.errors import InputError
from ..labels.label_rows import NOT_CHECKED
from ..tables.table import AmbiguousTable, Table, as_number, folded

_CLOCK = re.compile(r"(?:(\d{1,4}):)?(\d{1,4}):([0-5]\d(?:[.,]\d+)?)")
_SECONDS = {
    **dict.fromkeys(("", "s", "sec", "secs", "seconds", "mm:ss", "m:ss", "hh:mm:ss", "h:mm:ss"), 1.0),
    **dict.fromkeys(("ms", "msec", "milliseconds"), 1e-3),
    **dict.fromkeys(("min", "mins", "minutes"), 60.0),
}
_HERTZ = {"": 1.0, "hz": 1.0, "khz": 1e3}
_THOUSANDS = re.compile(r"[1-9]\d{0,2}([,.])\d{3}")
_LONGEST_S, _HIGHEST_HZ = 1e9, 1e7
Reader = Callable[[int, list[str]], float | None]
"""From a row's number and cells to one value, or None if its cell is blank."""


def as_seconds(text: str) -> float | None:
    """A number, or minutes and seconds, or hours, minutes and seconds."""
    if ":" in text and (clock := _CLOCK.fullmatch(text)):
        return 3600 * int(clock[1] or 0) + 60 * int(clock[2]) + float(clock[3].replace(",", "."))
    return as_number(text)


def unit_of(heading: str) -> str:
    found = re.search(
        r"[(\[]([^()\[\]]*)[)\]]|(?:[\W_]|(?=k?hz))(ms|msec|min|khz|hz|samples|frames?)$", folded(heading)
    )
    return (found[1] or found[2] or "").strip() if found else ""


def time_reader(table: Table, column: int | None, what: str) -> Reader:
    unit = "" if column is None else unit_of(table.heading(column))
    if column is not None and unit not in _SECONDS:
        raise InputError(
            table.path, f"times must be in seconds, but a column is called {table.heading(column)!r}"
        )
    return _reader(table, column, what, _SECONDS[unit], as_seconds)


def frequency_reader(table: Table, column: int | None, what: str) -> Reader:
    unit = "" if column is None else unit_of(table.heading(column))
    return _reader(table, column, what, _HERTZ.get(unit, 1.0), as_number)


def _reader(
    table: Table, column: int | None, what: str, scale: float, parse: Callable[[str], float | None]
) -> Reader:
    if column is None:
        return lambda row, cells: None
    head = [cell for _, cells in table.head for cell in cells if as_number(cell) is not None]
    decimal_comma, decimal_point = (any(_decimal_mark(cell) == mark for cell in head) for mark in ",.")
    pointed = any("." in cell for cell in head)

    def read(row: int, cells: list[str]) -> float | None:
        text = cells[column]
        if "," in text and not decimal_comma and _THOUSANDS.fullmatch(text):
            if pointed or table.sheet.separator == ",":
                text = text.replace(",", "")
            elif table.sheet.separator != ";":
                raise InputError(
                    table.path,
                    f"the comma in {text!r} could mark thousands or decimals; take it out",
                    row=row,
                )
        elif decimal_comma and not decimal_point and "." in text and _THOUSANDS.fullmatch(text):
            text = text.replace(".", "")
        if (value := parse(text)) is not None:
            return value if scale == 1 else round(value * scale, 9)
        if text and text.casefold() not in NOT_CHECKED:
            raise InputError(table.path, f"{what} should be a number, not {cells[column]!r}", row=row)
        return None

    return read


def _decimal_mark(number: str) -> str:
    """Empty unless the number leaves no doubt, as ``1.500`` and ``1.500.000`` do."""
    mark = max(",.", key=number.rfind)
    return mark if number.count(mark) == 1 and not _THOUSANDS.fullmatch(number) else ""


def checked_span(path: Path, row: int, start_s: float | None, end_s: float | None) -> tuple[float, float]:
    if start_s is None or end_s is None:
        raise InputError(path, f"has no {'start' if start_s is None else 'end'} time", row=row)
    if end_s < start_s:
        raise AmbiguousTable(path, f"it ends at {end_s:g} s, before it starts at {start_s:g} s", row=row)
    if not (start_s >= -1 and end_s <= _LONGEST_S):
        raise InputError(path, f"{start_s:g} to {end_s:g} s is no time within a recording", row=row)
    return max(start_s, 0.0), max(end_s, 0.0)


def checked_band(
    path: Path, row: int, low_hz: float | None, high_hz: float | None
) -> tuple[float | None, float | None]:
    """Programs write 0 or −1 for an edge that is not set."""
    low_hz = None if low_hz is None or low_hz < 0 else low_hz
    high_hz = None if high_hz is None or high_hz <= 0 else high_hz
    if high_hz is None:
        return low_hz or None, None
    if not (low_hz or 0) <= high_hz <= _HIGHEST_HZ:
        raise InputError(path, f"{low_hz or 0:g} to {high_hz:g} Hz is no band", row=row)
    return low_hz or 0.0, high_hz
