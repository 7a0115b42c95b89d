"""Finding a file's table of timed rows, and telling it from a table that says when recordings were made."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path

from ...core.errors import InputError
from ..tables.headers import find_file_table, find_table, has_any, widest_table
from ..tables.numbers import as_number
from ..tables.rows import TimeOfDay
from ..tables.sheets import Sheet
from ..tables.table import FILE_HEADINGS, ColumnPicks, Table
from .cells import unit_of
from .clock_times import CLOCK_UNITS, clock_seconds
from .headerless import find_headerless_table
from .headings import OFFSET_HEADINGS, ROLE_HEADINGS

_TIME_OF_DAY = re.compile(r"(0[1-9]|1\d|2[0-3]):\d\d(:\d\d)?")


def find_timed_table(
    path: Path,
    sheets: Sequence[Sheet],
    picks: ColumnPicks,
    *,
    insist: bool,
    is_known: Callable[[list[str]], bool] = lambda keys: False,
) -> Table | None:
    """Return the table that has the times of sounds, or None. Only its first rows are read.

    It is found by its headings, by those that ``is_known`` accepts, by the user's picks, or by starting with
    two numbers. Unless told to ``insist``, one that says when each file began and how long it is does not do.
    """
    if picks.get("start") == "":  # The user has said that no column holds a start.
        return None
    table = find_table(path, sheets, lambda keys: is_known(keys) or _has_times(keys, insist=insist), picks)
    if table:
        return table if insist or picks.get("start") or not _lists_recordings(table) else None
    table = None if picks.get("file") else find_headerless_table(path, sheets, picks)
    if table is None and picks.get("start"):
        return find_file_table(path, sheets, picks) or widest_table(path, sheets, picks)
    return table


def _has_times(keys: list[str], *, insist: bool) -> bool:
    """Return whether a row's heading keys give both a start and an end or a duration."""
    roles = {role for role, headings in ROLE_HEADINGS.items() if has_any(keys, headings)}
    has_end, has_offset = "end" in roles or "duration" in roles, has_any(keys, OFFSET_HEADINGS)
    if "infile" in keys:  # Kaleidoscope's tables of whole files have these columns too.
        return has_end and insist
    if "start" in roles:
        return has_end or has_offset
    return has_end and (has_offset or ("time" in keys and "file" not in roles))


def _lists_recordings(table: Table) -> bool:
    """Return whether the starts are the times of day at which files began. A table in doubt is refused."""
    file, start, end, duration = (
        table.column(keys, repeats=True)
        for keys in (FILE_HEADINGS, *(ROLE_HEADINGS[role] for role in ("start", "end", "duration")))
    )
    if file is None or start is None or unit_of(table.heading(start)) in CLOCK_UNITS:
        return False
    rows = [cells + [""] * len(table.header) for _, cells in table.head if ":" in "".join(cells[start:][:1])]
    starts = [cells[start] for cells in rows]
    if starts and all(clock_seconds(text) is None for text in starts):  # They have dates, or say AM.
        return True
    if not starts or not all(map(_TIME_OF_DAY.fullmatch, starts)):
        return False
    is_excels = all(isinstance(text, TimeOfDay) and text.endswith(":00") for text in starts)
    has_seconds = not is_excels and all(text.count(":") == 2 for text in starts)
    if end is None:
        is_in_minutes = duration is not None and unit_of(table.heading(duration)).startswith("min")
        are_long = is_in_minutes or all((as_number(cells[duration or 0]) or 0) >= 60 for cells in rows)
        are_times_of_day = has_seconds or are_long
    else:  # A sound is over within a minute, and a survey's count takes five.
        shortest_s = min((_of_day(cells[end]) - _of_day(cells[start])) % 86_400 for cells in rows)
        are_times_of_day = shortest_s >= 60 if has_seconds else shortest_s >= 300 and "date" in table.keys
    if are_times_of_day or all(cells[start].replace(":", "") in cells[file] for cells in rows):
        return True
    if is_excels:
        return False  # Reading them brings the message about Excel.
    raise InputError(
        table.path,
        f"{starts[0]!r} could be a time within the recording, or the time of day at which it began. Import "
        "the table as annotations if it is the first (--as annotations), and as labels if not (--as labels)",
    )


def _of_day(text: str) -> float:
    """Return the seconds since midnight of ``hh:mm`` or ``hh:mm:ss``."""
    return clock_seconds(text if text.count(":") == 2 else f"{text}:00") or 0
