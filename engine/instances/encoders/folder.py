"""The folder in which this computer keeps its encoders, for all projects."""

import os
import re
from contextlib import suppress
from pathlib import Path

from .fingerprints import sha256_of
from .published import PublishedEncoder

FOLDER_VARIABLE = "EARMARK_ENCODERS"
"""The environment variable that may name another folder."""
_SUFFIXES = (".onnx", ".tflite")


def encoder_folder() -> Path:
    """Return the folder, which may not exist yet."""
    from platformdirs import user_data_path

    chosen = os.environ.get(FOLDER_VARIABLE)
    return Path(chosen).expanduser() if chosen else user_data_path("earmark", appauthor=False) / "encoders"


def kept_path(name: str, sha256: str, suffix: str) -> Path:
    """Return where a file is kept. Its digest is in its name, so it never replaces one that a model needs."""
    return encoder_folder() / f"{name}-{sha256[:12]}{suffix}"


def is_spoilt(path: Path) -> bool:
    """Return whether a file in the folder no longer has the digest in its name."""
    named = re.search(r"-([0-9a-f]{12})$", path.stem) if path.parent == encoder_folder() else None
    return named is not None and not sha256_of(path).startswith(named[1])


def models_in(folder: Path) -> list[Path]:
    """Return the encoders' files in a folder, the newest first."""
    with suppress(OSError):
        files = [path for path in folder.iterdir() if path.suffix.lower() in _SUFFIXES and path.is_file()]
        return sorted(files, key=lambda path: (-path.stat().st_mtime_ns, path))
    return []


def file_in_variable(encoder: PublishedEncoder) -> Path | None:
    """Return the path in an encoder's environment variable, if that is set."""
    text = os.environ.get(encoder.variable) if encoder.variable else None
    return Path(text).expanduser().absolute() if text else None


def file_for(encoder: PublishedEncoder) -> Path | None:
    """Return the file that an encoder's name stands for on this computer, if any."""
    if (given := file_in_variable(encoder)) and given.exists():
        return given
    return next((path for path in models_in(encoder_folder()) if path.name.startswith(encoder.name)), None)
