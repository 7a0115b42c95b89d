"""Finding the recordings or the images in a folder tree."""

import errno
import hashlib
import os
import re
import stat
from pathlib import Path

from ..core.errors import InputError, os_cause
from ..runtime.atomic_files import printable
from ..runtime.phrases import counted, first_few
from ..runtime.progress import Progress

UNDECODABLE_SUFFIXES = (
    *(".aac", ".wma", ".wac", ".w4v", ".sud", ".x3", ".wv", ".ape", ".tta", ".tak", ".shn", ".ofr", ".mpc"),
    *(
        ".amr",
        ".awb",
        ".3ga",
        ".mka",
        ".weba",
        ".ac3",
        ".spx",
        ".dss",
        ".ds2",
        ".dvf",
        ".msv",
        ".dsf",
        ".dff",
    ),
    ".pcm",
)
"""Audio that cannot be read. It is listed so that it is reported as failed, and not passed over."""
AUDIO_SUFFIXES = (
    *(".wav", ".wave", ".rf64", ".w64", ".flac", ".mp3", ".ogg", ".oga", ".opus", ".aif", ".aiff", ".aifc"),
    *(".bwf", ".caf", ".m4a", ".m4b", ".mp2", ".au", ".snd"),
    *UNDECODABLE_SUFFIXES,
)
IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".tif", ".tiff", ".bmp", ".gif", ".webp", ".heic", ".dng")
_VIDEO_SUFFIXES = (".mp4", ".m4v", ".mov", ".avi", ".mkv", ".webm", ".3gp", ".mts", ".wmv")
_SYSTEM_FOLDERS = {
    *("$recycle.bin", "recycler", "system volume information"),  # Windows.
    *("__macosx", "network trash folder", "temporary items"),  # macOS.
    *("#recycle", "#snapshot", "@eadir", "@tmp", "@sharebin"),  # Synology's network drives.
    *("@recycle", "@recently-snapshot", "@__thumb", "~snapshot", "lost+found"),  # QNAP's, NetApp's, Linux.
}
_AUDACITY_BLOCK = re.compile(r"e[0-9a-f]{7}\.au")  # A few seconds of an Audacity 2 project.
_SAMPLED_BYTES = 1 << 14


def find_audio(folder: Path, progress: Progress) -> list[str]:
    """List the recordings under a folder as `find_files` does, or raise `InputError` if it has none."""
    if not (found := find_files(folder, AUDIO_SUFFIXES, progress)):
        raise InputError(folder, "holds no audio files (WAV, FLAC, MP3, Ogg or AIFF)")
    return found


def find_files(folder: Path, suffixes: tuple[str, ...], progress: Progress) -> list[str]:
    """List the files under ``folder`` that have one of the suffixes, leaving out hidden and system ones.

    The paths are sorted, relative to ``folder``, and have forward slashes. Where audio is wanted, videos
    bring a warning.
    """
    if not folder.is_dir():
        raise InputError(folder, "is not a folder" if folder.exists() else "no such folder")

    def report(error: OSError) -> None:
        progress.warn(f"{error.filename}: this folder was skipped: {os_cause(error)}")

    found: list[str] = []
    videos: list[str] = []
    visited: set[Path] = set()
    for parent, subfolders, names in os.walk(folder, onerror=report, followlinks=True):
        progress.check()
        here = Path(parent)
        if here.resolve() in visited:  # A link may lead back into the tree.
            subfolders.clear()
            continue
        visited.add(here.resolve())
        subfolders[:] = sorted(name for name in subfolders if not _is_passed_over(name))
        prefix = "".join(f"{part}/" for part in here.relative_to(folder).parts)
        visible = [name for name in names if not _is_passed_over(name)]
        found += [prefix + name for name in visible if name.lower().endswith(suffixes)]
        videos += [prefix + name for name in visible if name.lower().endswith(_VIDEO_SUFFIXES)]
    if videos and ".wav" in suffixes:
        progress.warn(
            f"{folder}: {counted(len(videos), 'video')} left out: {printable(first_few(sorted(videos), 3))}; "
            "to use a video's sound, save that as WAV or FLAC"
        )
    return sorted(found)


def _is_passed_over(name: str) -> bool:
    """Tell whether a file or a folder is hidden, or is a system's or a program's own."""
    return name.startswith(".") or name.lower() in _SYSTEM_FOLDERS or bool(_AUDACITY_BLOCK.fullmatch(name))


def file_size(path: Path) -> int:
    """Return a file's size in bytes. Raises `OSError` for a pipe or a device, which would never open."""
    status = path.stat()
    if not (stat.S_ISREG(status.st_mode) or stat.S_ISDIR(status.st_mode)):
        raise OSError(errno.EINVAL, "it is a pipe or a device, and not a file", str(path))
    return status.st_size


def fingerprint(path: Path) -> str:
    """Return a digest of a file's size and of its start, middle and end, which survives copying."""
    size = file_size(path)
    digest = hashlib.blake2b(str(size).encode(), digest_size=12)
    with path.open("rb") as file:
        for position in (0, size // 2, max(0, size - _SAMPLED_BYTES)):
            file.seek(position)
            digest.update(file.read(_SAMPLED_BYTES))
    return digest.hexdigest()
