"""A species list: each label with its common and scientific names."""

from collections.abc import Sequence
from pathlib import Path

from ...core.errors import InputError
from ...core.species import Species, tidy_name
from ..tables.sheets import Sheet, read_sheets
from ..tables.table import DEEPEST_HEADER, FILE_HEADINGS, Table, heading_key, is_audio_name, trimmed

_CODE = ("code", "speciescode", "label", "alphacode", "ebirdcode", "btocode", "primarylabel", "abbreviation")
_COMMON = ("commonname", "englishname", "common", "english", "vernacularname", "primarycomname", "comname")
_SCIENTIFIC = ("scientificname", "scientific", "latinname", "latin", "sciname", "binomial")
_VAGUE = ("species", "speciesname", "name")  # The label if nothing else is, or else the common name.


def read_species(path: Path, sheets: Sequence[Sheet] | None = None) -> list[Species]:
    """With no column of codes, the common name is the label, or failing that the scientific one."""
    table = _species_table(path, read_sheets(path) if sheets is None else sheets)
    code, common, scientific, vague = map(table.column, (_CODE, _COMMON, _SCIENTIFIC, _VAGUE))
    columns = (
        next(column for column in (code, vague, common, scientific) if column is not None),
        vague if common is None and code is not None else common,
        scientific,
    )
    found: dict[str, tuple[int, Species]] = {}
    for row, cells in table.body():
        table.check_width(row, cells)
        if any(
            at is not None and len(cells[at].splitlines()) > 1 and set(cells[at]) & set(",;\t")
            for at in columns
        ):
            raise InputError(path, "a stray quotation mark joins it to the next row", row=row)
        species = Species(*("" if at is None else tidy_name(cells[at]) for at in columns))
        if not species.label:
            raise InputError(path, f"has nothing under {table.header[columns[0]]!r}", row=row)
        first_row, earlier = found.setdefault(species.label.casefold(), (row, species))
        if earlier.names.casefold() != species.names.casefold():
            raise InputError(path, f"gives {species.label} other names than row {first_row} does", row=row)
    if not found:
        raise InputError(path, "lists no species")
    return [species for _, species in found.values()]


def is_species_table(path: Path, sheets: Sequence[Sheet]) -> bool:
    """Only if it has two of the three columns. With one, it may be a label table with an odd heading."""
    try:
        table = _species_table(path, sheets)
        return sum(table.column(keys) is not None for keys in (_CODE, _COMMON, _SCIENTIFIC)) > 1
    except InputError:
        return False


def _species_table(path: Path, sheets: Sequence[Sheet]) -> Table:
    tables = [table for sheet in sheets if (table := _under_header(path, sheet))]
    if len(tables) > 1 and path.suffix.lower().startswith(".xls"):
        raise InputError(
            path, "has several worksheets that list species; save the one that you want on its own"
        )
    if not tables:
        raise next((sheet.error for sheet in sheets if sheet.error), None) or InputError(
            path, "needs a header row with the columns 'code', 'common name' or 'scientific name'"
        )
    table = max(tables, key=lambda table: len(table.header))
    if table.column(FILE_HEADINGS) is not None or any(is_audio_name(c) for _, row in table.head for c in row):
        raise InputError(
            path, "has a column of files, so it holds the labels of recordings, not a species list"
        )
    return table


def _under_header(path: Path, sheet: Sheet) -> Table | None:
    """The header is the row that names the most of the columns, since a title may be just "Species"."""
    known = {*_CODE, *_COMMON, *_SCIENTIFIC, *_VAGUE}
    counts = [
        sum(heading_key(cell) in known and not cell.endswith(":") for cell in cells)
        for _, cells in sheet.head[:DEEPEST_HEADER]
    ]
    if not any(counts):
        return None
    at = counts.index(max(counts))
    cells = sheet.head[at][1]
    return Table(path, sheet, trimmed(cells), at + 1)
