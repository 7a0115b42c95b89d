"""Checking a WAV header against its file, since libsndfile believes the header without a word."""

import re
import struct
from collections.abc import Container, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

_RAW_SUBTYPES = {
    (1, 8): "PCM_U8",
    (1, 16): "PCM_16",
    (1, 24): "PCM_24",
    (1, 32): "PCM_32",
    (3, 32): "FLOAT",
    (3, 64): "DOUBLE",
}
"""libsndfile's names, by the header's code for the encoding and its bits per sample."""
_EXTENSIBLE = 0xFFFE
_ID3V1_BYTES = 128
_TRAILERS = re.compile(rb"guan|LIST|id3 |ID3 |wamd|iXML|cue |bext")
_LONGEST_TRAILER = 1 << 16
_LONGEST_TAG = 1 << 22  # A Song Meter's may hold a voice note.
_UNKNOWN_SIZES = {0x7FFFF000, 0x7FFFFFFF, 0x80000000, *range(0xFFFFFF00, 1 << 32)}
"""What programs state that write to a stream, and so cannot go back to fill in the size."""
_NEGLIGIBLE_S = 0.01


@dataclass(frozen=True)
class WavLayout:
    """A WAV file's format, with how many bytes of samples its header states and how many it holds."""

    sample_rate: int
    channels: int
    frame_bytes: int
    subtype: str | None
    """libsndfile's name for the encoding, or None if it cannot be read without the header."""
    data_start: int
    stated_bytes: int
    actual_bytes: int
    is_whole: bool
    """Whether the header gives no reason to think that audio was lost, even if its size is not exact."""

    @property
    def is_misstated(self) -> bool:
        """Whether the stated size is wrong by a frame or more."""
        return abs(self.actual_bytes - self.stated_bytes) >= self.frame_bytes

    def seconds(self, size: int) -> float:
        """Return how long ``size`` bytes of samples last."""
        return size // self.frame_bytes / self.sample_rate


def read_layout(path: Path) -> WavLayout | None:
    """Find where the samples really lie. Returns None unless it is a WAV with a usable format chunk."""
    file_bytes = path.stat().st_size
    with path.open("rb") as file:
        head = file.read(12)
        if head[:4] not in (b"RIFF", b"RF64") or head[8:] != b"WAVE":
            return None
        chunks: dict[bytes, bytes] = {}
        for name, size in _chunks_from(file, len(head)):
            if name == b"data":
                start = file.tell()
                break
            if name in (b"fmt ", b"ds64"):
                chunks[name] = file.read(min(size, 40))
        else:
            return None
        description = chunks.get(b"fmt ", b"")
        if len(description) < 16:
            return None
        encoding, channels, rate, bytes_per_s, frame_bytes, bits = struct.unpack_from("<HHIIHH", description)
        if not (channels and rate and frame_bytes):
            return None
        if encoding == _EXTENSIBLE and len(description) >= 26:
            (encoding,) = struct.unpack_from("<H", description, 24)
        if len(chunks.get(b"ds64", b"")) >= 16:
            (size,) = struct.unpack_from("<Q", chunks[b"ds64"], 8)
        actual = _samples_end(file, start, start + size, file_bytes) - start
    # Some recorders count the header among the samples.
    riff_fits = int.from_bytes(head[4:8], "little") == file_bytes - 8
    counts_header = size in (file_bytes, file_bytes - 8) or (riff_fits and 0 < size - actual <= start)
    is_nearly_right = abs(size - actual) < _NEGLIGIBLE_S * min(bytes_per_s, rate * frame_bytes)
    return WavLayout(
        sample_rate=rate,
        channels=channels,
        frame_bytes=frame_bytes,
        subtype=_RAW_SUBTYPES.get((encoding, bits)),
        data_start=start,
        stated_bytes=size,
        actual_bytes=actual,
        is_whole=size in _UNKNOWN_SIZES or counts_header or is_nearly_right,
    )


def read_chunks(path: Path, names: Container[bytes]) -> dict[bytes, bytes]:
    """Return the content of a WAV's chunks of some names, whether they lie before its samples or after."""
    if not (layout := read_layout(path)):
        return {}
    chunks = {}
    with path.open("rb") as file:
        for position in (12, layout.data_start + layout.actual_bytes):
            for name, size in _chunks_from(file, position):
                if name == b"data":
                    break
                if name in names:
                    chunks[name] = file.read(min(size, _LONGEST_TAG))
    return chunks


def _chunks_from(file: BinaryIO, position: int) -> Iterator[tuple[bytes, int]]:
    """Yield the name and size of each chunk from a position on, with the file at the chunk's start."""
    while True:
        file.seek(position)
        header = file.read(9)
        # A pad byte belongs at an odd place, but not every recorder writes one.
        if not header[:1].isalnum() and (position % 2 or header[:1] == b"\0"):
            header, position = header[1:], position + 1
        if len(header) < 8 or not any(header[:4]):
            return
        name, size = struct.unpack_from("<4sI", header)
        file.seek(position + 8)
        yield name, size
        position += 8 + size


def _samples_end(file: BinaryIO, start: int, stated_end: int, file_bytes: int) -> int:
    """Return the byte at which the samples end: where trailing metadata starts, or the file ends."""
    # A chunk of odd size should be followed by a pad byte, but not every recorder writes one.
    if stated_end <= file_bytes and any(_only_metadata(file, stated_end + pad, file_bytes) for pad in (0, 1)):
        return stated_end
    tail_start = max(start, file_bytes - _LONGEST_TRAILER)
    file.seek(tail_start)
    tail = file.read()
    trailers = (tail_start + found.start() for found in _TRAILERS.finditer(tail[:-4]))
    return next((at for at in trailers if _only_metadata(file, at, file_bytes)), file_bytes)


def _only_metadata(file: BinaryIO, position: int, file_bytes: int) -> bool:
    """Return whether well-formed chunks or a tag fill the file from ``position`` on."""
    while file_bytes - position >= 8:
        file.seek(position)
        name, size = struct.unpack("<4sI", file.read(8))
        if name in (b"ID3\x03", b"ID3\x04") or (name[:3] == b"TAG" and file_bytes - position == _ID3V1_BYTES):
            return True
        position += 8 + size
        if position > file_bytes or not all(32 <= letter < 127 for letter in name):
            return False
        file.seek(position)
        if size % 2 and file.read(1) == b"\0":  # A pad byte.
            position += 1
    return True
