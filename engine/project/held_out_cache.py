"""A model's cross-validation, kept beside it. If it is missing or damaged it is simply done again."""

import io
import json
import zipfile
import zlib
from pathlib import Path

import numpy as np

from ..evaluation.scores import HeldOut
from ..runtime.atomic_files import write_file


def keep_held_out(path: Path, key: list[str], held_out: HeldOut) -> None:
    words = json.dumps([key, held_out.scheme, held_out.paths, held_out.labels, held_out.rule_figures])
    content = io.BytesIO()
    np.savez(
        content,
        words=np.frombuffer(words.encode(), np.uint8),
        truth=held_out.truth,
        scores=held_out.scores,
        reach=held_out.reach,
        instances=held_out.instances,
    )
    write_file(path, content.getvalue())


def recall_held_out(path: Path) -> tuple[list[str], HeldOut] | None:
    """With the key that it was kept under."""
    try:
        with np.load(io.BytesIO(path.read_bytes()), allow_pickle=False) as kept:
            key, scheme, paths, labels, figures = json.loads(kept["words"].tobytes())
            arrays = (kept["truth"], kept["scores"], kept["reach"], kept["instances"])
    except (OSError, ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile, zlib.error):
        return None
    return key, HeldOut(scheme, tuple(paths), tuple(labels), *arrays, figures)
