"""What recorders write into their files: GUANO, and AudioMoth's comment."""

import re
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from ...core.errors import SettingError
from ...core.origin import Origin, origin_from_name, time_zone
from ...core.species import tidy_name

_SEARCHED_BYTES = 1 << 16  # At either end, since a tag may come before the samples or after them.
_GUANO = re.compile(r"GUANO\|Version:[^\0]*")
_AUDIOMOTH = re.compile(r"Recorded at (\d\d:\d\d:\d\d)(\.\d+)? (\d\d)/(\d\d)/(\d{4})(?: \((UTC[-+\d:]*)\))?")
_AUDIOMOTH_ID = re.compile(r"AudioMoth [0-9A-F]{16}")
# OpenSoundscape keeps the recorder's comment in a clip that it cuts, and puts the clip's own start here.
_CLIP_START = re.compile(r'opso_metadata\{[^\0]*?"recording_start_time": "([^"]+)"')


def read_origin(path: Path) -> tuple[Origin, list[str]]:
    """Return when a recording began and on which recorder, and warnings about its times.

    They come from the file's tags, and failing those from its name.
    """
    with path.open("rb") as file:
        content = file.read(_SEARCHED_BYTES)
        file.seek(max(len(content), path.stat().st_size - _SEARCHED_BYTES))
        text = (content + file.read(_SEARCHED_BYTES)).decode("latin-1")
    guano = _guano_fields(text)
    audiomoth = _AUDIOMOTH_ID.search(text)
    from_name = origin_from_name(path.name)
    stated = [stamp for stamp in (_clip_start(text), guano.get("Timestamp"), _audiomoth_start(text)) if stamp]
    start = next(filter(None, map(_plausible_time, stated)), "")
    doubts = []
    if stated and not start:
        doubts.append(f"its recorder gives the time {tidy_name(stated[0])[:40]!r}, so its clock was not set")
    if guano.get("TE", "1") not in ("1", "1.0", ""):
        doubts.append(f"it was slowed {guano['TE'][:9]} times, and its times and pitches are as it plays")
    if audiomoth and re.search(r"\d{6}T\.WAV$", path.name, re.IGNORECASE):
        doubts.append("it is a triggered recording with its pauses cut out; expand it for true clock times")
    if guano.get("Serial"):
        recorder = f"{guano.get('Model', '')} {guano['Serial']}"
    elif audiomoth:
        recorder = audiomoth[0]
    else:
        recorder = from_name.recorder
    return Origin(start or from_name.start_time, tidy_name(recorder)), doubts


def _clip_start(text: str) -> str:
    """Return the start that OpenSoundscape gave a clip, or an empty string."""
    found = _CLIP_START.search(text)
    return found[1] if found else ""


def _guano_fields(text: str) -> dict[str, str]:
    found = _GUANO.search(text)
    lines = found[0].encode("latin-1").decode("utf-8", "replace").splitlines() if found else []
    return {key.strip(): value.strip() for key, _, value in (line.partition(":") for line in lines)}


def _audiomoth_start(text: str) -> str:
    """Return the time in an AudioMoth's comment in ISO form, or an empty string."""
    if not (found := _AUDIOMOTH.search(text)):
        return ""
    time, fraction, day, month, year, zone = found.groups("")
    stamp = f"{year}-{month}-{day}T{time}{fraction}"
    with suppress(ValueError, SettingError):
        return datetime.fromisoformat(stamp).replace(tzinfo=time_zone(zone)).isoformat()
    return stamp


def _plausible_time(stamp: str) -> str:
    """Return the stamp in ISO form, or an empty string if it is no time or from a clock left at 1970."""
    with suppress(ValueError):
        start = datetime.fromisoformat(re.sub(r"([+-])(\d:\d\d)$", r"\g<1>0\2", stamp))
        return start.isoformat() if 1971 <= start.year < 2200 else ""
    return ""
