"""The store's unit: the sounds of one stretch of one file, and the row that lists them."""

import hashlib
import zlib
from pathlib import PurePath
from typing import NamedTuple

import numpy as np

from ..core.name_forms import composed
from .packing import PackedSounds

FOLDERS = 4
"""How many of the folders above a file are remembered, to tell it from others of its name and fingerprint."""
_CHECKED = [
    ("file", "<u8"),
    ("version", "<u8"),
    ("folders", "<u4", (FOLDERS,)),
    ("seconds", "<f8"),
    ("top_hz", "<f8"),
    ("offset", "<i8"),
    *((name, "<i4") for name in ("rate", "stretch", "stretches", "sounds", "windows")),
]
LISTED_SLICE = np.dtype([*_CHECKED, ("checksum", "<u4")])
"""A slice as a part's index has it.

``file`` is a `file_key` and ``version`` a `version_key`. ``seconds``, ``rate`` and ``stretches`` are of the
whole file, and ``top_hz`` is this stretch's `stretch_top_hz`. The checksum covers the row and the sounds.
"""
SLICE = np.dtype([*LISTED_SLICE.descr, ("part", "<i4"), ("row", "<i4")])
"""A slice in an open store: also which of its parts it is in, and which row of that part's index."""
CHECKED_BYTES = np.dtype(_CHECKED).itemsize


class NewSlice(NamedTuple):
    """One stretch's sounds, on their way from a worker to the store."""

    stretch: int
    top_hz: float
    packed: PackedSounds


def file_key(fingerprint: str, name: str) -> int:
    """Return the number under which a file's sounds are found, wherever the file has moved.

    A fingerprint only samples a file, and two that are mostly silence can share one, so the name counts too.
    """
    return _digest(f"{fingerprint}/{composed(name)}")


def version_key(stamp: str, name: str) -> int:
    """Return a number that changes whenever the file with this `FileSource.stamp` does."""
    return _digest(f"{stamp}/{composed(name)}")


def folder_keys(folder: PurePath) -> list[int]:
    """Return a number for the name of a file's folder, and for those of the next few above it."""
    names = [*reversed(folder.parts), *[""] * FOLDERS][:FOLDERS]
    return [zlib.crc32(composed(name).encode("utf-8", "surrogatepass")) for name in names]


def _digest(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(text.encode("utf-8", "surrogatepass"), digest_size=8).digest())
