"""Refusing to start a project from a file that holds no recordings, images or feature bags."""

from pathlib import Path

from ...core.errors import Cure, InputError
from ...formats.bags.bag_rows import BagFile
from ...runtime.progress import Progress
from ..importing.accounts import FileAccount
from ..importing.identifying import FileKind, bags_in, identify

_WANTED = "recordings, images or feature bags"
_AS_LABELS = Cure(
    window="Choose the folder of recordings under Recordings, and this file under Species lists",
    command="Give the folder of recordings as SOURCE, and this file with --labels",
)
_IMPORT_LATER = Cure(
    window="Start the project from the folder of recordings, and then drop this on the window",
    command="Start the project from the folder of recordings, and then give this to `earmark import`",
)


def check_source(place: Path, progress: Progress) -> None:
    """Refuse a path that no project can start from, saying what it is and what to do with it."""
    if not place.exists():
        return  # Listing it gives the right words.
    try:
        identity = identify(place)
    except InputError:
        return  # It is no table of labels or marks, and the reader of bags knows best what else is wrong.
    if identity.kind is FileKind.PROJECT and place.is_file():
        raise identity.misplaced(_WANTED)
    if identity.kind in (FileKind.MODEL, FileKind.SCAN):
        raise identity.misplaced(_WANTED, _IMPORT_LATER)
    if identity.reading is None or identity.kind is FileKind.BAGS:
        return
    account = FileAccount.of(identity.reading)
    could_be_bags = identity.kind is FileKind.LABELS or not account.headings
    if could_be_bags and _has_features(bags_in(place, None)):
        progress.warn(f"{place}: could also be {account.read_as}, but was read as feature bags")
        return
    cure = _AS_LABELS if identity.kind in (FileKind.LABELS, FileKind.MARKS) else _IMPORT_LATER
    raise InputError(place, f"is read as {account.read_as}, and holds no {_WANTED}", cure=cure)


def _has_features(bags: BagFile | None) -> bool:
    """Return whether bags have more to them than the one row of noughts and ones that a label table gives."""
    if bags is None:
        return False
    rows = [row for bag in bags.bags.values() for row in bag]
    return bool(bags.labels) or len(rows) > len(bags.bags) or any(set(row) - {0, 1} for row in rows)
