"""Microsoft's C++ runtime, of which several wheels bring a copy of their own."""

from collections.abc import Sequence
from pathlib import Path

from PyInstaller.utils.win32.versioninfo import read_version_info_from_executable

from contents import MICROSOFT_RUNTIME, Entry


def with_newest_runtime(entries: Sequence[Entry]) -> list[Entry]:
    """Return the entries, with the newest copy of each of the runtime's files in place of the others.

    The copy that is loaded first serves the whole process, and a library that was built for a newer one
    crashes on it.
    """
    copies = [source for _, source, _ in entries if MICROSOFT_RUNTIME.fullmatch(Path(source).name)]
    newest = {Path(source).name.lower(): source for source in sorted(copies, key=_version)}
    return [(place, newest.get(Path(source).name.lower(), source), kind) for place, source, kind in entries]


def _version(library: str) -> tuple[int, int]:
    info = read_version_info_from_executable(library)
    return (info.ffi.fileVersionMS, info.ffi.fileVersionLS) if info else (0, 0)
