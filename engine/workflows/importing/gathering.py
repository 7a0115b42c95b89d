"""Reading the files that a user gives for an import, with each folder standing for the tables in it."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

from ...core.errors import Cure, InputError
from ...formats.annotations.mark import MarkFile
from ...formats.column_choices import forget
from ...formats.companions import companion_by_name, is_named_as_results, working_table
from ...formats.labels.label_rows import LabelTable, is_label_heading
from ...formats.reading import SUFFIXES, FileReading, resembles_marks
from ...formats.scans.writing import DETECTIONS, SCAN_JSON
from ...formats.tables.sheets import EmptyTable, read_sheets
from ...formats.tables.table import AmbiguousTable
from ...media.folders import find_files
from ...runtime.phrases import first_few
from ...runtime.progress import Progress
from .accounts import FileAccount, named
from .identifying import FileKind, identify, outward_kind
from .options import ImportOptions

_UNREAD_SUFFIXES = (".parquet", ".xls", ".ods", ".csv.gz", ".txt.gz")
"""Of files that may hold results, and so are listed although they cannot be read."""
_MOVE_AWAY = "Mend it, or move it out of the folder to import the rest"


class PassedOver(NamedTuple):
    """A file that an import does not use."""

    path: Path
    reason: str
    """Follows the file's name, as in "is empty"."""
    error: InputError | None = None
    """The refusal that it would get by itself, if it was tried."""


@dataclass
class Gathered:
    """What was read of an import's files, and which of them were passed over."""

    given: Sequence[Path]
    """The files and folders that the user named."""
    readings: list[FileReading] = field(default_factory=list)
    passed_over: list[PassedOver] = field(default_factory=list)

    def accounts(self, options: ImportOptions) -> list[FileAccount]:
        """Return how each file was read."""
        return [FileAccount.of(reading, complete=options.unlisted_absent) for reading in self.readings]

    def without(self, reasons: Mapping[Path, str]) -> "Gathered":
        """Return the same files with some more of them passed over, each for its reason."""
        paths = [reading.path for reading in self.readings if reading.path in reasons]
        return Gathered(
            self.given,
            readings=[reading for reading in self.readings if reading.path not in reasons],
            passed_over=[*self.passed_over, *(PassedOver(path, reasons[path]) for path in paths)],
        )

    def warnings(self) -> list[str]:
        """Return the readers' notices and the files passed over. What several files share is said once."""
        notices: dict[str, list[Path]] = defaultdict(list)
        for reading in self.readings:
            for warning in reading.warnings:
                notices[warning.removeprefix(str(reading.path))].append(reading.path)
        said_once = [f"{named(paths)}{text}" for text, paths in notices.items()]
        return [*said_once, *_describe_passed_over(self.passed_over)]


def files_facts(accounts: Sequence[FileAccount], passed_over: Sequence[PassedOver]) -> dict[str, Any]:
    """Return how some files were read and why others were not, as JSON would hold it."""
    return {
        "files": [{"file": str(each.path), "kind": each.kind.value, **each.facts()} for each in accounts],
        "passed_over": [{"file": str(each.path), "reason": each.reason} for each in passed_over],
    }


def _describe_passed_over(files: Sequence[PassedOver]) -> list[str]:
    """Return a line for each reason that files were passed over."""
    by_reason: dict[str, list[Path]] = defaultdict(list)
    for path, reason, _ in files:
        by_reason[reason].append(path)
    return [
        f"passed over {paths[0]}, which {reason}"
        if len(paths) == 1
        else f"passed over {len(paths):,} files, each of which {reason}: "
        + first_few([path.name for path in paths], 20)
        for reason, paths in by_reason.items()
    ]


def gather(paths: Sequence[Path], options: ImportOptions, progress: Progress) -> Gathered:
    """Read an import's files as `read_files` does, and refuse them if that leaves nothing to import."""
    gathered = read_files(paths, options, progress)
    if gathered.readings:
        return gathered
    if not gathered.passed_over:
        raise InputError(paths[0], "holds no tables or annotation files")
    for each in gathered.passed_over:
        if isinstance(each.error, AmbiguousTable):  # Its columns may only need picking.
            raise each.error
    unread = first_few([f"{each.path.name} {each.reason}" for each in gathered.passed_over], 3)
    where = paths[0] if paths[0].is_dir() else paths[0].parent
    raise InputError(where, f"has no table of marks or labels to import: {unread}")


