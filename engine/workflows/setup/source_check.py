"""Refusing to start a project from a file that holds no recordings, images or feature bags."""

from pathlib import Path

from ...core.errors import Cure, InputError
from ...formats.labels.label_rows import LabelTable
from ...formats.reading import FileReading, resembles_marks, table_to_show
from ...formats.tables.table import Table
from ...runtime.progress import Progress
from ..importing.accounts import FileAccount
from ..importing.identifying import FileKind, bags_in, identify, names_bags

_WANTED = "recordings, images or feature bags"
_AS_LABELS = Cure(
    window="Choose the folder of recordings under Recordings, and this file under Species lists",
    command="Give the folder of recordings as SOURCE, and this file with --labels",
)
_IMPORT_LATER = Cure(
    window="Start the project from the folder of recordings, and then drop this on the window",
    command="Start the project from the folder of recordings, and then give this to `earmark import`",
)
_FEWEST_FEATURES = 2
_FEWEST_FEATURES_BESIDE_SPECIES = 5
"""A field sheet often has a few numbers, such as the minute, the count or the position."""


def check_source(place: Path, progress: Progress) -> None:
    """Refuse a path that no project can start from, saying what it is and what to do with it.

    A table that may be meant for feature bags is left to their reader, which knows best what is amiss.
    """
    try:
        identity = identify(place)
    except InputError as error:
        shown = table_to_show(place, {})
        if shown and shown[0].header and resembles_marks(place) and not _has_features(shown[0], None):
            raise InputError(
                place, f"seems to hold labels or marks, not {_WANTED}", cure=_AS_LABELS
            ) from error
        return
    if identity.kind is FileKind.PROJECT and place.is_file():
        raise identity.misplaced(_WANTED)
    if identity.kind in (FileKind.MODEL, FileKind.SCAN):
        raise identity.misplaced(_WANTED, _IMPORT_LATER)
    if identity.reading is None or identity.kind is FileKind.BAGS or names_bags(identity.reading.headings):
        return
    read_as = FileAccount.of(identity.reading).read_as
    if _could_be_bags(identity.reading):
        progress.warn(f"{place}: could also be {read_as}, but was read as feature bags")
        return
    cure = _AS_LABELS if identity.kind in (FileKind.LABELS, FileKind.MARKS) else _IMPORT_LATER
    raise InputError(place, f"is read as {read_as}, not as {_WANTED}", cure=cure)


def _could_be_bags(reading: FileReading) -> bool:
    if not reading.headings:
        return bags_in(reading.path, None) is not None
    shown = table_to_show(reading.path, {})
    return isinstance(reading.content, LabelTable) and bool(
        shown and _has_features(shown[0], reading.content)
    )


def _has_features(table: Table, labels: LabelTable | None) -> bool:
    """Return whether a table speaks of bags, or has more columns of numbers than a field sheet would."""
    used = set(labels.columns.values()) if labels else set()
    # Noughts and ones are species if they are all that a table has, with one row for each recording.
    is_matrix = (
        labels
        and "label" not in labels.columns
        and len({row.file for row in labels.rows}) == len(labels.rows)
    )
    kinds = ("numbers",) if is_matrix else ("numbers", "flags")
    features = sum(table.kind(column) in kinds for column in range(len(table.header)) if column not in used)
    fewest = _FEWEST_FEATURES_BESIDE_SPECIES if "species" in table.keys else _FEWEST_FEATURES
    return names_bags(table.header) or features >= fewest
