"""The two ways to store an accent in a name: macOS keeps it apart from its letter, and Windows joins them.

A file that is copied from one to the other may change form, and is still the same file.
"""

import unicodedata
from collections.abc import Collection, Iterable
from pathlib import Path


def composed(name: str) -> str:
    """Return a name in the form in which names are compared, Unicode's NFC."""
    return unicodedata.normalize("NFC", name)


def spelt_as_known(paths: Iterable[str], known: Collection[str]) -> list[str]:
    """Return the paths, with each that is a known one in another form spelt as it is known.

    Linux and Windows can hold both forms side by side, and those stay two files.
    """
    paths = list(paths)
    listed = set(paths)
    unmet = {composed(path): path for path in known if not path.isascii() and path not in listed}
    return [path if path in known else unmet.pop(composed(path), path) for path in paths]


def spelt_as_on_disk(path: Path) -> Path:
    """Return a path with each name in the form that the disk has. One that is not there stays as it is."""
    if str(path).isascii() or path == path.parent or _is_there(path):
        return path
    parent = spelt_as_on_disk(path.parent)
    names = (path.name, composed(path.name), unicodedata.normalize("NFD", path.name))
    return next((parent / name for name in names if _is_there(parent / name)), path)


def _is_there(path: Path) -> bool:
    try:
        return path.exists()
    except OSError:
        return False
