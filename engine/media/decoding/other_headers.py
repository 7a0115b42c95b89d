"""Checking the header of an AIFF, CAF or AU file against its size, since libsndfile believes it."""

import struct
from pathlib import Path
from typing import BinaryIO

_AIFF_CHUNK, _CAF_CHUNK = struct.Struct(">4sI"), struct.Struct(">4sq")  # A chunk's name and size.
_NEGLIGIBLE_BYTES = 1024


def unstated_bytes(path: Path) -> int:
    """Return how many bytes at a file's end its header does not account for. Other formats give 0."""
    size = path.stat().st_size
    with path.open("rb") as file:
        head = file.read(12).ljust(12)
        if head[:4] == b"FORM" and head[8:11] == b"AIF":
            stated_end = 8 + int.from_bytes(head[4:8])
            end = min(stated_end, _end_of_chunks(file, 12, _AIFF_CHUNK, size))
        elif head[:4] == b"caff":
            end = _end_of_chunks(file, 8, _CAF_CHUNK, size)
        elif head[:4] == b".snd":
            end = sum(struct.unpack_from(">II", head, 4))
        else:
            return 0
    return size - end if size - end > _NEGLIGIBLE_BYTES else 0


def _end_of_chunks(file: BinaryIO, position: int, chunk: struct.Struct, file_bytes: int) -> int:
    """Return the byte at which well-formed chunks end. The samples' own may run past the file's end."""
    while position + chunk.size <= file_bytes:
        file.seek(position)
        name, size = chunk.unpack(file.read(chunk.size))
        end = position + chunk.size + size
        if not 0 <= size <= file_bytes - position or not all(32 <= letter < 127 for letter in name):
            return file_bytes if name in (b"SSND", b"data") else position
        file.seek(end)
        position = end + (size % 2 and file.read(1) == b"\0")  # AIFF pads a chunk of odd size.
    return position
