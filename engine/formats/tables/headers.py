"""Finding the table in a file: which of its sheets is meant, and which row is the header."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from pathlib import Path

from ...core.errors import InputError
from ...runtime.phrases import first_few
from .cell_kinds import is_media_name
from .numbers import as_number
from .rows import count_filled, trimmed
from .sheets import Sheet, first_error, read_sheets
from .table import FILE_HEADINGS, AmbiguousTable, ColumnPicks, Table, heading_key

DEEPEST_HEADER = 30
"""How many rows are searched for a header, which may lie under titles and notes."""


def has_any(keys: Collection[str], wanted: Collection[str]) -> bool:
    """Return whether a header, given as its heading keys, has any of the wanted ones."""
    return not set(keys).isdisjoint(wanted)


def find_table(
    path: Path,
    sheets: Sequence[Sheet],
    is_header: Callable[[list[str]], bool],
    picks: ColumnPicks | None = None,
) -> Table | None:
    """Return the table under the first row that ``is_header`` accepts, given that row's heading keys.

    If several separators show a header, the one that gives the most columns is taken. If several worksheets
    do, the file is refused.
    """
    tables = []
    for sheet in sheets:
        for index, (_, cells) in enumerate(sheet.head[:DEEPEST_HEADER]):
            # A heading that ends in a colon would be a title, such as "File:,survey.xlsx".
            keys = ["" if cell.endswith(":") else heading_key(cell) for cell in cells]
            if count_filled(cells) > 1 and is_header(keys) and not any(map(is_media_name, cells)):
                tables.append(Table.under_header(path, sheet, index, picks))
                break
    return _only_one(path, tables)


def _only_one(path: Path, tables: list[Table]) -> Table | None:
    if len(tables) > 1 and not tables[0].sheet.separator:
        names = first_few([table.sheet.name for table in tables])
        raise InputError(
            path,
            f"has several worksheets that could be meant ({names}); save the one that you want on its own",
        )
    return max(tables, key=lambda table: len(table.header), default=None)


def find_file_table(path: Path, sheets: Sequence[Sheet], picks: ColumnPicks | None = None) -> Table | None:
    """Return the table whose header has a column of file names, if there is one."""
    return find_table(path, sheets, lambda keys: has_any(keys, FILE_HEADINGS), picks)


def read_table(path: Path, picks: ColumnPicks | None = None, sheets: Sequence[Sheet] | None = None) -> Table:
    """Return a table that has a column of file names: by its heading, by the user's pick, or by its cells."""
    sheets = read_sheets(path) if sheets is None else sheets
    if table := find_file_table(path, sheets, picks):
        return table
    if picks and picks.get("file"):
        return widest_table(path, sheets, picks)
    if table := _only_one(path, [table for sheet in sheets if (table := _around_files(path, sheet, picks))]):
        if len(table.media_columns) > 1:
            headings = first_few([table.header[column] for column in table.media_columns])
            raise AmbiguousTable(path, f"has more than one column of file names: {headings}")
        return table
    raise first_error(sheets) or AmbiguousTable(
        path,
        "has no column called 'file', nor one of recordings' names with another beside it",
    )


def _around_files(path: Path, sheet: Sheet, picks: ColumnPicks | None) -> Table | None:
    """Return the table that starts at a sheet's first file name. The row above is its header if it could be.

    Without a header, the file names must come first.
    """
    rows = [cells for _, cells in sheet.head]
    index = next((at for at, cells in enumerate(rows[:DEEPEST_HEADER]) if _names_a_file(cells)), None)
    if index is None or all(len(cells) < 2 for cells in rows[index:]):
        return None
    untitled = [at for at, cells in enumerate(rows[:index]) if not _is_title(cells)]
    if not untitled:
        return Table.without_header(path, sheet, index, picks) if is_media_name(rows[index][0]) else None
    table = Table.under_header(path, sheet, untitled[-1], picks)
    return table if table.media_columns and all(as_number(cell) is None for cell in table.header) else None


def _is_title(cells: list[str]) -> bool:
    """Return whether a row above a table is a title or a note, such as ``Observer:,Ann``."""
    return count_filled(cells) < 2 or cells[0].endswith(":") or cells[0].startswith("# ")


def _names_a_file(cells: list[str]) -> bool:
    """Return whether a row has a file's name, and is no title or comment that mentions one."""
    return any(map(is_media_name, cells)) and not (cells[0].startswith("# ") or cells[0].endswith(":"))


def widest_table(path: Path, sheets: Sequence[Sheet], picks: ColumnPicks | None = None) -> Table:
    """Return the sheet with the most columns as a table, for the user to pick columns from.

    It starts at the first full row, which is the header unless it holds a number or a file name.
    """

    def preference(sheet: Sheet) -> tuple[bool, bool, int, int]:
        # Commas may be decimal ones, so tabs are trusted over them, and so are rows of a more even length.
        width = _median_width(sheet)
        evenness = max(Counter(len(cells) for _, cells in sheet.head).values(), default=0)
        return width > 1, sheet.separator == "\t", evenness if sheet.separator else 0, width

    sheet = max(sheets, key=preference, default=None)
    if sheet is None:
        raise InputError(path, "is empty")
    if not sheet.head:
        raise sheet.error or InputError(path, "is empty")
    width = _median_width(sheet)
    index = next(index for index, (_, cells) in enumerate(sheet.head) if len(trimmed(cells)) >= width)
    _, cells = sheet.head[index]
    if any(is_media_name(cell) or as_number(cell) is not None for cell in cells):
        return Table.without_header(path, sheet, index, picks)
    return Table.under_header(path, sheet, index, picks)


def _median_width(sheet: Sheet) -> int:
    widths = sorted(len(trimmed(cells)) for _, cells in sheet.head)
    return widths[len(widths) // 2] if widths else 0
