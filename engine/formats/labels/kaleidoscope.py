"""Kaleidoscope's tables: meta.csv and id.csv, with a row a file, and cluster.csv, with a row a sound."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from operator import itemgetter

from ..tables.table import Table
from .label_rows import NO_SPECIES, NOT_CHECKED, LabelRow, split_list

UNNAMED = NOT_CHECKED | {"noid", "no id", "unknown"}
"""The IDs that leave a sound unidentified."""
NOISE = NO_SPECIES | {"noise"}
"""The IDs that say that there is no species."""


def is_kaleidoscope(table: Table) -> bool:
    """Return whether a table has Kaleidoscope's layout, going by its IN FILE column."""
    return "infile" in table.keys


def file_name_reader(table: Table, file_column: int) -> Callable[[list[str]], str]:
    """Return a function that gives the file name in a row's cells, for a table of any layout.

    In Kaleidoscope's it puts the folder first, since recorders at two sites give their files the same names.
    """
    picked_another = "file" in table.picks and table.keys[file_column : file_column + 1] != ["infile"]
    if picked_another:
        return itemgetter(file_column)
    top_folder, subfolder = table.column(["indir"]), table.column(["folder"])
    folder_column = top_folder if subfolder is None else subfolder

    # Both are cached so that the rows of one file share one string.
    @lru_cache(4096)
    def alone(name: str) -> str:
        return name

    @lru_cache(4096)
    def in_folder(folder: str, name: str) -> str:
        path = f"{folder}/{name}" if folder and name else name
        return path.replace("\\", "/")

    if folder_column is None or not is_kaleidoscope(table):
        return lambda cells: alone(cells[file_column])
    return lambda cells: in_folder(cells[folder_column], cells[file_column])


def manual_id_rows(table: Table, warnings: list[str]) -> Iterator[LabelRow]:
    """Yield each file's labels from the MANUAL ID column. A file with none there is unchecked."""
    manual_column = table.require(["manualid"])
    auto_column = table.column(["autoid"])
    file_of = file_name_reader(table, table.file_column)
    only_automatic = 0
    for row, _, cells in table.records():
        table.check_width(row, cells)
        names = [
            name
            for part in split_list(cells[manual_column], commas=True)
            for name in split_list(part, commas=False)
            if name.casefold() not in UNNAMED
        ]
        if not names and auto_column is not None and cells[auto_column]:
            only_automatic += 1
        species = tuple(name for name in names if name.casefold() not in NOISE)
        yield LabelRow(row, file_of(cells), labels=species if names else None)
    if only_automatic:
        warnings.append(
            f"files with an AUTO ID but no MANUAL ID were left unchecked ({only_automatic:,}); "
            "to bring those in, import the table as detections"
        )
