"""Keeping two programs out of one folder. The system lifts the lock when its holder ends, however it ends."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..core.errors import InputError


@contextmanager
def locked(folder: Path, refusal: str) -> Iterator[None]:
    """Hold a folder's lock for the block, or raise `InputError` with ``refusal`` if it is held already.

    A folder that cannot be written to, or whose drive has no locks, is left unlocked.
    """
    from filelock import FileLock, Timeout  # Slow to import.

    lock = FileLock(folder / ".lock", blocking=False, thread_local=False, mode=0o666)
    try:
        lock.acquire()
    except Timeout as error:
        raise InputError(folder, refusal) from error
    except (OSError, NotImplementedError):
        pass
    try:
        yield
    finally:
        lock.release()
