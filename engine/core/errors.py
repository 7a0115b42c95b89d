"""Errors whose message is written for the user and needs no traceback."""

from os import PathLike, fspath
from typing import NamedTuple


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
    """Return the system's reason for a failure, without the error number or the path."""
    return (error.strerror or str(error)).lower()
