"""Telling what kind of file a user has brought, and reading it as that."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ..core.errors import InputError
from ..core.species import Species
from ..media.folders import find_files
from ..runtime.progress import Progress
from .annotations.avianz import read_avianz
from .annotations.mark import MarkFile
from .annotations.plain_table import read_plain_table
from .annotations.review_sheet import ReviewSheet, is_review_sheet, read_review_sheet
from .annotations.sonic_visualiser import read_sonic_visualiser
from .labels.label_rows import LabelTable
from .labels.label_table import is_label_heading, read_labels
from .labels.mlsp_labels import find_mlsp_table
from .labels.site_table import SiteTable, find_site_table, read_sites
from .labels.species_table import is_species_table, read_species
from .programs import read_program_file, timed_table_of
from .tables.headers import read_table, widest_table
from .tables.numbers import as_number
from .tables.sheets import Sheet, read_sheets
from .tables.table import AmbiguousTable, ColumnPicks, Table, is_media_name
from .tables.text import first_character, read_start

KINDS = ("labels", "annotations", "detections", "verdicts", "species", "sites")
"""What a user may say that a file holds."""
SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".data", ".xml", ".svl")
"""The suffixes of tables and annotation files."""
_COMPANION_FILES = re.compile(
    r"(^|/)(config\.txt|readme[^/]*|~\$[^/]*|[^/]*_summary\.txt|[^/]*analysis_params\.csv)$", re.IGNORECASE
)
"""What recorders, BirdNET and Excel leave beside the files that matter."""
Content = LabelTable | MarkFile | ReviewSheet | SiteTable | list[Species]


@dataclass(frozen=True)
class FileReading:
    """A file and what it was read as."""

    path: Path
    content: Content
    sheets: Sequence[Sheet] = ()
    """Kept if the file is a table, so that its other columns can be read without opening it again."""
    table: Table | None = None
    """The table that its timed rows were read from."""


def read_any(path: Path, kind: str | None = None, picks: ColumnPicks | None = None) -> FileReading:
    """Read a table or an annotation file as one of `KINDS`.

    Unless the user has given ``kind``, the first of these that fits is taken: Sonic Visualiser's XML,
    AviaNZ's JSON, a review sheet, a table of timed rows, a species list, a label table, and a table of sites.
    """
    picks = picks or {}
    must_be_timed = kind in ("annotations", "detections", "verdicts")
    may_be_timed = must_be_timed or kind is None
    if is_media_name(path.name):
        raise InputError(
            path, "is a recording or an image; put it in the project's folder of them, and reload"
        )
    if kind == "verdicts" and (_is_xml(path) or _is_json_list(path)):
        raise InputError(path, "is not a table, so it cannot be a review sheet")
    if may_be_timed and _is_xml(path):
        return FileReading(path, read_sonic_visualiser(path).finished(path, kind))
    if may_be_timed and _is_json_list(path):
        return FileReading(path, read_avianz(path).finished(path, kind))
    sheets = read_sheets(path)
    if may_be_timed and (table := timed_table_of(path, sheets, picks, insist=must_be_timed)):
        if kind == "verdicts" or (kind is None and is_review_sheet(table)):
            return FileReading(path, read_review_sheet(table), sheets, table)
        found = read_program_file(path, sheets, picks, insist=must_be_timed)
        if found := found or read_plain_table(path, sheets, picks, insist=must_be_timed):
            return FileReading(path, found.finished(path, kind), sheets, table)
    if must_be_timed:
        raise AmbiguousTable(path, "needs columns for the start of each sound, and its end or duration")
    return FileReading(path, _read_untimed(path, sheets, kind, picks), sheets)


def is_model_file(path: Path) -> bool:
    """Return whether a file is a packed model, by its suffix or by the name of its first zip member.

    Being a zip file is not enough, since an XLSX workbook is one too.
    """
    if path.suffix.lower() == ".earmark-model":
        return True
    if not path.is_file():
        return False
    start = read_start(path, 64)
    first_member = start[30:]  # Its name follows a header of 30 bytes.
    return start.startswith(b"PK") and first_member.startswith(b"model.")


def tables_in(paths: Sequence[Path], progress: Progress) -> list[Path]:
    """Return the paths with each folder replaced by the tables and annotation files in it."""
    files = []
    for path in paths:
        if not path.is_dir():
            files.append(path)
            continue
        names = [name for name in find_files(path, SUFFIXES, progress) if not _COMPANION_FILES.search(name)]
        if not names:
            raise InputError(path, "holds no tables or annotation files")
        files += [path / name for name in names]
    return files


def is_timed_table(path: Path) -> bool:
    """Return whether a table's first rows are annotations.

    With no header, rows of nothing but numbers are not, since they may be features.
    """
    table = timed_table_of(path, read_sheets(path), picks={}, insist=False)
    if table is None:
        return False
    if table.header:
        return True
    return any(
        len(cells) < 3 or as_number(cells[-1]) is None or as_number(cells[2]) is None
        for _, cells in table.head
    )


def table_to_show(path: Path, picks: ColumnPicks) -> Table | None:
    """Return the table as it is split, for the user to pick columns from, or None if the file is no table."""
    with suppress(InputError):
        if _is_xml(path) or _is_json_list(path):
            return None
        sheets = read_sheets(path)
        with suppress(InputError):
            table = timed_table_of(path, sheets, picks, insist=False) or find_mlsp_table(path, sheets)
            return table or read_table(path, picks, sheets)
        return widest_table(path, sheets)
    return None


def _read_untimed(path: Path, sheets: Sequence[Sheet], kind: str | None, picks: ColumnPicks) -> Content:
    """Read a table that has no times as a species list, a label table or a table of sites."""
    guessing = not kind and not picks
    if kind == "species" or (guessing and is_species_table(path, sheets)):
        return read_species(path, sheets)
    if kind == "sites":
        return read_sites(path, sheets)
    try:
        return read_labels(path, picks, sheets)
    except AmbiguousTable:
        site_table = find_site_table(path, sheets) if guessing else None
        if site_table is None or any(map(is_label_heading, site_table.header)):
            raise
        return read_sites(path, sheets)


def _is_xml(path: Path) -> bool:
    return first_character(path) == "<"


def _is_json_list(path: Path) -> bool:
    """Return whether a file starts as a JSON list of lists or objects does, which is AviaNZ's layout."""
    return re.match(rb"[^\x21-\x7e]*\[[\s\0]*[\[\]{]", read_start(path, 256)) is not None
