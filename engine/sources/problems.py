"""Telling the user what is wrong with a file."""

from collections.abc import Sequence

from ..core.errors import InputError
from ..core.recording import FileInfo, ReadStatus
from ..runtime.atomic_files import printable
from ..runtime.phrases import counted, first_few
from ..runtime.progress import Progress


def failure_cause(error: Exception) -> str:
    """Put an error into words that can follow a file's name, even one that nobody foresaw."""
    if isinstance(error, InputError):
        return error.cause
    return f"could not be analysed ({type(error).__name__}: {error})"


def report_problem(path: str, info: FileInfo, progress: Progress) -> None:
    """Warn of a file that was skipped or is damaged. A sound file passes in silence."""
    if info.message:
        skipped = "skipped: " if info.status is ReadStatus.FAILED else ""
        progress.warn(f"{printable(path)}: {skipped}{info.message}")


def changed_warning(paths: Sequence[str]) -> str:
    """Return the warning for files that are no longer as they were when they joined the project."""
    count = counted(len(paths), "file")
    return f"{count} changed since being added, so labels and boxes may not fit: {first_few(paths)}."
