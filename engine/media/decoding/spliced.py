"""Showing a decoder a mended file, while the real one stays as it is."""

import io
from pathlib import Path
from typing import Any


class SplicedFile(io.RawIOBase):
    """A read-only file made of ``head`` followed by ``size`` bytes of a real file from ``start`` on."""

    def __init__(self, path: Path, start: int, size: int, head: bytes = b"") -> None:
        self._file = path.open("rb")
        self._head = head
        self._start = start
        self._size = len(head) + size
        self._position = 0

    def seek(self, offset: int, whence: int = io.SEEK_SET, /) -> int:
        origins = {io.SEEK_SET: 0, io.SEEK_CUR: self._position, io.SEEK_END: self._size}
        self._position = max(0, origins[whence] + offset)
        return self._position

    def tell(self) -> int:
        return self._position

    def readinto(self, buffer: Any, /) -> int:
        wanted = memoryview(buffer)[: max(0, self._size - self._position)]
        head = self._head[self._position : self._position + len(wanted)]
        wanted[: len(head)] = head
        self._file.seek(self._start + max(0, self._position - len(self._head)))
        count = len(head) + self._file.readinto(wanted[len(head) :])
        self._position += count
        return count

    def close(self) -> None:
        self._file.close()
        super().close()
