"""Checking a FLAC header against the file's last frames, since libsndfile stops at the length it is told.

A frame here is the format's unit of a few thousand samples, which starts with its own number.
"""

import mmap
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from .mp3_frames import id3_bytes

_HEAD_BYTES = 26  # From ``fLaC`` to the end of the number of samples, which is the last 36 bits.
_LENGTH_BITS = (1 << 36) - 1
_TRAILING_TAG_BYTES = 4096
_USUAL_FRAME_BYTES = 1 << 15
_LONGEST_FRAME_HEADER = 16
_STREAM_START = b"fLaC\0\0\0\x22"
_LOOKS = (0.4, 0.55, 0.7, 1.0)
"""How far through a file its frames are looked at. Two to five equal streams do not count up across these."""


class FlacFault(NamedTuple):
    """How a FLAC file holds more than its header states."""

    is_joined: bool
    """Whether another stream follows the first, which no header can mend."""
    true_head: bytes = b""
    """A start for the file that states the true number of its samples."""
    rest_start: int = 0
    """The byte at which the file goes on after that start."""


def flac_fault(path: Path) -> FlacFault | None:
    """Return the fault of a FLAC file whose frames outrun its header, or None for any other file."""
    with path.open("rb") as file:
        start = file.seek(id3_bytes(file.read(10)))
        head = file.read(_HEAD_BYTES)
        if head[:4] != b"fLaC" or len(head) < _HEAD_BYTES:
            return None
        frame_samples, frame_bytes, fields = map(int.from_bytes, (head[10:12], head[15:18], head[18:]))
        stated = fields & _LENGTH_BITS  # 0 stands for unknown, and then all is decoded anyway.
        size, look_bytes = path.stat().st_size, 2 * (frame_bytes or _USUAL_FRAME_BYTES) + _TRAILING_TAG_BYTES
        ends = []
        for share in _LOOKS:
            first = file.seek(max(start + _HEAD_BYTES, int(share * size) - look_bytes))
            ends.append(_last_sample(file.read(max(0, int(share * size) - first)), frame_samples))
        actual = ends[-1]
        if stated in (0, actual) and ends == sorted(ends) and all(ends):
            return None
        # Only a file whose frames are out of step is searched from end to end.
        with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
            if content.find(_STREAM_START, start + _HEAD_BYTES) > 0:
                return FlacFault(is_joined=True)
    if not 0 < stated < actual <= _LENGTH_BITS:
        return None
    return FlacFault(False, head[:18] + (fields - stated + actual).to_bytes(8), start + _HEAD_BYTES)


def _last_sample(stretch: bytes, frame_samples: int) -> int:
    """Return the number of the sample at which the last frame in some bytes ends, or 0 if they have none."""
    ends_by_first: dict[int, int] = {}
    for first, end in _frames_backwards(stretch, frame_samples):
        # Samples can look like a frame's header by chance, but not like those of two frames in a row.
        if end in ends_by_first:
            return ends_by_first[end]
        ends_by_first[first] = end
    return 0


def _frames_backwards(tail: bytes, frame_samples: int) -> Iterator[tuple[int, int]]:
    """Yield the first sample and the end of whatever looks like a frame, from the last to the first."""
    at = len(tail)
    while (at := max(tail.rfind(b"\xff\xf8", 0, at), tail.rfind(b"\xff\xf9", 0, at))) >= 0:
        header = tail[at : at + _LONGEST_FRAME_HEADER].ljust(_LONGEST_FRAME_HEADER, b"\0")
        if span := _frame_span(header, frame_samples):
            yield span


def _frame_span(header: bytes, frame_samples: int) -> tuple[int, int] | None:
    """Return the first sample and the end that a frame's header states, or None if its checksum is wrong."""
    size_code, rate_code = divmod(header[2], 16)
    # The number is coded as a character is in UTF-8: leading ones count its bytes.
    ones = 8 - (header[4] ^ 0xFF).bit_length()
    if ones in (1, 8) or not size_code:
        return None
    position = 4 + max(1, ones)
    number = header[4] & 0x7F >> ones
    for byte in header[5:position]:
        number = number << 6 | byte & 0x3F
    if size_code in (6, 7):  # The size follows, in one byte or two.
        size = int.from_bytes(header[position : position + size_code - 5]) + 1
        position += size_code - 5
    elif size_code == 1:
        size = 192
    else:
        size = (144 if size_code < 6 else 1) << size_code
    position += {12: 1, 13: 2, 14: 2}.get(rate_code, 0)
    if _crc8(header[:position]) != header[position]:
        return None
    first = number if header[1] & 1 else number * frame_samples
    return first, first + size


def _crc8(content: bytes) -> int:
    crc = 0
    for byte in content:
        crc ^= byte
        for _ in range(8):
            crc = (crc << 1 ^ 7 if crc & 0x80 else crc << 1) & 0xFF
    return crc
