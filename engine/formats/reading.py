"""Telling which kind of table or annotation file a user has brought, and reading it as that."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from ..core.errors import InputError
from ..core.species import Species
from .annotations.avianz import read_avianz
from .annotations.mark import MarkFile
from .annotations.plain_table import read_plain_table
from .annotations.review_sheet import ReviewSheet, is_review_sheet, read_review_sheet
from .annotations.sonic_visualiser import read_sonic_visualiser
from .annotations.textgrid import is_textgrid, read_textgrid
from .column_choices import ColumnChoice, remembered_choices
from .companions import companion_by_name
from .labels.label_rows import LabelTable, is_label_heading
from .labels.label_table import read_labels
from .labels.mlsp_labels import find_mlsp_table
from .labels.site_table import SiteTable, find_site_table, read_sites
from .labels.species_table import is_species_table, read_species
from .programs import read_program_file, timed_table_of
from .tables.cell_kinds import is_media_name
from .tables.headers import DEEPEST_HEADER, find_file_table, read_table, widest_table
from .tables.sheets import Sheet, read_sheets
from .tables.table import AmbiguousTable, ColumnPicks, Table, folded
from .tables.text import decoded, read_bytes, read_start, text_start
from .unknown_tables import CHOOSE_RESULTS, refusal_of

KINDS = ("labels", "annotations", "detections", "verdicts", "species", "sites")
"""What a user may say that a file holds."""
SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".data", ".xml", ".svl", ".textgrid")
"""The suffixes of tables and annotation files, in lower case."""
_TIMED_KINDS = ("annotations", "detections", "verdicts")
_XML, _JSON_LIST, _TEXTGRID = "XML", "a JSON list", "a Praat TextGrid"
_OWN_SIGNS = re.compile(r'<sv>|"Operator"')
"""What tells Sonic Visualiser's XML and AviaNZ's JSON from any other."""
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
    headings: tuple[str, ...] = ()
    picks: ColumnPicks = field(default_factory=dict)
    """The user's picks of columns that it was read with, whether given now or remembered."""
    remembered: ColumnChoice | None = None
    """The choice from an earlier import that the picks come from, if they do."""
    encoding: str = ""
    """Of its text, as people name it. It is empty for a workbook, XML or JSON."""
    notices: Sequence[str] = ()
    """Warnings for which the content has no place."""

    @property
    def warnings(self) -> list[str]:
        """What the user should know of how the file was read. Each starts with its path."""
        recalled = [f"{self.path}: {_recalled(self.remembered)}"] if self.remembered else []
        own = [] if isinstance(self.content, list | ReviewSheet) else self.content.warnings
        return [*recalled, *self.notices, *own]


def read_any(
    path: Path,
    kind: str | None = None,
    picks: ColumnPicks | None = None,
    encoding: str | None = None,
    choices: Sequence[ColumnChoice] = (),
) -> FileReading:
    """Read a table or an annotation file as one of `KINDS`.

    Unless the user has given ``kind``, the first of these that fits is taken: Sonic Visualiser's XML,
    AviaNZ's JSON, a TextGrid, a review sheet, a known program's table, any other table of timed rows, a
    species list, a label table, and a table of sites. With no ``picks``, the columns are those of the first
    of ``choices``, and then of the remembered ones, that was made for the file's headings.
    """
    if is_media_name(path.name):
        raise InputError(path, "is a recording or an image, not a table")
    if read_start(path).startswith(b"ooBinaryFile"):
        raise InputError(path, "is a binary Praat file; in Praat, choose Save as text file")
    if layout := _layout_without_columns(path, encoding):
        if kind not in (None, "annotations", "detections"):
            raise InputError(path, f"is {layout} and no table, so it cannot hold {kind}")
        return _read_without_columns(path, layout, kind, encoding)
    sheets = read_sheets(path, encoding)
    choice = None if picks or kind in ("species", "sites") else _choice_for(path, sheets, choices)
    remembered = choice if choice and choice.made_for else None
    picks = choice.picks if choice else picks or {}
    notices: list[str] = []
    try:
        content, table = _read_table(path, sheets, kind, picks, notices)
    except InputError as error:
        if remembered:
            error.cause += f"; {_recalled(remembered)}"
        elif (what := companion_by_name(path)) and not picks and not _resembles_marks(path, sheets):
            raise InputError(path, what, cure=CHOOSE_RESULTS) from error
        raise
    shown = table or _table_to_show(path, sheets, picks)
    return FileReading(
        path,
        content,
        sheets,
        table,
        headings=tuple(shown.header),
        picks=picks,
        remembered=remembered,
        encoding=shown.sheet.encoding,
        notices=notices,
    )


def table_to_show(
    path: Path, picks: ColumnPicks, encoding: str | None = None, choices: Sequence[ColumnChoice] = ()
) -> tuple[Table, ColumnChoice | None] | None:
    """Return a table as it is split, for the user to pick columns from, and the choice that holds for it.

    The arguments are as for `read_any`. The result is None if the file is no table.
    """
    with suppress(InputError):
        if not _layout_without_columns(path, encoding):
            sheets = read_sheets(path, encoding)
            choice = None if picks else _choice_for(path, sheets, choices)
            return _table_to_show(path, sheets, choice.picks if choice else picks), choice
    return None


