"""Counting an MP3's frames, since libsndfile stops at the length that it is told or guesses."""

import mmap
import struct
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

_KILOBITS = {
    True: (0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 0),
    False: (0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160, 0),
}
"""By whether it is MPEG 1."""
_RATES = {3: (44_100, 48_000, 32_000, 0), 2: (22_050, 24_000, 16_000, 0), 0: (11_025, 12_000, 8000, 0)}
_ID3V1_BYTES = 128
_MOST_FALSE_STARTS = 1_000_000


@dataclass(frozen=True)
class Mp3Frames:
    start: int
    """Of the first frame of sound."""
    end: int
    samples: int
    tag: bytes
    """A frame that states the true length."""
    tagged: bool
    """Whether the file has such a frame of its own, which does not fit it."""
    skipped: int
    """Bytes between the frames that are neither sound nor tags."""


def count_frames(path: Path) -> Mp3Frames | None:
    """None if the file's own length tag fits its size, or if it has no Layer III frames."""
    status = path.stat()
    return _count(path, status.st_size, status.st_mtime_ns)


@lru_cache(256)
def _count(path: Path, size: int, _modified: int) -> Mp3Frames | None:
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        if (start := _next_frame(content, _after_id3(content, 0))) is None:
            return None
        header = content[start : start + 4]
        at = start + _tag_offset(header)
        if tagged := content[at : at + 4] in (b"Xing", b"Info"):
            flags, _, stated = struct.unpack(">III", content[at + 4 : at + 16].ljust(12))
            if flags & 3 == 3 and 0 <= size - start - stated <= _ID3V1_BYTES:
                return None
            start += _frame_bytes(header)
        position, end, frames, skipped = start, start, 0, 0
        while position is not None and position < size:
            if 0 < (length := _frame_bytes(content[position : position + 4])) <= size - position:
                frames, position = frames + 1, position + length
                end = position
            elif content[position : position + 3] == b"TAG":
                position += _ID3V1_BYTES
            elif (after := _after_id3(content, position)) > position:
                position = after
            else:
                position = _next_frame(content, after + 1)
                skipped += 0 if position is None else position - after
    # No checksum and a middling bit rate, so that the frame has room for the tag.
    header = bytes([0xFF, header[1] | 1, 0x90 | header[2] & 0x0C, header[3]])
    tag = header.ljust(_tag_offset(header), b"\0") + b"Xing" + struct.pack(">II", 1, frames)
    samples = frames * (1152 if header[1] & 8 else 576)
    return Mp3Frames(start, end, samples, tag.ljust(_frame_bytes(header), b"\0"), tagged, skipped)


@lru_cache(1024)
def _frame_bytes(header: bytes) -> int:
    """0 unless a Layer III frame starts with these four bytes."""
    if len(header) < 4 or header[0] != 0xFF or header[1] & 0xE6 != 0xE2:
        return 0
    version = header[1] >> 3 & 3
    kilobits = _KILOBITS[version == 3][header[2] >> 4]
    rate = _RATES.get(version, (0,) * 4)[header[2] >> 2 & 3]
    return (
        kilobits and rate and (144_000 if version == 3 else 72_000) * kilobits // rate + (header[2] >> 1 & 1)
    )


def _tag_offset(header: bytes) -> int:
    mono = header[3] >> 6 == 3
    return 4 + ((17 if mono else 32) if header[1] & 8 else (9 if mono else 17))


def _after_id3(content: mmap.mmap, position: int) -> int:
    head = content[position : position + 10]
    size = sum((byte & 127) << 7 * place for place, byte in enumerate(reversed(head[6:])))
    return position + 10 + size if head[:3] == b"ID3" else position


def _next_frame(content: mmap.mmap, position: int) -> int | None:
    """Where three frames follow one another, which they do not by chance."""
    for _ in range(_MOST_FALSE_STARTS):
        if (position := content.find(b"\xff", position)) < 0:
            break
        at = position
        for _ in range(3):
            if not (length := _frame_bytes(content[at : at + 4])):
                break
            at += length
        else:
            return position
        position += 1
    return None
