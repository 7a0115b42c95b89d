"""IDX files, as MNIST comes in: one array of bytes, perhaps gzipped."""

import gzip
import math
import re
import struct
import threading
import zlib
from functools import lru_cache
from pathlib import Path
from typing import IO

import numpy as np

from ...core.errors import InputError, os_cause
from ...runtime import limits

_MOST_BYTES = 1 << 30
_read_lock = threading.Lock()


def idx_dimensions(path: Path) -> int:
    """Return how many dimensions the file's array has, or 0 if it is not IDX."""
    try:
        with _open_unzipped(path) as file:
            magic = file.read(4)
    except (OSError, EOFError, zlib.error):
        return 0
    return magic[3] if re.fullmatch(rb"\0\0[\x08\x09\x0b-\x0e][\x01-\x04]", magic) else 0


def read_idx(path: Path) -> np.ndarray:
    """Return an IDX file's array of bytes. It is cached and shared, and so read-only."""
    try:
        status = path.stat()
        with _read_lock:
            return _read(path, status.st_mtime_ns, status.st_size)
    except (EOFError, zlib.error, gzip.BadGzipFile, struct.error) as error:
        raise InputError(path, "is damaged or cut short") from error
    except OSError as error:
        raise InputError(path, f"cannot be opened: {os_cause(error)}") from error


def idx_images(path: Path) -> np.ndarray:
    """Return an IDX file's images as (images, height, width), or with 3 colours last."""
    images = read_idx(path)
    if not images.size or images.ndim < 3 or images.shape[3:] not in ((), (3,)):
        raise InputError(
            path, f"holds an array of shape {images.shape}, not images; is it the file of labels?"
        )
    return images


def labels_beside(images: Path) -> Path | None:
    """Return the file of labels that goes with a file of images by MNIST's naming, if there is one."""
    labels = images.with_name(images.name.replace("images", "labels").replace("idx3", "idx1"))
    return labels if labels != images and labels.is_file() else None


def _open_unzipped(path: Path) -> IO[bytes] | gzip.GzipFile:
    with path.open("rb") as file:
        gzipped = file.read(2) == b"\x1f\x8b"
    return gzip.open(path) if gzipped else path.open("rb")


@lru_cache(maxsize=2)
def _read(path: Path, _modified: int, _size: int) -> np.ndarray:
    """Read the array. The last two arguments only keep the cache from serving a file that has changed."""
    with _open_unzipped(path) as file:
        zeros, kind, dimensions = struct.unpack(">HBB", file.read(4))
        if zeros or kind != 0x08:
            raise InputError(path, "is not an IDX file of unsigned bytes")
        shape = struct.unpack(f">{dimensions}I", file.read(4 * dimensions))
        size = math.prod(shape)
        limits.check_size(path, size, _MOST_BYTES, "an IDX array", verb="says that it holds")
        content = file.read(size + 1)
    if len(content) != size:
        found = f"only {len(content):,}" if len(content) < size else "more"
        raise InputError(path, f"should hold {size:,} bytes after its header, but has {found}")
    return np.frombuffer(content, np.uint8).reshape(shape)
