"""The start time and the recorder in a file's name, as recorders and people write them."""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta, timezone
from typing import NamedTuple

from .name_forms import composed

UNSET_YEARS = (1969, 1970)
"""A clock that was never set starts in 1970, or on the day before in a time zone west of Greenwich."""

_YEAR = r"(?P<year>(?:19|20)\d\d)"
_COLON = ":\uf022\ua789"  # And what takes its place on Windows.
_GAP = r"(?P<gap>[-_ ]?T|[-_$ .]|__|, | - | at |-birdnet-(?:RTSP_\d+-)?|)"
_TIME = (
    rf"(?P<hour>\d\d)(?P<tick>[-_.h{_COLON}]?)(?P<minute>\d\d)(?:(?P=tick)|m)(?P<second>\d\d)"
    r"(?P<fraction>\.\d{2,9}(?![^\W_Z])|(?:\.\d|_\d{3}|\d{3}|\d{6})(?=_?Z|[+-]\d{4}))?(?!\d)s?"
)
# Four bare digits are as often a counter, so a time with no seconds needs a T or a mark within it.
_SHORT_TIME = rf"(?P<hour>(?<=T)\d\d|\d\d(?=\D))[-.h{_COLON}]?(?P<minute>\d\d)(?![-_.{_COLON}]?\d\d?\b|\d)"
_YEAR_FIRST = rf"(?<!\d){_YEAR}(?P<dash>[-_.]?)(?P<month>\d\d)(?P=dash)(?P<day>\d\d)"
_YEAR_LAST = rf"(?<!\d)(?P<day>\d\d)(?P<dash>[-_.]?)(?P<month>\d\d)(?P=dash){_YEAR}"
_STAMPS = [
    re.compile(date + _GAP + time)
    for date, time in ((_YEAR_FIRST, _TIME), (_YEAR_LAST, _TIME), (_YEAR_FIRST, _SHORT_TIME))
]
_SOUNDTRAP = re.compile(r"(\d{3,10})\.(\d{12})(?!\d)")
_HEXADECIMAL = re.compile(r"([0-9A-Fa-f]{8})(\.\w+)")
_AUDIOMOTH_YEARS = range(2016, 2038)
_UNCLEAR_STAMPS = {
    re.compile(r"(?<!\d)\d\d[0-3]\d[0-3]\d[-_T](?:[01]\d|2[0-3])[0-5]\d[0-5]\d(?!\d)"): (
        "could have the year first or last"
    ),
    re.compile(r"(?<!\d)20\d\d-?[01]\d-?[0-3]\d[-_ ](?:[01]\d|2[0-3])[0-5]\d(?![\d_-]*\d)"): (
        "could end in a time or a number"
    ),
}

_HALF_DAY = re.compile(r"[ \u202f]?([ap])m(?![^\W_])", re.IGNORECASE)
_OFFSET_MINUTES = rf"(?:[{_COLON}]|[-_.](?=30|45|00\b))?(?P<minutes>00|30|45)"
_HOURS = r"(?P<sign>[+-])(?P<hours>0\d|1[0-4])"
_ZONES = [
    re.compile(pattern)
    for pattern in (
        r"Z(?![a-z])|[-_ ]Z(?![^\W_])",
        rf"[-_ ]?\(?(?:UTC|GMT|utc)(?:(?P<sign>[+-])(?P<hours>1[0-4]|0?\d)(?:{_OFFSET_MINUTES})?)?(?![^\W_])",
        rf"[_ ]?\(?{_HOURS}{_OFFSET_MINUTES}(?!\d)",
        # A latitude or a level in decibels begins in the same way.
        rf"[_ ]?\(?{_HOURS}(?![^\W_]|[.,+-]\d)",
        r"(?P<sign>\+)(?P<hours>\d)(?![^\W_]|[.,+-]\d)",
    )
]
_CURE = "name it like Marsh_20240501_060000.wav"


class NameReading(NamedTuple):
    """What a file's name says of its origin."""

    start: datetime | None = None
    recorder: str = ""
    doubt: str = ""
    """Why a part of the name that looks like a time was not believed, in words that follow the name."""