def read_files(paths: Sequence[Path], options: ImportOptions, progress: Progress) -> Gathered:
    """Read files, and the tables in folders, passing over what lies beside those that matter.

    Among several files, a program's settings and the empty tables are passed over. In a folder, so is any
    other that holds no marks or labels. A table of those that cannot be read always stops the import.
    """
    files = files_in(paths, progress)
    gathered = Gathered(paths)
    progress.stage("Reading", len(files))
    for file, in_folder in files.items():
        if in_folder or len(files) > 1:
            outcome = _read_or_pass_over(file, options, in_folder=in_folder)
        else:
            outcome = _read(file, options)
        if isinstance(outcome, PassedOver):
            gathered.passed_over.append(outcome)
        else:
            gathered.readings.append(outcome)
        progress.advance()
    if not any(isinstance(each.content, MarkFile) and each.content.detector for each in gathered.readings):
        return gathered
    unasked = (each for each in gathered.readings if files[each.path] and not each.picks)
    return gathered.without({each.path: reason for each in unasked if (reason := _machines_list(each))})


def files_in(paths: Sequence[Path], progress: Progress) -> dict[Path, bool]:
    """Return the paths with each folder replaced by its tables, and whether each was found in a folder."""
    files: dict[Path, bool] = {}
    for path in paths:
        kind = outward_kind(path) if path.is_dir() else None
        if kind is FileKind.SCAN:
            files[path / DETECTIONS] = False
        elif kind is FileKind.FOLDER:
            names = find_files(path, (*SUFFIXES, *_UNREAD_SUFFIXES), progress)
            for name in names:
                files.setdefault(path / name, True)
        else:
            files[path] = False
    return files


def forget_columns(paths: Sequence[Path], encoding: str | None, progress: Progress) -> list[str]:
    """Forget the columns that were picked under these files' headings, and say what was forgotten."""
    forgotten = []
    for file in files_in(paths, progress):
        progress.check()
        sheets = []
        with suppress(InputError):  # Nothing is remembered for a file that is no table.
            sheets = read_sheets(file, encoding) if outward_kind(file) is FileKind.TABLE else []
        forgotten += forget(sheets)
    lines = [f"Forgot the columns picked for {each.made_for}: {each.in_words()}." for each in forgotten]
    return lines or ["No columns were remembered for these headings."]


def _read(file: Path, options: ImportOptions) -> FileReading:
    """Read a table or an annotation file, or refuse the file, saying what it is."""
    identity = identify(file, options)
    if identity.reading is None:
        raise identity.misplaced("a table of labels or marks")
    if identity.kind is FileKind.BAGS:
        notice = f"{file}: seems to hold feature bags, of which only the labels were taken"
        return replace(identity.reading, notices=[notice])
    return identity.reading


def _read_or_pass_over(file: Path, options: ImportOptions, *, in_folder: bool) -> FileReading | PassedOver:
    if (reason := companion_by_name(file)) and not resembles_marks(file, options.encoding):
        return PassedOver(file, reason)
    if reason := working_table(file):
        return PassedOver(file, reason)
    if in_folder and file.with_name(SCAN_JSON).is_file():
        return PassedOver(file, "is part of a scan; import the scan's folder by itself")
    try:
        return _read(file, options)
    except EmptyTable:
        return PassedOver(file, "is empty")
    except InputError as error:
        if not in_folder:
            raise
        readable = not file.name.lower().endswith(_UNREAD_SUFFIXES)
        if readable and (is_named_as_results(file) or resembles_marks(file, options.encoding)):
            error.cure = error.cure or Cure(_MOVE_AWAY, _MOVE_AWAY)
            raise
        reason = error.cause if error.row is None else f"has a fault in row {error.row}: {error.cause}"
        if isinstance(error, AmbiguousTable):
            reason += "; to pick its columns, import it by itself"
        return PassedOver(file, reason, error)


def _machines_list(reading: FileReading) -> str | None:
    """Return why to pass over a list that lies among a machine's results, and could pass for a person's."""
    if isinstance(reading.content, list):
        return "is a species list among a machine's results; import it by itself if you want it"
    if isinstance(reading.content, LabelTable) and not any(map(is_label_heading, reading.headings)):
        return "lists files among a machine's results; import it by itself if it holds a person's labels"
    return None
