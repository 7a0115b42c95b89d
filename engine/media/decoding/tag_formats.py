"""What recorders write into their files: GUANO, Song Meter's ``wamd``, AudioMoth's comment and ``bext``."""

import re
import struct
from pathlib import Path
from typing import NamedTuple

from .wav_header import read_chunks

_SEARCHED_BYTES = 1 << 16  # At either end, since a tag may come before the samples or after them.
_AUDIOMOTH = re.compile(
    r"Recorded at (\d\d:\d\d:\d\d(?:\.\d+)?) (\d\d)/(\d\d)/(\d{4})(?: \(UTC([-+\d:]*)\)|( by AudioMoth))?"
)
_AUDIOMOTH_ID = re.compile(r"AudioMoth [0-9A-F]{16}")
_AUDIOMOTH_TRIGGERS = ("Amplitude threshold was", "Frequency trigger")
# OpenSoundscape keeps the recorder's comment in a clip that it cuts, and puts the clip's own start here.
_CLIP_START = re.compile(r'opso_metadata\{[^\0]*?"recording_start_time": "([^"]+)"')
_WAMD_FIELD = struct.Struct("<HI")  # Its number and its size.
_WAMD_SERIAL, _WAMD_TIME, _WAMD_SLOWED = 2, 5, 15
_BEXT_ORIGINATOR, _BEXT_TIME = slice(256, 288), slice(320, 338)
_BEXT_STAMP = re.compile(r"(?!0000)(\d{4})\D(\d\d)\D(\d\d)(\d\d)\D(\d\d)\D(\d\d)")
_EDITORS = re.compile(
    r"adobe|ardour|audition|cubase|izotope|lavf|libsndfile|logic|nuendo|pro ?tools|pyramix|reaper|resolve"
    r"|samplitude|sequoia|sound ?forge|studio one|wavelab",
    re.IGNORECASE,
)


class Tags(NamedTuple):
    """What a file's tags say. Its times are text, roughly in ISO form, and any field may be empty."""

    clip_start: str
    """When it starts, if a program cut it from a longer recording."""
    starts: list[str]
    """When its recorder says that it starts, by each tag that says so, the most trusted first."""
    made: str
    """When a Broadcast WAV was made. A part that was cut from one often keeps the time of the whole."""
    recorder: str
    slowed: str
    """By what factor it was time-expanded."""
    is_triggered: bool
    """Whether an AudioMoth was told to keep only what set off its trigger."""


def read_tags(path: Path) -> Tags:
    """Read a file's tags. Those that are text are found in any format, as after a conversion to FLAC."""
    with path.open("rb") as file:
        ends = file.read(_SEARCHED_BYTES)
        file.seek(max(len(ends), path.stat().st_size - _SEARCHED_BYTES))
        ends += file.read(_SEARCHED_BYTES)
    chunks = read_chunks(path, (b"guan", b"wamd", b"bext"))
    text = ends.decode("latin-1")
    guano = _guano_fields(chunks.get(b"guan") or _guano_among(ends))
    wamd = _wamd_fields(chunks.get(b"wamd", b""))
    audiomoth = _AUDIOMOTH_ID.search(text)
    if guano.get("Serial"):
        recorder = f"{guano.get('Model', '')} {guano['Serial']}"
    else:
        recorder = audiomoth[0] if audiomoth else _text(wamd.get(_WAMD_SERIAL, b""))
    starts = [guano.get("Timestamp", ""), _text(wamd.get(_WAMD_TIME, b"")), _audiomoth_start(text)]
    slowed = guano.get("TE") or str(int.from_bytes(wamd.get(_WAMD_SLOWED, b"")[:2], "little"))
    clip_start = _CLIP_START.search(text)
    return Tags(
        clip_start=clip_start[1] if clip_start else "",
        starts=[start for start in starts if start],
        made=_bext_time(chunks.get(b"bext", b"")),
        recorder=recorder,
        slowed="" if re.fullmatch(r"[01](\.0*)?", slowed) else slowed,
        is_triggered=any(words in text for words in _AUDIOMOTH_TRIGGERS),
    )


def _text(field: bytes) -> str:
    return field.partition(b"\0")[0].decode("utf-8", "replace").strip()


def _guano_among(content: bytes) -> bytes:
    """Find GUANO where no chunk leads to it, as in a damaged WAV or in another format's comment."""
    if (at := content.find(b"GUANO|Version:")) < 0:
        return b""
    is_chunk = at >= 8 and content[at - 8 : at - 4] == b"guan"
    return content[at:][: int.from_bytes(content[at - 4 : at], "little") if is_chunk else None]


def _guano_fields(chunk: bytes) -> dict[str, str]:
    lines = (line.partition(":") for line in _text(chunk).splitlines())
    return {key.strip(): value.strip() for key, _, value in lines}


def _wamd_fields(chunk: bytes) -> dict[int, bytes]:
    fields, position = {}, 0
    while position + _WAMD_FIELD.size <= len(chunk):
        number, size = _WAMD_FIELD.unpack_from(chunk, position)
        position += _WAMD_FIELD.size + size
        if position <= len(chunk):
            fields[number] = chunk[position - size : position]
    return fields


def _audiomoth_start(text: str) -> str:
    """Return the time in an AudioMoth's comment. The first firmware kept UTC, and did not say so."""
    if not (found := _AUDIOMOTH.search(text)):
        return ""
    time, day, month, year, offset, first_firmware = found.groups()
    zone = "" if offset is None and not first_firmware else offset or "Z"
    return f"{year}-{month}-{day}T{time}{zone}"


def _bext_time(chunk: bytes) -> str:
    """Return when a Broadcast WAV was made, unless an audio editor made it: that is when it was saved."""
    found = _BEXT_STAMP.fullmatch(chunk[_BEXT_TIME].decode("latin-1"))
    if not found or _EDITORS.search(_text(chunk[_BEXT_ORIGINATOR])):
        return ""
    return "{}-{}-{}T{}:{}:{}".format(*found.groups())
