"""Checking a WAV header against its file, since libsndfile believes the header without a word."""

import struct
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
_LONGEST_TRAILER = 1 << 16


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
        while len(header := file.read(8)) == 8:
            name, size = struct.unpack("<4sI", header)
            start = file.tell()
            if name == b"data":
                break
            if name in (b"fmt ", b"ds64"):
                chunks[name] = file.read(min(size, 40))
            file.seek(start + size + size % 2)
        else:
            return None
        description = chunks.get(b"fmt ", b"")
        if len(description) < 16:
            return None
        encoding, channels, rate, _, frame_bytes, bits = struct.unpack_from("<HHIIHH", description)
        if not (channels and rate and frame_bytes):
            return None
        if encoding == _EXTENSIBLE and len(description) >= 26:
            (encoding,) = struct.unpack_from("<H", description, 24)
        if len(chunks.get(b"ds64", b"")) >= 16:
            (size,) = struct.unpack_from("<Q", chunks[b"ds64"], 8)
        actual = _samples_end(file, start + size, file_bytes) - start
    return WavLayout(
        sample_rate=rate,
        channels=channels,
        frame_bytes=frame_bytes,
        subtype=_RAW_SUBTYPES.get((encoding, bits)),
        data_start=start,
        stated_bytes=size,
        actual_bytes=actual,
    )


def _samples_end(file: BinaryIO, stated_end: int, file_bytes: int) -> int:
    """Return the byte at which the samples end: where trailing metadata starts, or the file ends."""
    if stated_end >= file_bytes:
        return file_bytes
    # A chunk of odd size should be followed by a pad byte, but not every recorder writes one.
    if any(_only_metadata(file, stated_end + pad, file_bytes) for pad in (0, 1)):
        return stated_end
    tail_start = max(stated_end, file_bytes - _LONGEST_TRAILER)
    file.seek(tail_start)
    tail = file.read()
    found = [tail.find(name) for name in (b"guan", b"LIST", b"id3 ", b"ID3 ", b"wamd", b"iXML", b"cue ")]
    trailers = [tail_start + at for at in found if at >= 0]
    return min((at for at in trailers if _only_metadata(file, at, file_bytes)), default=file_bytes)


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
