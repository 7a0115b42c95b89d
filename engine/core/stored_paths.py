"""Paths that a project, a model or a scan holds, which another kind of system may have written."""

from pathlib import Path, PureWindowsPath


def is_foreign(stored: str) -> bool:
    """Return whether a path is an absolute one of Windows while this is macOS or Linux, or the reverse.

    Taken for a path of this system, it would lead to wherever the program happened to be started.
    """
    return not Path(stored).is_absolute() and (stored[:1] == "/" or PureWindowsPath(stored).is_absolute())


def stored_path(stored: str) -> Path:
    """Return a stored path with its parts told apart, so that even a foreign one has a name to show."""
    return Path(PureWindowsPath(stored).as_posix() if is_foreign(stored) else stored)
