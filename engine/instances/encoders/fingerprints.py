"""Telling an encoder's file by its content, wherever it lies and whatever it is called."""

import hashlib
import re
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from ...core.errors import InputError, SettingError, os_cause


class EncoderId(NamedTuple):
    """What a model records of its encoder. It is enough to open the model while the file is absent."""

    sha256: str
    size: int
    """Of the file, in bytes."""
    width: int
    """How many numbers an embedding has."""

    @classmethod
    def parse(cls, text: str) -> "EncoderId":
        """Read what ``str`` gave, or raise `SettingError`."""
        parts = re.fullmatch(r"([0-9a-f]{64})-([1-9][0-9]{0,11})-([1-9][0-9]{0,4})", text)
        if parts is None:
            raise SettingError(f"encoder_id must be as a model recorded it, or empty, not {text!r}")
        return cls(parts[1], int(parts[2]), int(parts[3]))

    def __str__(self) -> str:
        return "-".join(map(str, self))

    def is_of(self, path: Path) -> bool:
        """Return whether a file is this encoder's. Only one of the right size is read."""
        try:
            return path.is_file() and path.stat().st_size == self.size and sha256_of(path) == self.sha256
        except (OSError, InputError):
            return False


def sha256_of(path: Path) -> str:
    """Return a file's SHA-256. It is read once a process, unless it changes."""
    try:
        status = path.stat()
        return _sha256(path, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    except OSError as error:
        raise InputError(path, f"cannot be opened: {os_cause(error)}") from error


@lru_cache(64)
def _sha256(path: Path, *_stamp: int) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
