"""Counting an MP3's frames, since libsndfile stops at the length that it is told or guesses.

A frame here is the format's unit of 576 or 1,152 samples. A length tag is a first frame with no sound.
"""

# Why not miniaudio: it rounds its samples to 16 bits, which would change saved models' results. It believes
# the length tag too, so it drops the second of two joined files and gives a truncated one its full length.
# Used only to count, it passes over damage without a word, though every later sound is then timed too early.
# benchmarks/mp3_decoders.py shows each of these.

import mmap
import struct
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

_MPEG_1, _MPEG_2, _MPEG_2_5 = 3, 2, 0
# A header has indices into these tables. 0 stands for an index that is not allowed.
_MPEG_1_KILOBITS = (0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 0)
_MPEG_2_KILOBITS = (0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160, 0)
_SAMPLE_RATES = {
    _MPEG_1: (44_100, 48_000, 32_000, 0),
    _MPEG_2: (22_050, 24_000, 16_000, 0),
    _MPEG_2_5: (11_025, 12_000, 8000, 0),
}
_STATES_FRAMES, _STATES_BYTES = 1, 2  # Flags of the length tag.
_ID3V1_BYTES = 128
_MOST_FALSE_STARTS = 1_000_000


@dataclass(frozen=True)
class Mp3Frames:
    """Where an MP3's frames of sound lie, and how much they hold."""

    start: int
    """The byte at which the first begins."""
    end: int
    samples: int
    true_tag: bytes
    """A length tag to put before them, which states their true number."""
    has_wrong_tag: bool
    """Whether the file has a length tag of its own, which does not fit its size."""
    damaged_bytes: int
    """How many bytes between the frames are neither sound nor tags."""


def count_frames(path: Path) -> Mp3Frames | None:
    """Count an MP3's frames. Returns None if its length tag fits its size, or it has no Layer III frames."""
    status = path.stat()
    return _count(path, status.st_size, status.st_mtime_ns)


@lru_cache(256)
def _count(path: Path, size: int, _modified: int) -> Mp3Frames | None:
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        if (start := _next_frame(content, id3_bytes(content[:10]))) is None:
            return None
        header = content[start : start + 4]
        tag_start = start + _tag_offset(header)
        tagged = content[tag_start : tag_start + 4] in (b"Xing", b"Info")
        if tagged:
            flags, _, stated_bytes = struct.unpack(">III", content[tag_start + 4 : tag_start + 16].ljust(12))
            if flags & _STATES_FRAMES and flags & _STATES_BYTES:
                spare_bytes = size - start - stated_bytes
                if 0 <= spare_bytes <= _ID3V1_BYTES:
                    return None
            start += _frame_bytes(header)
        position = end = start
        frames = damaged_bytes = 0
        while position is not None and position < size:
            length = _frame_bytes(content[position : position + 4])
            if 0 < length <= size - position:
                frames += 1
                position = end = position + length
            elif content[position : position + 3] == b"TAG":
                position += _ID3V1_BYTES
            elif content[position : position + 3] == b"ID3":
                position += id3_bytes(content[position : position + 10])
            else:
                damage_start = position
                position = _next_frame(content, position + 1)
                if position is not None:
                    damaged_bytes += position - damage_start
    return Mp3Frames(
        start=start,
        end=end,
        samples=frames * _frame_samples(header),
        true_tag=_length_tag(header, frames),
        has_wrong_tag=tagged,
        damaged_bytes=damaged_bytes,
    )


def _length_tag(header: bytes, frames: int) -> bytes:
    """Build a Xing frame that states a number of frames, for a file whose frames start with ``header``."""
    # No checksum and a middling bit rate, so that the frame has room for the tag.
    header = bytes([0xFF, header[1] | 1, 0x90 | header[2] & 0x0C, header[3]])
    tag = header.ljust(_tag_offset(header), b"\0") + b"Xing" + struct.pack(">II", _STATES_FRAMES, frames)
    return tag.ljust(_frame_bytes(header), b"\0")


def _version(header: bytes) -> int:
    return header[1] >> 3 & 3


def _frame_samples(header: bytes) -> int:
    return 1152 if _version(header) == _MPEG_1 else 576


@lru_cache(1024)
def _frame_bytes(header: bytes) -> int:
    """Return the size of the Layer III frame that starts with these four bytes, or 0 if none does."""
    if len(header) < 4 or header[0] != 0xFF or header[1] & 0xE6 != 0xE2:
        return 0
    version = _version(header)
    if version not in _SAMPLE_RATES:
        return 0
    bit_rates = _MPEG_1_KILOBITS if version == _MPEG_1 else _MPEG_2_KILOBITS
    bytes_per_s = bit_rates[header[2] >> 4] * 1000 // 8
    sample_rate = _SAMPLE_RATES[version][header[2] >> 2 & 3]
    if not (bytes_per_s and sample_rate):
        return 0
    padding = header[2] >> 1 & 1
    return _frame_samples(header) * bytes_per_s // sample_rate + padding


def _tag_offset(header: bytes) -> int:
    """Return where in a frame a length tag starts: after the header and the side information."""
    mono = header[3] >> 6 == 3
    if _version(header) == _MPEG_1:
        return 4 + (17 if mono else 32)
    return 4 + (9 if mono else 17)


def id3_bytes(head: bytes) -> int:
    """Return the size of the ID3v2 tag that starts with these ten bytes, or 0 if none does."""
    if head[:3] != b"ID3":
        return 0
    size = 0
    for byte in head[6:]:  # Seven bits in each.
        size = size << 7 | byte & 127
    return 10 + size


def _next_frame(content: mmap.mmap, position: int) -> int | None:
    """Find the next place where three frames follow one another, which they do not by chance."""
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
