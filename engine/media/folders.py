"""Finding the recordings or the images in a folder tree."""

import hashlib
import os
from pathlib import Path

from ..core.errors import InputError, os_cause
from ..runtime.progress import Progress

# The last four cannot be decoded. They are listed so that they are reported, not passed over.
AUDIO_SUFFIXES = (
    *(".wav", ".wave", ".rf64", ".w64", ".flac", ".mp3", ".ogg", ".oga", ".opus", ".aif", ".aiff", ".aifc"),
    *(".bwf", ".caf", ".m4a", ".aac", ".wma", ".wac", ".w4v"),
)
IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".tif", ".tiff", ".bmp", ".gif", ".webp", ".heic", ".dng")
_SAMPLED_BYTES = 1 << 14


def find_audio(folder: Path, progress: Progress) -> list[str]:
    """List the recordings under a folder as `find_files` does, or raise `InputError` if it has none."""
    if not (found := find_files(folder, AUDIO_SUFFIXES, progress)):
        raise InputError(folder, "holds no audio files (WAV, FLAC, MP3, Ogg or AIFF)")
    return found


def find_files(folder: Path, suffixes: tuple[str, ...], progress: Progress) -> list[str]:
    """List the files under ``folder`` that have one of the suffixes, leaving out hidden files and folders.

    The paths are sorted, relative to ``folder``, and have forward slashes.
    """
    if not folder.is_dir():
        raise InputError(folder, "is not a folder" if folder.exists() else "no such folder")

    def report(error: OSError) -> None:
        progress.warn(f"{error.filename}: this folder was skipped: {os_cause(error)}")

    found: list[str] = []
    visited: set[Path] = set()
    for parent, subfolders, names in os.walk(folder, onerror=report, followlinks=True):
        progress.check()
        here = Path(parent)
        if here.resolve() in visited:  # A link may lead back into the tree.
            subfolders.clear()
            continue
        visited.add(here.resolve())
        subfolders[:] = sorted(name for name in subfolders if not name.startswith((".", "__MACOSX")))
        prefix = "".join(f"{part}/" for part in here.relative_to(folder).parts)
        visible = [name for name in names if not name.startswith(".")]
        found += [prefix + name for name in visible if name.lower().endswith(suffixes)]
    return sorted(found)


def fingerprint(path: Path) -> str:
    """Return a digest of a file's size and of its start, middle and end, which survives copying."""
    size = path.stat().st_size
    digest = hashlib.blake2b(str(size).encode(), digest_size=12)
    with path.open("rb") as file:
        for position in (0, size // 2, max(0, size - _SAMPLED_BYTES)):
            file.seek(position)
            digest.update(file.read(_SAMPLED_BYTES))
    return digest.hexdigest()
