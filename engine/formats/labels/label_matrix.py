"""Label tables with a 0/1 column for each species."""

from collections import Counter
from collections.abc import Iterator

from ...core.errors import InputError
from ...runtime.phrases import first_few
from ..tables.asides import TOTAL
from ..tables.cell_kinds import as_flag
from ..tables.numbers import as_number
from ..tables.table import AmbiguousTable, Table
from .label_rows import LabelRow

_NOT_SPECIES = frozenset(
    (
        *("id", "fold", "site", "channel", "count", "total", "empty", "checked", "verified", "duration"),
        *("notes", "date", "time", "recorder", "latitude", "longitude", "cardspecies", "classnumber"),
        *("nspecies", "numberofspecies", "speciescount", "richness", "sum"),
    )
)
_NOT_A_FLAG = "?"
"""Stands for every other value, in the counts of a column's values."""


def matrix_rows(table: Table, warnings: list[str]) -> Iterator[LabelRow]:
    """Yield each file's labels: present where it has a 1, and absent where it has a 0."""
    value_counts = _count_values(table)
    if not any(value_counts):
        return
    names = _column_names(table)
    species_columns = _species_columns(table, names, value_counts, warnings)
    for row, file, cells in _records(table):
        table.check_width(row, cells)
        present, absent = [], []
        for column in species_columns:
            if not cells[column]:
                continue
            if read_flag(table, row, column, cells):
                present.append(names[column])
            else:
                absent.append(names[column])
        yield LabelRow(row, file, tuple(present), tuple(absent))


def _records(table: Table) -> Iterator[tuple[int, str, list[str]]]:
    """Yield the table's records but for a total that is out of date, which shows by counting past 1."""
    for row, file, cells in table.records():
        if TOTAL.fullmatch(file) and any((as_number(cell) or 0) > 1 for cell in cells):
            table.passed_over[row] = "total"
        else:
            yield row, file, cells


def _count_values(table: Table) -> list[Counter[str]]:
    """Count, in each column, each way of writing yes or no, and all other values together."""
    value_counts: list[Counter[str]] = [Counter() for _ in table.header]
    for _, _, cells in _records(table):
        for counts, cell in zip(value_counts, cells, strict=False):
            counts[_NOT_A_FLAG if as_flag(cell) is None else cell] += 1
    return value_counts


def _species_columns(
    table: Table, names: list[str], value_counts: list[Counter[str]], warnings: list[str]
) -> list[int]:
    """Return the columns that stand for species, or refuse a table that does not look like a matrix."""
    species, unused = [], []
    for column, name in enumerate(names):
        if not name or column == table.file_column:
            continue
        if _holds_flags(value_counts[column]) and table.keys[column] not in _NOT_SPECIES:
            species.append(column)
        else:
            unused.append(column)
    # In a table of other things, such as a recorder's log, a column or two of ones is a coincidence.
    with_ones = [column for column in species if any(map(as_flag, value_counts[column]))]
    unexplained = [column for column in unused if table.keys[column] not in _NOT_SPECIES]
    if not with_ones or len(unexplained) > (len(with_ones) if table.files_are_headed else 0):
        others = list(map(repr, table.other_headings([table.file_column])))
        raise AmbiguousTable(
            table.path,
            f"seems to list recordings under {table.heading(table.file_column)!r}, but it is not clear that "
            f"species are under {'any of ' * (len(others) > 1)}{first_few(others)}: it has no "
            "column called 'labels' or 'species', nor a 0/1 column for each species",
        )
    if all(names[column].isdigit() for column in species[-2:]) and (unused or len(species) > 9):
        raise InputError(
            table.path, "its species columns are headed by numbers; head each with the species' name"
        )
    warnings.append(
        f"each of these columns was taken for a species: {first_few([names[column] for column in species])}"
    )
    if others := table.other_headings((*species, table.file_column)):
        warnings.append(f"columns not taken as species: {first_few(others)}")
    return species


def _holds_flags(counts: Counter[str]) -> bool:
    """Return whether a column has a written no, or at least half of its filled cells are a yes or a no.

    A column with zeros is meant as a species, so its other values are refused rather than dropped.
    """
    has_zeros = any(cell and as_flag(cell) is False for cell in counts)
    filled = counts.total() - counts[""]
    return has_zeros or 2 * counts[_NOT_A_FLAG] <= filled


def _column_names(table: Table) -> list[str]:
    """Return the name of each column, which is usually its heading.

    Columns that are headed by numbers take their names from the row above, as in the NIPS4B challenge.
    """
    above = table.sheet.head[table.skipped - 2][1] if table.skipped > 1 else []
    numbered = [column for column, heading in enumerate(table.header) if as_number(heading) is not None]
    named_above = all(column < len(above) and any(map(str.isalpha, above[column])) for column in numbered)
    names = list(table.header)
    if len(numbered) > 1 and named_above:
        for column in numbered:
            names[column] = above[column]
    return [" ".join(name.split()) for name in names]


def read_flag(table: Table, row: int, column: int, cells: list[str]) -> bool:
    """Return the yes or no in one of the cells of a row, or refuse the row."""
    if (value := as_flag(cells[column])) is None:
        cure = "; if these are counts, write 1 for any above 0" if cells[column].isdecimal() else ""
        cause = f"{table.header[column]!r} should be 0 or 1, not {cells[column]!r}{cure}"
        raise InputError(table.path, cause, row=row)
    return value
