"""Reading times and frequencies in whatever unit their heading gives, and checking that they make sense."""

import re
from collections.abc import Callable, Mapping
from pathlib import Path

from ...core.errors import InputError
from ..labels.label_rows import NOT_CHECKED
from ..tables.numbers import as_number, is_ambiguous
from ..tables.table import AmbiguousTable, Table, folded
from .clock_times import CLOCK_UNITS, clock_scale, clock_seconds
from .columns import first_cells

_SECONDS_PER_UNIT = {
    **dict.fromkeys(("", "s", "sec", "secs", "seconds", *CLOCK_UNITS), 1.0),
    **dict.fromkeys(("ms", "msec", "milliseconds"), 1e-3),
    **dict.fromkeys(("min", "mins", "minutes"), 60.0),
}
_HERTZ_PER_UNIT = {"hz": 1.0, "khz": 1e3}
_WITH_UNIT = re.compile(r"([\d.,]+) ?([a-z]*)")
_LONGEST_S = 1e9
_HIGHEST_HZ = 1e7
CellReader = Callable[[int, list[str]], float | None]
"""A function from a row's number and cells to one column's value, or None if its cell is blank."""


def unit_of(heading: str) -> str:
    """Return the unit that a heading gives in brackets or as its last word, in lower case, or else ``""``.

    ``t_min`` is the least time, and gives none.
    """
    found = re.search(
        r"[(\[]([^()\[\]]*)[)\]]|(?:(?<!^t)[\W_]|(?=k?hz))(ms|msec|min|khz|hz|samples|frames?)\.?$",
        folded(heading),
    )
    return (found[1] or found[2] or "").strip() if found else ""


def edge_readers(table: Table, columns: Mapping[str, int], hertz_per_unit: float = 1) -> list[CellReader]:
    """Return readers of the start, end and duration in seconds, and of the low and high edges in Hz.

    ``hertz_per_unit`` is for frequencies whose heading gives no unit.
    """
    roles = ("start", "end", "duration")
    times = {role: columns[role] for role in roles if role in columns}
    units = {column: unit_of(table.heading(column)) for column in columns.values()}
    per_clock_second = clock_scale(table, {column: units[column] for column in times.values()})
    thousands = _end_shows_thousands(table, times)
    readers = [
        time_reader(table, times.get(role), f"the {role}", per_clock_second, thousands) for role in roles
    ]
    for role in ("low", "high"):
        if (column := columns.get(role)) is None:
            readers.append(_read_nothing)
        else:
            scale = _HERTZ_PER_UNIT.get(units[column], hertz_per_unit)
            readers.append(
                _reader(table, column, f"the {role} frequency", _HERTZ_PER_UNIT, scale, scale == 1)
            )
    return readers


def time_reader(
    table: Table, column: int | None, what: str, per_clock_second: float = 1, thousands: bool = False
) -> CellReader:
    """Return a reader of one column's times, in seconds. Messages call its cells ``what``."""
    if column is None:
        return _read_nothing
    heading = table.heading(column)
    if (scale := _SECONDS_PER_UNIT.get(unit_of(heading))) is None:
        raise InputError(table.path, f"times must be in seconds, but a column is called {heading!r}")
    return _reader(table, column, what, _SECONDS_PER_UNIT, scale, thousands or scale < 1, per_clock_second)


def _read_nothing(row: int, cells: list[str]) -> None:
    """Stand in for the reader of a column that the table lacks."""


def _reader(
    table: Table,
    column: int,
    what: str,
    units: Mapping[str, float],
    scale: float,
    thousands: bool,
    per_clock_second: float = 0,
) -> CellReader:
    """Return a reader of numbers that are multiplied by ``scale``, unless they name one of ``units``.

    ``thousands`` says how to take ``1,250`` if no other number shows it. Times may have colons.
    """
    number = table.number_reader(column, in_hertz=thousands)
    is_plain = scale == 1 and number(0, "1.250") == 1.25

    def read(row: int, cells: list[str]) -> float | None:
        text = cells[column]
        if is_plain and text.replace(".", "", 1).isdecimal() and len(text) < 30:  # Nearly all are.
            return float(text)
        if (value := number(row, text)) is not None:
            return value if scale == 1 else round(value * scale, 9)
        if not text or text.casefold() in NOT_CHECKED:
            return None
        if per_clock_second and (seconds := clock_seconds(text)) is not None:
            return round(seconds * per_clock_second, 9)
        stated = _WITH_UNIT.fullmatch(folded(text))
        if stated and stated[2] in ("", *units) and (value := number(row, stated[1])) is not None:
            return round(value * (units[stated[2]] if stated[2] else scale), 9)
        cause = f"{what} should be a number, not {text!r}"
        if per_clock_second and re.search(r"\d \d+:\d\d|\dT\d\d:|:\d\d ?[AP]M", text, re.IGNORECASE):
            cause += ", which is a time of day; Earmark needs the seconds from the start of each recording"
        raise InputError(table.path, cause, row=row)

    return read


def _end_shows_thousands(table: Table, times: Mapping[str, int]) -> bool:
    """Return whether a row runs from a whole number such as 900 to one such as ``1,250``."""
    if "start" not in times or "end" not in times:
        return False
    spans = zip(first_cells(table, times["start"]), first_cells(table, times["end"]), strict=True)
    return any(
        start.isdecimal() and is_ambiguous(end) and (as_number(start) or 0) > (as_number(end) or 0)
        for start, end in spans
    )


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