def read_name(name: str) -> NameReading:
    """Return the start time and recorder in a name. One that can be read two ways gives a doubt instead."""
    name = composed(name)
    for stamp in _STAMPS:
        for found in stamp.finditer(name):
            if reading := _stamp_reading(found):
                return reading
    if found := _SOUNDTRAP.match(name):
        with suppress(ValueError):
            return NameReading(datetime.strptime(f"20{found[2]}", "%Y%m%d%H%M%S"), found[1])
    if found := _HEXADECIMAL.fullmatch(name):
        return _audiomoth_reading(*found.groups())
    for stamp, why in _UNCLEAR_STAMPS.items():
        if found := stamp.search(name):
            return NameReading(doubt=_not_read(found[0], why))
    return NameReading()


def _stamp_reading(found: re.Match[str]) -> NameReading | None:
    """Read a date and a time, with the zone after them and the recorder before. None means no such moment."""
    name, parts, end = found.string, found.groupdict(""), found.end()
    year, month, day, hour, minute = (int(parts[key]) for key in ("year", "month", "day", "hour", "minute"))
    if half := _HALF_DAY.match(name, end):
        hour, end = hour % 12 + 12 * (hour > 12 or half[1] in "Pp"), half.end()
    microsecond = int(parts.get("fraction", "").lstrip("._").ljust(6, "0")[:6])
    time = (hour, minute, int(parts.get("second", 0)), microsecond)
    orders = {(month, day), (day, month)} if found.start("day") < found.start("year") else {(month, day)}
    starts = []
    for order in orders:
        with suppress(ValueError):
            starts.append(datetime(year, *order, *time))
    if not starts:
        return None
    recorder = "" if "birdnet" in parts["gap"] else _recorder(name[: found.start()], name[end:])
    if year in UNSET_YEARS:
        return NameReading(None, recorder, f"its name gives the year {year}, so its clock was not set")
    if len(starts) > 1:
        return NameReading(None, recorder, _not_read(found[0], "could have the day or the month first"))
    zone, doubt = _zone(name[end:], is_hyphenated=parts["gap"] == "-")
    return NameReading(starts[0].replace(tzinfo=zone), recorder, doubt)


def _zone(rest: str, *, is_hyphenated: bool) -> tuple[timezone | None, str]:
    """Return the UTC offset that the rest of a name starts with, or a doubt about it."""
    found = next(filter(None, (zone.match(rest) for zone in _ZONES)), None)
    if not found or found[0] in ("-00", "-13", "-14"):  # No place has these, so they number the file's parts.
        return None, ""
    if is_hyphenated and re.fullmatch(r"(-\d\d)+", found[0]):
        return None, (
            f"the {found[0]} in its name could be a UTC offset or a number, and was not read; "
            "write an offset with four digits, as in -0400"
        )
    parts = found.groupdict("")
    size = timedelta(hours=int(parts.get("hours") or 0), minutes=int(parts.get("minutes") or 0))
    return timezone(-size if parts.get("sign") == "-" else size), ""


def _recorder(before: str, after: str) -> str:
    """Return the recorder's name, given what stands on either side of the time."""
    if re.search(r"E\d{8}", after):  # Frontier Labs' recorders put S before the start and E before the end.
        before = before.removesuffix("S")
    # Song Meters put the channels between their name and the date.
    return re.sub(r"_+[01](\+1)?_+$", "", before).strip("_- .")


def _audiomoth_reading(digits: str, suffix: str) -> NameReading:
    """Read the name that an early AudioMoth gave: the seconds since 1970, in hexadecimal capitals."""
    start = datetime.fromtimestamp(0, UTC) + timedelta(seconds=int(digits, 16))
    if start.year not in _AUDIOMOTH_YEARS:
        return NameReading()
    if digits.isupper():
        return NameReading(start)
    # Catalogues number their files with eight digits too, but do not write the suffix as an AudioMoth does.
    doubt = _not_read(digits, "could be an AudioMoth's time or a number") if suffix == ".WAV" else ""
    return NameReading(doubt=doubt)


def _not_read(text: str, why: str) -> str:
    return f"the {text} in its name {why}, so it has no start time; {_CURE}"
