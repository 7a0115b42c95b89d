"""What a file is. Inspecting, importing, starting a project and dropping on the window all ask here."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

import numpy as np

from ...core.errors import Cure, InputError
from ...formats.annotations.mark import MarkFile
from ...formats.annotations.review_sheet import ReviewSheet
from ...formats.bags.bag_file import looks_like_bags, read_bag_file
from ...formats.bags.bag_rows import BagFile
from ...formats.labels.label_rows import LabelTable
from ...formats.labels.site_table import SiteTable
from ...formats.reading import FileReading, read_any
from ...formats.scans.reading import scan_folder_of
from ...formats.tables.cell_kinds import is_audio_name, is_media_name
from ...formats.tables.numbers import as_number
from ...formats.tables.table import heading_key
from ...formats.tables.text import read_start
from ...media.images.idx import idx_dimensions
from ...project.project_folder import DATABASE
from .options import ImportOptions

_AUDIO_STARTS = (b"RIFF", b"RF64", b"fLaC", b"OggS", b"ID3\x03", b"ID3\x04", b"FORM\0")
_BAG_KEYS = ("bag", "bagid", "bagname", "molecule", "moleculename")


class FileKind(StrEnum):
    """What a path holds. The values are those that ``inspect --json`` gives."""

    PROJECT = "project"
    SCAN = "scan"
    FOLDER = "folder"
    AUDIO = "audio"
    IMAGE = "image"
    MODEL = "model"
    ARRAY = "array"
    BAGS = "bags"
    TABLE = "table"
    """Text or a workbook, which has to be read to tell more."""
    MARKS = "annotations"
    """Timed rows, whether a person's or a machine's."""
    VERDICTS = "verdicts"
    LABELS = "labels"
    SITES = "sites"
    SPECIES = "species"


_RELOAD = Cure(
    window="Put it in the project's folder of them, and choose File > Reload recordings",
    command="Put it in the project's folder of them, and reload with `earmark import PROJECT --reload`",
)
_START_PROJECT = Cure(
    window="Start a project from it, with Research > New project from images or feature bags",
    command="Start a project from it, with `earmark new PROJECT FILE`",
)
_NOT_TABLES = {
    FileKind.PROJECT: (
        "an Earmark project",
        Cure(
            "Open it with File > Open a project",
            "Open it with `earmark open`, or sum it up with `earmark intake`",
        ),
    ),
    FileKind.SCAN: (
        "the results of a scan",
        Cure("Drop it by itself on the window of a project", "Give it by itself to `earmark import`"),
    ),
    FileKind.MODEL: (
        "an Earmark model",
        Cure("Bring it into a project with File > Import a model", "Give it by itself to `earmark import`"),
    ),
    FileKind.AUDIO: ("a recording", _RELOAD),
    FileKind.IMAGE: ("an image", _RELOAD),
    FileKind.ARRAY: ("an IDX array", _START_PROJECT),
    FileKind.BAGS: ("a file of feature bags", _START_PROJECT),
}
"""What to call each kind of file that is no table of labels or marks, and what it is good for."""


@dataclass(frozen=True)
class Identity:
    """What a file is, with whatever had to be read of it to tell."""

    path: Path
    kind: FileKind
    reading: FileReading | None = None
    """Set for any table or annotation file, and for feature bags whose labels can be read as a table's."""
    bags: BagFile | None = None
    """Set for feature bags that only their rows tell from a table."""

    def misplaced(self, wanted: str, cure: Cure | None = None) -> InputError:
        """Return the refusal of a file that is no table. Without a ``cure``, it says what the file is for."""
        name, own_cure = _NOT_TABLES[self.kind]
        return InputError(self.path, f"is {name}, not {wanted}", cure=cure or own_cure)


