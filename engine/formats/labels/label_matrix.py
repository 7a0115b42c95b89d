"""Species lists as a 0/1 column for each species."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

from ...core.errors import InputError
from ...runtime.phrases import some
from ..tables.table import AmbiguousTable, Table, as_number
from .label_rows import LabelRow

_NOT_SPECIES = frozenset(
    (
        *("id", "fold", "site", "channel", "count", "total", "empty", "checked", "verified", "duration"),
        *("notes", "date", "time", "recorder", "latitude", "longitude", "cardspecies", "classnumber"),
        *("nspecies", "numberofspecies", "speciescount", "richness", "sum"),
    )
)
_WORDS = {"true": True, "yes": True, "y": True, "x": True, "false": False, "no": False, "n": False, "": False}


def matrix_rows(table: Table, warnings: list[str]) -> Iterator[LabelRow]:
    values: list[Counter[str]] = [Counter() for _ in table.header]
    for _, _, cells in table.records():
        for seen, cell in zip(values, cells, strict=False):
            seen[cell if as_flag(cell) is not None else "?"] += 1
    if not any(values):
        return
    names, species, unused = _names(table), [], []
    for at in (at for at, name in enumerate(names) if name and at != table.file_column):
        filled = values[at].total() - values[at][""]
        # A column with zeros is meant as a species, so its other values are refused rather than dropped.
        like_flags = (
            any(cell and as_flag(cell) is False for cell in values[at]) or 2 * values[at]["?"] <= filled
        )
        (species if like_flags and table.keys[at] not in _NOT_SPECIES else unused).append(at)
    # In a table of other things, such as a recorder's log, a column or two of ones is a coincidence.
    marked = [at for at in species if any(map(as_flag, values[at]))]
    if not marked or sum(table.keys[at] not in _NOT_SPECIES for at in unused) > len(marked):
        raise AmbiguousTable(
            table.path, "needs a column called 'labels' or 'species', or a 0/1 column for each species"
        )
    if all(names[at].isdigit() for at in species[-2:]) and (unused or len(species) > 9):
        raise InputError(
            table.path, "its species columns are headed by numbers; head each with the species' name"
        )
    if unused:
        warnings.append(f"columns not taken as species: {some([table.header[at] for at in unused])}")
    for row, file, cells in table.records():
        table.check_width(row, cells)
        flags = [(names[at], flag(table, row, at, cells)) for at in species if cells[at]]
        yield LabelRow(
            row, file, tuple(n for n, yes in flags if yes), tuple(n for n, yes in flags if not yes)
        )


def _names(table: Table) -> list[str]:
    """Columns that are headed by numbers take their names from the row above, as in the NIPS4B challenge."""
    above = table.sheet.head[table.skipped - 2][1] if table.skipped > 1 else []
    numbered = [at for at, heading in enumerate(table.header) if as_number(heading) is not None]
    names = list(table.header)
    if len(numbered) > 1 and all(at < len(above) and any(map(str.isalpha, above[at])) for at in numbered):
        for at in numbered:
            names[at] = above[at]
    return [" ".join(name.split()) for name in names]


def flag(table: Table, row: int, column: int, cells: list[str]) -> bool:
    if (value := as_flag(cells[column])) is None:
        raise InputError(
            table.path, f"{table.header[column]!r} should be 0 or 1, not {cells[column]!r}", row=row
        )
    return value


@lru_cache(1024)
def as_flag(text: str) -> bool | None:
    number = as_number(text)
    return _WORDS.get(text.casefold()) if number is None else {0.0: False, 1.0: True}.get(number)
