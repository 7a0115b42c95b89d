"""Checking a FLAC header against the file's last frames, since libsndfile stops at the length it is told.

A frame here is the format's unit of a few thousand samples, which starts with its own number.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from .mp3_frames import id3_bytes

_HEAD_BYTES = 26  # From ``fLaC`` to the end of the number of samples, which is the last 36 bits.
_LENGTH_BITS = (1 << 36) - 1
_TRAILING_TAG_BYTES = 4096
_USUAL_FRAME_BYTES = 1 << 15
_LONGEST_FRAME_HEADER = 16


class UnderstatedFlac(NamedTuple):
    """A FLAC file that holds more samples than its header states."""

    true_head: bytes
    """A start for the file that states their true number."""
    rest_start: int
    """The byte at which the file goes on after that start."""


def understated_flac(path: Path) -> UnderstatedFlac | None:
    """Return a mended start for a FLAC file whose frames outrun its header, or None for any other file."""
    with path.open("rb") as file:
        start = file.seek(id3_bytes(file.read(10)))
        head = file.read(_HEAD_BYTES)
        if head[:4] != b"fLaC" or len(head) < _HEAD_BYTES:
            return None
        frame_samples, frame_bytes, fields = map(int.from_bytes, (head[10:12], head[15:18], head[18:]))
        tail_bytes = 2 * (frame_bytes or _USUAL_FRAME_BYTES) + _TRAILING_TAG_BYTES
        file.seek(max(start + _HEAD_BYTES, path.stat().st_size - tail_bytes))
        tail = file.read()
    stated = fields & _LENGTH_BITS  # 0 stands for unknown, and then all is decoded anyway.
    ends_by_first: dict[int, int] = {}
    for first, end in _frames_backwards(tail, frame_samples):
        # Samples can look like a frame's header by chance, but not like those of two frames in a row.
        if actual := ends_by_first.get(end):
            if not 0 < stated < actual <= _LENGTH_BITS:
                return None
            return UnderstatedFlac(head[:18] + (fields - stated + actual).to_bytes(8), start + _HEAD_BYTES)
        ends_by_first[first] = end
    return None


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
