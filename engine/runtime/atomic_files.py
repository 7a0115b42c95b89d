"""Writing files whole or not at all, under safe names."""

import os
import re
import secrets
import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ..core.errors import InputError, os_cause

_WINDOWS_DEVICES = re.compile(r"con|prn|aux|nul|(com|lpt)[\d¹²³]", re.IGNORECASE)
_FOLDER_NOTES = {".DS_Store", "desktop.ini", "Thumbs.db"}
"""What Finder and Explorer leave, unseen, in a folder that looks empty."""
_PAUSES_S = (0.01, 0.03, 0.1, 0.3, 0.6)


@contextmanager
def replacing(path: Path, *, durable: bool = True) -> Iterator[Path]:
    """Yield a temporary path that becomes ``path`` only if the block succeeds.

    ``durable`` waits for the disk first, so that a power cut cannot leave an empty file.
    """
    _check_name(path)
    temporary = path.with_name(f".{secrets.token_hex(6)}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield temporary
        if durable:
            with temporary.open("rb+") as written:
                os.fsync(written.fileno())
        move(temporary, path)
    except OSError as error:
        raise InputError(path, f"cannot be written: {os_cause(error)}") from error
    finally:
        with suppress(OSError):
            temporary.unlink()


@contextmanager
def new_folder(folder: Path) -> Iterator[Path]:
    """Yield a temporary folder whose contents become ``folder``, which must be absent or empty."""
    _check_name(folder)
    temporary = folder.resolve().parent / f".{secrets.token_hex(6)}.part"
    try:
        if folder.exists() and not _looks_empty(folder):
            raise InputError(folder, "already exists; choose another name")
        temporary.mkdir(parents=True)
        yield temporary
        if folder.exists():  # Kept rather than replaced, since it may be somebody's working directory.
            for child in temporary.iterdir():
                shutil.move(child, folder)
        else:
            move(temporary, folder)
    except InputError as error:
        if Path(error.path).is_relative_to(temporary):  # The user has never seen that name.
            error.path = str(folder / Path(error.path).relative_to(temporary))
        raise
    except OSError as error:
        raise InputError(folder, f"cannot be written: {os_cause(error)}") from error
    finally:
        shutil.rmtree(temporary, ignore_errors=True)


def write_file(path: Path, content: bytes) -> None:
    """Write ``content`` to ``path`` whole or not at all, creating its folder if need be."""
    with replacing(path) as temporary:
        temporary.write_bytes(content)


def move(source: Path, target: Path) -> None:
    """Rename a file or a folder, over any file that has the new name.

    Windows refuses while any program has either open. Virus scanners, the search index and OneDrive open each
    new file for a moment, so there it is tried for a second.
    """
    for pause_s in _PAUSES_S if sys.platform == "win32" else ():
        try:
            source.replace(target)
            return
        except PermissionError:
            time.sleep(pause_s)
    source.replace(target)


def safe_name(text: str) -> str:
    """Turn a label or a file's stem into one path component that is legal on every system."""
    name = re.sub(r"[^\w\-]+", "_", text).strip("_")[:60] or "unnamed"
    return f"{name}_" if _WINDOWS_DEVICES.fullmatch(name) else name


def printable(text: str) -> str:
    """Return ``text`` with the bytes of a file name that are not valid UTF-8 written as escapes."""
    return text.encode("utf-8", "surrogateescape").decode("utf-8", "backslashreplace")


def _looks_empty(folder: Path) -> bool:
    return folder.is_dir() and all(child.name in _FOLDER_NOTES for child in folder.iterdir())


def _check_name(path: Path) -> None:
    """Raise `InputError` for a name that Windows would refuse, alter, or take for a device or a stream."""
    if sys.platform != "win32":
        return
    for name in path.parts[bool(path.anchor) :]:
        if signs := re.search(r'[<>:"|?*]', name):
            fault = f"has {signs[0]} in it"
        elif _WINDOWS_DEVICES.fullmatch(device := name.partition(".")[0].rstrip()):
            fault = f"is that of the device {device.upper()}"
        elif name != ".." and name.endswith((".", " ")):
            fault = "ends in a dot or a space"
        else:
            continue
        raise InputError(path, f"cannot be written: Windows allows no name that {fault}; choose another")
