"""Errors whose message is written for the user and needs no traceback."""

import errno
import sys
from os import PathLike, fspath
from typing import NamedTuple

_WINDOWS_IN_USE = (32, 33)  # ERROR_SHARING_VIOLATION and ERROR_LOCK_VIOLATION.
_WINDOWS_LONGEST_FOLDER = 247
"""In characters, unless long paths have been switched on. A file's path may have 12 more."""


class EarmarkError(Exception):
    """The base class of the errors that a user can put right, such as a missing file or a wrong setting.

    Parameters
    ----------
    *args : object
        As for `Exception`. The error's text says what is wrong, and can be shown as it is.

    Examples
    --------
    >>> from pathlib import Path
    >>> from tempfile import TemporaryDirectory
    >>> from earmark.engine import EarmarkError, read_bags
    >>> with TemporaryDirectory() as folder:
    ...     try:
    ...         read_bags(Path(folder, "missing.arff"))
    ...     except EarmarkError as error:
    ...         print("missing.arff" in str(error))
    True
    """


class Cure(NamedTuple):
    """What to do about an error, as a sentence for the window and as one for the command line."""

    window: str
    command: str


PICK_COLUMNS = Cure(
    window="Say what each column holds, with the lists above the columns in the import preview",
    command="Say what each column holds, with --column ROLE=HEADING",
)


class InputError(EarmarkError):
    """A file or folder cannot be used. The message names it, the place in it, the cause and any cure."""

    cure: Cure | None = None

    def __init__(
        self, path: str | PathLike[str], cause: str, *, row: int | None = None, cure: Cure | None = None
    ) -> None:
        super().__init__(path, cause)
        self.path = fspath(path)
        self.cause = cause
        self.row = row
        self.cure = cure or self.cure

    def __str__(self) -> str:
        return self.message(in_window=False)

    def message(self, *, in_window: bool) -> str:
        """Return the whole message, with the cure in the window's words or in the command line's."""
        place = "" if self.row is None else f", row {self.row}"
        problem = f"{self.path}{place}: {self.cause}"
        if self.cure is None:
            return problem
        return f"{problem}. {self.cure.window if in_window else self.cure.command}"


class DataError(EarmarkError, ValueError):
    """The bags or labels cannot be learnt from or scored."""


class NoConceptError(DataError):
    """A detector found nothing. The message says which setting to move."""


class SettingError(EarmarkError, ValueError):
    """A method, setting or option does not exist, or has an impossible value."""


class Cancelled(Exception):
    """The user stopped the work."""


def os_cause(error: OSError) -> str:
    """Return the reason for a failure, without the error number or the path.

    It is in the system's words, except where those would mislead.
    """
    if sys.platform == "win32":
        path = str(error.filename2 or error.filename or "")
        if getattr(error, "winerror", None) in _WINDOWS_IN_USE:
            return "it is open in another program, such as Excel; close it there and try again"
        if error.errno == errno.EACCES:  # Also what Windows says of replacing a file that is open.
            return "permission denied; if it is open in another program, such as Excel, close it there"
        if error.errno == errno.ENOENT and len(path) > _WINDOWS_LONGEST_FOLDER:
            return "it is missing, or its path is too long for Windows; try a folder with a shorter path"
    elif sys.platform == "darwin" and error.errno == errno.EPERM:
        return "it is locked, or macOS keeps Earmark out of it; see Privacy & Security in System Settings"
    return (error.strerror or str(error)).lower()
