"""Extracted instances on disk. Anything here may be deleted or damaged, and is then made again."""

import hashlib
import json
import struct
import zlib
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from ..core.bags import Bags
from ..core.medium import Medium
from ..core.recording import FileInfo, ReadStatus
from ..parameters.setting import Value
from ..runtime.atomic_files import replacing

_LAYOUT = 2
_PREFIX = struct.Struct("<II")  # A checksum of the rest, and the length of the JSON that starts it.
_ARRAYS = {"boxes": "<f8", "features": "<f4", "offsets": "<i8", "edges_s": "<f8", "traits": "<f4"}


class InstanceCache:
    """One small file for each recording and recipe. A flat layout opens faster than NPZ."""

    def __init__(self, folder: Path, features: str, settings: Mapping[str, Value], medium: Medium) -> None:
        self._medium = medium
        recipe = json.dumps([_LAYOUT, settings], sort_keys=True).encode()
        self._folder = (
            folder / "instances" / f"{features}-{hashlib.blake2b(recipe, digest_size=6).hexdigest()}"
        )

    def get(self, key: str) -> tuple[Bags, FileInfo] | None:
        try:
            content = (self._folder / key).read_bytes()
            checksum, length = _PREFIX.unpack_from(content)
        except (OSError, struct.error):
            return None
        if not length or zlib.crc32(memoryview(content)[4:]) != checksum:
            return None
        position = _PREFIX.size + length
        (status, *info), shapes = json.loads(content[_PREFIX.size : position])
        arrays = []
        for dtype, shape in zip(_ARRAYS.values(), shapes, strict=True):
            arrays.append(np.ndarray(shape, dtype, content, position).copy())
            position += arrays[-1].nbytes
        return Bags(**dict(zip(_ARRAYS, arrays, strict=True)), medium=self._medium), FileInfo(
            ReadStatus(status), *info
        )

    def put(self, key: str, bags: Bags, info: FileInfo) -> None:
        arrays = [np.asarray(getattr(bags, name), dtype) for name, dtype in _ARRAYS.items()]
        head = json.dumps(
            [[info.status, info.seconds, info.sample_rate, info.message], [a.shape for a in arrays]]
        )
        body = b"".join([struct.pack("<I", len(head)), head.encode(), *(array.tobytes() for array in arrays)])
        with replacing(self._folder / key, durable=False) as temporary:
            temporary.write_bytes(struct.pack("<I", zlib.crc32(body)) + body)
