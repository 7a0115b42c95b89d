"""Telling what kind of file a user has brought, and reading it as that."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from ..core.errors import InputError
from ..core.species import Species
from ..media.folders import find_files
from ..runtime.progress import Progress
from .annotations.avianz import read_avianz
from .annotations.bare import find_bare_table, read_bare_table
from .annotations.columns import find_timed_table
from .annotations.mark import MarkFile
from .annotations.sonic_visualiser import read_sonic_visualiser
from .annotations.tables import read_timed_table
from .labels.label_rows import LabelTable, spellings
from .labels.label_table import is_label_heading, read_labels
from .labels.mlsp_labels import find_mlsp_table
from .labels.site_table import SiteTable, find_site_table, read_sites
from .labels.species_table import is_species_table, read_species
from .tables.sheets import Sheet, read_sheets
from .tables.table import AmbiguousTable, Picks, Table, any_table, as_number, is_media_name, read_table
from .tables.text import first_character, read_start

KINDS = ("labels", "annotations", "detections", "species", "sites")
SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".data", ".xml", ".svl")
_BESIDE = re.compile(
    r"(^|/)(config\.txt|readme[^/]*|~\$[^/]*|[^/]*_summary\.txt|[^/]*analysis_params\.csv)$", re.IGNORECASE
)
"""What recorders, BirdNET and Excel leave beside the files that matter."""
Content = LabelTable | MarkFile | SiteTable | list[Species]


@dataclass(frozen=True)
class FileReading:
    path: Path
    content: Content
    sheets: Sequence[Sheet] = ()


def read_any(path: Path, kind: str | None = None, picks: Picks | None = None) -> FileReading:
    """``kind`` is one of `KINDS`, if the user has said which."""
    picks, timed = picks or {}, kind in ("annotations", "detections")
    if is_media_name(path.name):
        raise InputError(
            path, "is a recording or an image; put it in the project's folder of them, and reload"
        )
    if timed or kind is None:
        if first_character(path) == "<":
            return FileReading(path, _finished(path, read_sonic_visualiser(path), kind))
        if _is_json_list(path):
            return FileReading(path, _finished(path, read_avianz(path), kind))
    sheets = read_sheets(path)
    if (timed or kind is None) and (table := _timed_table(path, sheets, picks, timed)):
        guessed = not table.header and not picks.keys() - {"end", "duration"}
        marks = read_bare_table(table) if guessed else read_timed_table(table)
        return FileReading(path, _finished(path, marks, kind), sheets)
    if timed:
        raise AmbiguousTable(path, "needs columns for the start of each sound, and its end or duration")
    if kind == "species" or (kind is None and not picks and is_species_table(path, sheets)):
        return FileReading(path, read_species(path, sheets), sheets)
    if kind == "sites":
        return FileReading(path, read_sites(path, sheets), sheets)
    try:
        return FileReading(path, read_labels(path, picks, sheets), sheets)
    except AmbiguousTable:
        sited = None if kind or picks else find_site_table(path, sheets)
        if sited is None or any(map(is_label_heading, sited.header)):
            raise
        return FileReading(path, read_sites(path, sheets), sheets)


def is_model_file(path: Path) -> bool:
    """By its name, or by its first member. An XLSX workbook is a zip file too."""
    if path.suffix.lower() == ".earmark-model":
        return True
    return (
        path.is_file()
        and (start := read_start(path, 64)).startswith(b"PK")
        and start[30:].startswith(b"model.")
    )


def tables_in(paths: Sequence[Path], progress: Progress) -> list[Path]:
    """Each folder gives way to the tables and annotation files in it."""
    files = []
    for path in paths:
        if not path.is_dir():
            files.append(path)
        elif found := [name for name in find_files(path, SUFFIXES, progress) if not _BESIDE.search(name)]:
            files += [path / name for name in found]
        else:
            raise InputError(path, "holds no tables or annotation files")
    return files


def is_timed(path: Path) -> bool:
    """Whether a table's first rows are annotations. With no header, a row of bare numbers is not."""
    table = _timed_table(path, read_sheets(path), {}, False)
    if table is None or table.header:
        return table is not None
    return any(
        len(cells) < 3 or as_number(cells[-1]) is None or as_number(cells[2]) is None
        for _, cells in table.head
    )


def table_to_show(path: Path, picks: Picks) -> Table | None:
    """The rows as they are split, for the user to pick columns from. None if the file is no table."""
    with suppress(InputError):
        if first_character(path) == "<" or _is_json_list(path):
            return None
        sheets = read_sheets(path)
        with suppress(InputError):
            table = _timed_table(path, sheets, picks, False) or find_mlsp_table(path, sheets)
            return table or read_table(path, picks, sheets)
        return any_table(path, sheets)
    return None


def _is_json_list(path: Path) -> bool:
    return re.match(rb"[^\x21-\x7e]*\[[\s\0]*[\[\]{]", read_start(path, 256)) is not None


def _timed_table(path: Path, sheets: Sequence[Sheet], picks: Picks, insist: bool) -> Table | None:
    if picks.get("start") == "":
        return None
    table = find_timed_table(path, sheets, picks, insist=insist)
    if table is None and not picks.get("file") and (table := find_bare_table(path, sheets, picks)):
        second = {} if picks.keys() & {"end", "duration"} else {"end": "2"}
        if picks.keys() - {"end", "duration"}:
            return replace(table, picks={"start": "1", **second, "label": "3", **picks})
    return table


def _finished(path: Path, found: MarkFile, kind: str | None) -> MarkFile:
    spelling = spellings((mark.label for mark in found.marks), found.warnings)
    if any(label != spelt for label, spelt in spelling.items()):
        found.marks = [mark._replace(label=spelling[mark.label]) for mark in found.marks]
    if kind == "detections":
        found.detector = found.detector or "detector"
        found.marks = [m if m.detector else m._replace(detector=found.detector) for m in found.marks]
    elif kind == "annotations" and (found.detector or any(mark.detector for mark in found.marks)):
        found.detector, found.marks = "", [mark._replace(detector="") for mark in found.marks]
    found.warnings = [f"{path}: {warning}" for warning in found.warnings]
    return found
