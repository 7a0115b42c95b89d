"""Saying what a file seems to be, when it is text or a workbook that no reader takes."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from ..core.errors import Cure, InputError
from ..runtime.phrases import first_few
from .labels.label_rows import is_label_heading
from .tables.cell_kinds import is_media_name
from .tables.headers import widest_table
from .tables.numbers import as_number
from .tables.rows import count_filled
from .tables.sheets import Sheet
from .tables.table import AmbiguousTable, Table

CHOOSE_RESULTS = Cure(
    window="Choose the table of results or labels, or drop the whole folder that holds them",
    command="Give the table of results or labels, or the whole folder that holds them",
)
_SETTING_HEADINGS = {"parameter", "parameters", "param", "setting", "settings", "option", "key", "property"}
_SETTING_LINE = re.compile(r"\[[\w .-]+\]$|[^\W\d][\w ().-]*(=|: )")
_MOST_WORDS_IN_A_NAME = 6
_ADD_LABELS = "Add a column with the species in each, under the headings 'file' and 'labels'"
_ADD_HEADING = "To make it a species list, put the heading 'species' on its first line"


def refusal_of(path: Path, sheets: Sequence[Sheet]) -> InputError:
    """Return the error for a table in which neither recordings nor times were found.

    It is an `AmbiguousTable` if picking the columns could help.
    """
    table = widest_table(path, sheets)
    rows = [cells for _, cells in table.sheet.head]
    firsts = [next(filter(None, cells)) for cells in rows]
    if firsts[0].startswith("{"):
        return InputError(path, "seems to be JSON, of a kind that Earmark does not read", cure=CHOOSE_RESULTS)
    if _SETTING_HEADINGS.intersection(table.keys[:1]) or _most(map(_SETTING_LINE.match, firsts)):
        return InputError(path, "seems to be a program's settings", cure=CHOOSE_RESULTS)
    if _most(len(text.split()) > _MOST_WORDS_IN_A_NAME and not is_media_name(text) for text in firsts):
        return InputError(path, "seems to be notes or a log, not a table", cure=CHOOSE_RESULTS)
    if _most(count_filled(cells) > 1 for cells in rows):
        return _refusal_of_columns(table)
    if _most(map(is_media_name, firsts[1:] or firsts)):
        cause = "seems to be a list of recordings that does not say what is in them"
        return InputError(path, cause, cure=Cure(_ADD_LABELS, _ADD_LABELS))
    if _most(as_number(text) is not None for text in firsts[1:] or firsts):
        return InputError(path, "seems to be one column of numbers", cure=CHOOSE_RESULTS)
    cause = f"seems to be one column of names or notes, such as {firsts[-1][:60]!r}"
    return InputError(path, cause, cure=Cure(_ADD_HEADING, _ADD_HEADING))


def _refusal_of_columns(table: Table) -> AmbiguousTable:
    if not table.header:
        return AmbiguousTable(
            table.path, "seems to be a table with no header row to say what its columns hold"
        )
    if species := next(filter(is_label_heading, table.header), None):
        return AmbiguousTable(
            table.path,
            f"seems to name species, under {species!r}, but no heading says where or when they were heard",
            cure=Cure(
                window="Say in the import preview which columns hold the file or the times, or have it read "
                "as species",
                command="Name the column of files or times with --column ROLE=HEADING, or make it a species "
                "list with --as species",
            ),
        )
    headings = first_few([repr(heading[:40]) for heading in table.header if heading], 6)
    return AmbiguousTable(table.path, f"seems to be a table whose headings Earmark does not know: {headings}")


def _most(tests: Iterable[object]) -> bool:
    """Return whether more than half of some values are true."""
    results = list(map(bool, tests))
    return 2 * sum(results) > len(results)
