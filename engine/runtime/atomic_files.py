"""Writing files whole or not at all, under safe names."""

import os
import re
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ..core.errors import InputError, os_cause

_WINDOWS_DEVICES = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)", re.IGNORECASE)


@contextmanager
def replacing(path: Path, *, durable: bool = True) -> Iterator[Path]:
    """Yield a temporary path that becomes ``path`` only if the block succeeds.

    ``durable`` waits for the disk first, so that a power cut cannot leave an empty file.
    """
    temporary = path.with_name(f".{secrets.token_hex(6)}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield temporary
        if durable:
            with temporary.open("rb+") as written:
                os.fsync(written.fileno())
        temporary.replace(path)
    except OSError as error:
        raise InputError(path, f"cannot be written: {os_cause(error)}") from error
    finally:
        with suppress(OSError):
            temporary.unlink()


@contextmanager
def new_folder(folder: Path) -> Iterator[Path]:
    """Yield a temporary folder whose contents become ``folder``, which must be absent or empty."""
    temporary = folder.resolve().parent / f".{secrets.token_hex(6)}.part"
    try:
        if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
            raise InputError(folder, "already exists; choose another name")
        temporary.mkdir(parents=True)
        yield temporary
        if folder.exists():  # Kept rather than replaced, since it may be somebody's working directory.
            for child in temporary.iterdir():
                shutil.move(child, folder)
        else:
            temporary.rename(folder)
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


def safe_name(text: str) -> str:
    """Turn a label or a file's stem into one path component that is legal on every system."""
    name = re.sub(r"[^\w\-]+", "_", text).strip("_")[:60] or "unnamed"
    return f"{name}_" if _WINDOWS_DEVICES.fullmatch(name) else name


def printable(text: str) -> str:
    """Return ``text`` with the bytes of a file name that are not valid UTF-8 written as escapes."""
    return text.encode("utf-8", "surrogateescape").decode("utf-8", "backslashreplace")
