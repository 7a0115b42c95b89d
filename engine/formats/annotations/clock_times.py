"""Times with colons, which may be minutes and seconds into a recording, or the time of day."""

import re
from collections.abc import Mapping

from ...core.errors import InputError
from ..tables.rows import TimeOfDay
from ..tables.table import Table
from .columns import first_cells

# BirdNET-Go counts a file's time from the first day of the year 1.
_CLOCK = re.compile(r"(?:0001-01-01 )?(?:(\d{1,4}):)?(\d{1,4}):([0-5]\d(?:[.,]\d+)?)")
_MINUTES_FIRST = ("mm:ss", "m:ss", "min:sec", "min:s")
CLOCK_UNITS = (*_MINUTES_FIRST, "hh:mm:ss", "h:mm:ss")
"""What a heading may say, in brackets, of times with colons."""


def clock_seconds(text: str) -> float | None:
    """Return the seconds in a cell that holds ``m:ss`` or ``h:mm:ss``, or else None."""
    if (clock := _CLOCK.fullmatch(text)) is None:
        return None
    hours, minutes, seconds = clock.groups()
    return 3600 * int(hours or 0) + 60 * int(minutes) + float(seconds.replace(",", "."))


def clock_scale(table: Table, units: Mapping[int, str]) -> float:
    """Return the factor for the times with colons in some columns, given the unit in each one's heading.

    Excel takes a typed ``1:23`` for 23 minutes past one. Times that all fall on whole minutes may have been
    typed so, and are refused unless a heading says which they are.
    """
    clocks = [cell for column in units for cell in first_cells(table, column) if isinstance(cell, TimeOfDay)]
    example = next(filter(clock_seconds, clocks), None)
    if example is None or not all(cell.endswith(":00") for cell in clocks):
        return 1
    if any(unit in CLOCK_UNITS for unit in units.values()):
        return 1 / 60 if any(unit in _MINUTES_FIRST for unit in units.values()) else 1
    raise InputError(
        table.path,
        f"Excel has made {example[:-3].removeprefix('0')} a time of day, {example}. If it means minutes and "
        f"seconds, put (mm:ss) after the heading {table.heading(next(iter(units)))!r}, or type the times in "
        "seconds. If it means hours and minutes into the recording, put (h:mm:ss). If it is when the "
        "recording was made, import the table as labels (--as labels)",
    )
