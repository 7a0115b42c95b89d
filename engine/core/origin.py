"""When a recording was made, and by which recorder."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo, available_timezones

from .errors import SettingError
from .name_times import read_name

_OFFSET = re.compile(r"(?:UTC|GMT)?\s*(?:([+-])(\d{1,2})(?::?([0-5]\d))?)?", re.IGNORECASE)


@dataclass(frozen=True)
class Origin:
    """A recording's start time and recorder. Either is empty if it is not known."""

    start_time: str = ""
    """ISO 8601, with the recorder's own UTC offset if that is known."""
    recorder: str = ""

    def start(self, zone: tzinfo | None) -> datetime | None:
        """Return the start time in a time zone, or None if it is not known.

        A time with no offset is taken to be in ``zone``, and any other is converted to it.
        """
        if not self.start_time:
            return None
        start = datetime.fromisoformat(self.start_time)
        if zone is None:
            return start
        return start.astimezone(zone) if start.tzinfo else start.replace(tzinfo=zone)


def later(start: datetime, seconds: float) -> datetime:
    """Return what the clock shows ``seconds`` after ``start``, across any change to or from summer time."""
    step = timedelta(seconds=seconds)
    return (start.astimezone(UTC) + step).astimezone(start.tzinfo) if start.tzinfo else start + step


def origin_from_name(path: str) -> Origin:
    """Return the start time and recorder in a file name such as ``S4A03895_20190522_060000.wav``."""
    start, recorder, _ = read_name(path.rpartition("/")[2])
    return Origin(start.isoformat() if start else "", recorder)


def time_zone(name: str) -> tzinfo | None:
    """Return the time zone for a name such as ``Europe/Paris``, or an offset such as ``UTC+2``.

    An empty name gives None, and an unknown one raises `SettingError`.
    """
    if not (name := name.strip().replace("−", "-")):
        return None
    if (offset := _OFFSET.fullmatch(name)) and int(offset[2] or 0) <= 14:
        size = timedelta(hours=int(offset[2] or 0), minutes=int(offset[3] or 0))
        return timezone(-size if offset[1] == "-" else size)
    with suppress(KeyError, ValueError, OSError):
        return ZoneInfo(name)
    for known in available_timezones():
        if known.casefold() == name.casefold():
            return ZoneInfo(known)
    raise SettingError(f"there is no time zone {name!r}; give a name such as Europe/Paris, or UTC+2")
