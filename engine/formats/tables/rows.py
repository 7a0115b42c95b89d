"""A row of text cells, whichever kind of file it came from."""

import datetime
import re
import unicodedata

Row = tuple[int, list[str]]
"""A row's number as an editor shows it, and its trimmed cells."""

_INVISIBLE = re.compile("[\ufeff\u200b\u00ad\x1a]")


class TimeOfDay(str):
    """The text, as ``h:mm:ss``, of a cell that Excel holds as a time. Typing ``1:23`` gives ``01:23:00``."""

    number_format: str
    """How Excel shows it: ``h:mm`` after ``1:23`` was typed, ``h:mm:ss`` after ``0:01:23``, or the like."""

    @classmethod
    def of(cls, value: datetime.time | datetime.timedelta, number_format: str) -> "TimeOfDay":
        """Return the cell for a time, or for the duration that Excel makes of ``25:30``."""
        if isinstance(value, datetime.timedelta):
            hours, rest = divmod(value, datetime.timedelta(hours=1))
            cell = cls(f"{hours}:{str(rest).partition(':')[2]}")
        else:
            cell = cls(value)
        cell.number_format = number_format
        return cell


def trimmed(cells: list[str]) -> list[str]:
    """Return a row without the empty cells at its end. It must have a filled one."""
    last_filled = max(column for column, cell in enumerate(cells) if cell)
    return cells[: last_filled + 1]


def count_filled(cells: list[str]) -> int:
    """Return how many of a row's cells are not empty."""
    return sum(map(bool, cells))


def normalised(text: str) -> str:
    """Return text with its accents composed, no invisible characters, and no non-breaking spaces."""
    if text.isascii():
        return text.replace("\x1a", "")
    return unicodedata.normalize("NFC", _INVISIBLE.sub("", text)).replace("\xa0", " ")