def identify(path: Path, options: ImportOptions | None = None) -> Identity:
    """Return what a file or folder is. A table is read, with the user's options, or refused."""
    options = options or ImportOptions()
    stated_kind = options.kinds.get(path, options.kind)
    guessing = not (stated_kind or options.picks)
    kind = outward_kind(path)
    # The user's word makes a table of a scan's detections.csv, or of what starts as feature bags do.
    may_be_table = kind is FileKind.BAGS or (kind is FileKind.SCAN and path.suffix == ".csv")
    if kind is not FileKind.TABLE and not (may_be_table and (not guessing or options.weak is not None)):
        return Identity(path, kind)
    try:
        reading = read_any(path, stated_kind, options.picks, options.encoding, options.choices)
    except InputError:
        if guessing and (bags := bags_in(path, options.encoding)) and _has_instances(bags):
            return Identity(path, FileKind.BAGS, bags=bags)
        raise
    if guessing and not reading.picks and (bags := _bags_instead(reading, options.encoding)):
        return Identity(
            path, FileKind.BAGS, reading if isinstance(reading.content, LabelTable) else None, bags
        )
    return Identity(path, kind_of_reading(reading), reading)


def outward_kind(path: Path) -> FileKind:
    """Return what a path is by its name and its first bytes. This is the quick first step of `identify`."""
    if path.name == DATABASE or (path / DATABASE).is_file():
        return FileKind.PROJECT
    if scan_folder_of(path):
        return FileKind.SCAN
    if path.is_dir():
        return FileKind.FOLDER
    start = read_start(path, 64)
    if is_media_name(path.name):
        return FileKind.AUDIO if is_audio_name(path.name) else FileKind.IMAGE
    if start.startswith(_AUDIO_STARTS):
        return FileKind.AUDIO
    # A workbook is a zip file too. The name of the first member follows a header of 30 bytes.
    if path.suffix.lower() == ".earmark-model" or (start.startswith(b"PK") and start[30:36] == b"model."):
        return FileKind.MODEL
    if idx_dimensions(path):
        return FileKind.ARRAY
    return FileKind.BAGS if looks_like_bags(path) else FileKind.TABLE


def kind_of_reading(reading: FileReading) -> FileKind:
    """Return the kind of table or annotation file that was read."""
    match reading.content:
        case MarkFile():
            return FileKind.MARKS
        case ReviewSheet():
            return FileKind.VERDICTS
        case LabelTable():
            return FileKind.LABELS
        case SiteTable():
            return FileKind.SITES
    return FileKind.SPECIES


def bags_in(path: Path, encoding: str | None) -> BagFile | None:
    """Return a table as feature bags, or None if it cannot be read so."""
    with suppress(InputError):
        return None if looks_like_bags(path, encoding) is False else read_bag_file(path, encoding=encoding)
    return None


def names_bags(headings: Sequence[str]) -> bool:
    """Return whether a table has a column that is headed as one of bags, and not of recordings."""
    return any(heading_key(heading) in _BAG_KEYS for heading in headings)


def _has_instances(bags: BagFile) -> bool:
    """Return whether some bag has several rows, of more than the noughts and ones of a label table."""
    rows = np.concatenate(list(bags.bags.values()))
    return len(rows) > len(bags.bags) and not np.isin(rows, (0, 1)).all()


def _bags_instead(reading: FileReading, encoding: str | None) -> BagFile | None:
    """Return the feature bags in a table that was read as something else, if they are the better reading.

    That is so for bare rows of numbers, and for a label table that speaks of bags, or that repeats the same
    labels for a recording beside different measurements. A list for each minute does neither.
    """
    content, table = reading.content, reading.table
    if isinstance(content, MarkFile) and table and not table.header:
        only_numbers = all(
            len(cells) > 2 and as_number(cells[2]) is not None and as_number(cells[-1]) is not None
            for _, cells in table.head
        )
        bags = bags_in(reading.path, encoding) if only_numbers else None
        return bags if bags and _has_instances(bags) else None
    if not isinstance(content, LabelTable):
        return None
    files = {row.file for row in content.rows}
    repeats_labels = len(content.rows) > len(files) == len({(row.file, row.labels) for row in content.rows})
    speaks_of_bags = names_bags(reading.headings)
    if not (repeats_labels or (speaks_of_bags and content.format != "matrix")):
        return None
    if (bags := bags_in(reading.path, encoding)) is None:
        return None
    measured = any((np.ptp(bag % 1, axis=0) > 0).sum() > 1 for bag in bags.bags.values() if len(bag))
    return bags if speaks_of_bags or not reading.headings or measured else None