def resembles_marks(path: Path, encoding: str | None = None) -> bool:
    """Return whether a file starts as one of marks or labels does, however damaged the rest of it is."""
    with suppress(InputError):
        if layout := _layout_without_columns(path, encoding):
            return layout == _TEXTGRID or _OWN_SIGNS.search(text_start(path, encoding)) is not None
        return _resembles_marks(path, read_sheets(path, encoding))
    return False


def _layout_without_columns(path: Path, encoding: str | None) -> str | None:
    """Return which of the layouts that are no tables a file starts as, if any."""
    start = text_start(path, encoding).lstrip()
    if start.startswith("<"):
        return _XML
    if re.match(r"\[\s*[\[\]{]", start):
        return _JSON_LIST
    return _TEXTGRID if is_textgrid(start) else None


def _read_without_columns(path: Path, layout: str, kind: str | None, encoding: str | None) -> FileReading:
    if layout == _TEXTGRID:
        text, encoding = decoded(path, read_bytes(path), encoding)
        return FileReading(path, read_textgrid(path, text).finished(path, kind), encoding=encoding)
    found = read_sonic_visualiser(path) if layout == _XML else read_avianz(path)
    return FileReading(path, found.finished(path, kind))


def _choice_for(path: Path, sheets: Sequence[Sheet], choices: Sequence[ColumnChoice]) -> ColumnChoice | None:
    """Return the first of the given choices, and then of the remembered ones, that fits a file."""
    for choice in (*choices, *remembered_choices()):
        if choice.fits(sheets) if choice.headings else not _table_to_show(path, sheets, {}).header:
            return choice
    return None


def _recalled(choice: ColumnChoice) -> str:
    return (
        f"the columns that you picked for {choice.made_for} were remembered and used: {choice.in_words()}. "
        "You can pick others (--column) or forget these (--forget-columns)"
    )


def _read_table(
    path: Path, sheets: Sequence[Sheet], kind: str | None, picks: ColumnPicks, notices: list[str]
) -> tuple[Content, Table | None]:
    """Return what a table holds and, if that is timed rows, the table that they were read from."""
    insist = kind in _TIMED_KINDS
    if insist or kind is None:
        # Finding the table is much of the cost of a small file, and a folder may hold thousands.
        may_be_sheet = kind == "verdicts" or (kind is None and _mentions_verdicts(sheets))
        table = timed_table_of(path, sheets, picks, insist=insist) if may_be_sheet else None
        if table and (kind == "verdicts" or is_review_sheet(table)):
            sheet = read_review_sheet(table)
            notices += [f"{path}: {notice}" for notice in table.notices()]
            return sheet, table
        found = read_program_file(path, sheets, picks, insist=insist) or read_plain_table(
            path, sheets, picks, insist=insist
        )
        if found:
            return found.finished(path, kind), found.table or timed_table_of(
                path, sheets, picks, insist=insist
            )
    if insist:
        raise AmbiguousTable(path, "needs columns for the start of each sound, and its end or duration")
    return _read_untimed(path, sheets, kind, picks, notices), None


def _mentions_verdicts(sheets: Sequence[Sheet]) -> bool:
    rows = (cells for sheet in sheets for _, cells in sheet.head[:DEEPEST_HEADER])
    return any("verdict" in folded("".join(cells)) for cells in rows)


def _read_untimed(
    path: Path, sheets: Sequence[Sheet], kind: str | None, picks: ColumnPicks, notices: list[str]
) -> Content:
    """Read a table that has no times as a species list, a label table or a table of sites."""
    guessing = not kind and not picks
    if kind == "species" or (guessing and is_species_table(path, sheets)):
        return read_species(path, sheets, notices, picks)
    if kind == "sites":
        return read_sites(path, sheets)
    try:
        return read_labels(path, picks, sheets)
    except AmbiguousTable as error:
        site_table = find_site_table(path, sheets) if guessing else None
        if site_table and not any(map(is_label_heading, site_table.header)):
            return read_sites(path, sheets)
        if _table_of_files(path, sheets, picks):
            raise
        raise refusal_of(path, sheets) from error


def _table_of_files(path: Path, sheets: Sequence[Sheet], picks: ColumnPicks) -> Table | None:
    with suppress(InputError):
        return find_mlsp_table(path, sheets) or read_table(path, picks, sheets)
    return None


def _table_to_show(path: Path, sheets: Sequence[Sheet], picks: ColumnPicks) -> Table:
    with suppress(InputError):
        if table := timed_table_of(path, sheets, picks, insist=False) or _table_of_files(path, sheets, picks):
            return table
    return widest_table(path, sheets)


def _resembles_marks(path: Path, sheets: Sequence[Sheet]) -> bool:
    """Return whether a table has the headings or first rows of timed marks, or the headings of labels."""
    try:
        if timed_table_of(path, sheets, {}, insist=False):
            return True
        table = find_file_table(path, sheets)
    except InputError:  # Only a table with such headings gets far enough to be refused.
        return True
    return table is not None and any(map(is_label_heading, table.header))
