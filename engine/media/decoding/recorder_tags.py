"""When a recording began and on which recorder, weighed from its tags and its name."""

import re
from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path

from ...core.name_times import UNSET_YEARS, NameReading, read_name
from ...core.origin import Origin
from ...core.species import tidy_name
from .tag_formats import Tags, read_tags
from .wav_header import read_layout

_SAME_MOMENT = timedelta(minutes=1)  # A recorder names a file a little before or after it starts to write.
_TIME_ZONES_S, _ZONE_STEP_S = 14 * 3600, 900
_TRIGGERED_NAME = re.compile(r"\d{6}T\.WAV$", re.IGNORECASE)
_LOOKS, _LOOK_BYTES = 64, 1024
_EDGE_BYTES = 1 << 16  # An AudioMoth writes silence at the ends of a file that it does not expand, too.


def read_origin(path: Path) -> tuple[Origin, list[str]]:
    """Return when a recording began and on which recorder, and warnings about its times.

    They come from the file's tags, and failing those from its name.
    """
    tags, name = read_tags(path), read_name(path.name)
    start, doubts = _start(tags, name)
    if tags.slowed:
        doubts.append(f"it was slowed {tags.slowed[:9]} times, and its times and pitches are as it plays")
    named_as_triggered = tags.recorder.startswith("AudioMoth") and _TRIGGERED_NAME.search(path.name)
    if named_as_triggered or (tags.is_triggered and not _has_its_pauses(path)):
        doubts.append("it is a triggered recording with its pauses cut out; expand it for true clock times")
    return Origin(start.isoformat() if start else "", tidy_name(tags.recorder or name.recorder)), doubts


def _start(tags: Tags, name: NameReading) -> tuple[datetime | None, list[str]]:
    """Return the most trusted time, with a UTC offset if any source states one, and the doubts about it."""
    clip_start, made = _believable(tags.clip_start), _believable(tags.made)
    tagged = [start for start in map(_believable, tags.starts) if start]
    starts = [start for start in (clip_start, *tagged, name.start, made) if start]
    stamps = [stamp for stamp in (tags.clip_start, *tags.starts, tags.made) if stamp]
    doubts = []
    if stamps and not (clip_start or tagged or made):
        doubts.append(f"its recorder gives the time {tidy_name(stamps[0])[:40]!r}, so its clock was not set")
    elif name.doubt and not (starts and (starts[0].tzinfo or not name.start)):
        doubts.append(name.doubt)
    if not starts:
        return None, doubts

    start = starts[0]
    if made and start is name.start and not _is_same_moment(start, made):
        doubts.append(f"its Broadcast WAV tag gives {made}, but the time in its name is used")
    zoned = next((each for each in starts if each.tzinfo), None)
    if start.tzinfo or not zoned:
        return start, doubts
    ahead = start - zoned.replace(tzinfo=None)
    if start is not clip_start and abs(ahead) > _SAME_MOMENT:
        start = zoned if _is_same_moment(start, zoned) else start.replace(tzinfo=zoned.tzinfo)
        doubts.append(f"it gives two start times, {starts[0]} and {zoned}, and {start} is used")
    return start.replace(tzinfo=zoned.tzinfo), doubts


def _is_same_moment(first: datetime, second: datetime) -> bool:
    """Tell whether two clocks agree or, if one states its offset, could do so in another time zone."""
    apart = abs(first.replace(tzinfo=None) - second.replace(tzinfo=None))
    if apart <= _SAME_MOMENT or not (first.tzinfo or second.tzinfo):
        return apart <= _SAME_MOMENT
    return apart.total_seconds() <= _TIME_ZONES_S and round(apart.total_seconds()) % _ZONE_STEP_S == 0


def _believable(stamp: str) -> datetime | None:
    """Return the time in a tag, or None if it is no time or is from a clock that was never set."""
    padded = re.sub(r"(:\d\d(?:\.\d+)?) ?([+-])(\d(?::?\d\d)?)$", r"\1\g<2>0\3", stamp)  # As in -4:00.
    with suppress(ValueError):
        start = datetime.fromisoformat(padded)
        return start if max(UNSET_YEARS) < start.year < 2200 else None
    return None


def _has_its_pauses(path: Path) -> bool:
    """Tell whether a triggered WAV was expanded, which keeps its comment but puts silence amid its sound."""
    layout = read_layout(path)
    if not layout or layout.actual_bytes < 3 * _EDGE_BYTES:
        return False
    first, end = layout.data_start + _EDGE_BYTES, layout.data_start + layout.actual_bytes - _EDGE_BYTES
    with path.open("rb") as file:
        for position in range(first, end, (end - first) // _LOOKS):
            file.seek(position)
            if not any(file.read(_LOOK_BYTES)):
                return True
    return False
