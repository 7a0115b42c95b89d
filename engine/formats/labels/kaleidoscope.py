"""Kaleidoscope's tables: meta.csv and id.csv, with a row a file, and cluster.csv, with a row a sound."""

from collections.abc import Callable, Iterator
from functools import lru_cache

from ..tables.table import Table
from .label_rows import NO_SPECIES, LabelRow, split_list

UNNAMED = frozenset({"noid", "no id", "unknown", "unchecked", "?"})
NOISE = NO_SPECIES | {"noise"}


def is_kaleidoscope(table: Table) -> bool:
    return "infile" in table.keys


def file_namer(table: Table, file_column: int) -> Callable[[list[str]], str]:
    """Recorders at two sites give their files the same names, so the folder belongs to the name."""
    if "file" in table.picks and table.keys[file_column : file_column + 1] != ["infile"]:
        return lambda cells: cells[file_column]
    folders = [at for key in ("indir", "folder") if (at := table.column([key])) is not None]
    folders = folders if is_kaleidoscope(table) else []

    @lru_cache(4096)  # So that the rows of one file share one string.
    def joined(*parts: str) -> str:
        return parts[0] if len(parts) == 1 else "/".join(filter(None, parts)).replace("\\", "/")

    columns = [*folders[-1:], file_column]
    return lambda cells: cells[file_column] and joined(*[cells[at] for at in columns])


def manual_ids(table: Table, warnings: list[str]) -> Iterator[LabelRow]:
    """A file with no MANUAL ID is one that nobody has listened to."""
    manual, automatic = table.require(["manualid"]), table.column(["autoid"])
    name, ignored = file_namer(table, table.file_column), 0
    for row, _, cells in table.records():
        table.check_width(row, cells)
        names = [n for part in split_list(cells[manual], True) for n in split_list(part, False)]
        names = [each for each in names if each.casefold() not in UNNAMED]
        ignored += not names and automatic is not None and bool(cells[automatic])
        yield LabelRow(
            row, name(cells), tuple(n for n in names if n.casefold() not in NOISE) if names else None
        )
    if ignored:
        warnings.append(
            f"files with an AUTO ID but no MANUAL ID were left unchecked ({ignored:,}); "
            "to bring those in, import the table as detections"
        )
