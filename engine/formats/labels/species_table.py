"""A species list: each label with its common and scientific names."""

from collections.abc import Sequence
from pathlib import Path

from ...core.errors import InputError
from ...core.species import Species, tidy_name
from ..tables.headers import DEEPEST_HEADER
from ..tables.sheets import Sheet, first_error, read_sheets
from ..tables.table import FILE_HEADINGS, Table, heading_key, is_audio_name

_CODE = ("code", "speciescode", "label", "alphacode", "ebirdcode", "btocode", "primarylabel", "abbreviation")
_COMMON = ("commonname", "englishname", "common", "english", "vernacularname", "primarycomname", "comname")
_SCIENTIFIC = ("scientificname", "scientific", "latinname", "latin", "sciname", "binomial")
_VAGUE = ("species", "speciesname", "name")  # The label if nothing else is, or else the common name.


def read_species(path: Path, sheets: Sequence[Sheet] | None = None) -> list[Species]:
    """Read a species list. A label that is listed twice with different names is refused.

    With no column of codes, the common name is the label, or failing that the scientific one.
    """
    table = _species_table(path, read_sheets(path) if sheets is None else sheets)
    code, common, scientific, vague = map(table.column, (_CODE, _COMMON, _SCIENTIFIC, _VAGUE))
    label_column = next(column for column in (code, vague, common, scientific) if column is not None)
    if common is None and code is not None:
        common = vague
    found: dict[str, tuple[int, Species]] = {}
    for row, cells in table.body():
        table.check_width(row, cells)
        names = ["" if column is None else cells[column] for column in (label_column, common, scientific)]
        if any(map(_holds_another_row, names)):
            raise InputError(path, "a stray quotation mark joins it to the next row", row=row)
        species = Species(*map(tidy_name, names))
        if not species.label:
            raise InputError(path, f"has nothing under {table.header[label_column]!r}", row=row)
        first_row, earlier = found.setdefault(species.label.casefold(), (row, species))
        if earlier.names.casefold() != species.names.casefold():
            raise InputError(path, f"gives {species.label} other names than row {first_row} does", row=row)
    if not found:
        raise InputError(path, "lists no species")
    return [species for _, species in found.values()]


def is_species_table(path: Path, sheets: Sequence[Sheet]) -> bool:
    """Return whether a table has at least two of the columns for code, common name and scientific name.

    With only one, it may be a label table with an odd heading.
    """
    try:
        table = _species_table(path, sheets)
        return sum(table.column(keys) is not None for keys in (_CODE, _COMMON, _SCIENTIFIC)) > 1
    except InputError:
        return False


def _holds_another_row(cell: str) -> bool:
    """Return whether a cell has several lines and a separator, as a quote that is left open makes it."""
    return len(cell.splitlines()) > 1 and any(separator in cell for separator in ",;\t")


def _species_table(path: Path, sheets: Sequence[Sheet]) -> Table:
    """Return the table of species in a file, or refuse a file that has none or that lists recordings."""
    tables = [table for sheet in sheets if (table := _under_header(path, sheet))]
    if len(tables) > 1 and path.suffix.lower().startswith(".xls"):
        raise InputError(
            path, "has several worksheets that list species; save the one that you want on its own"
        )
    if not tables:
        raise first_error(sheets) or InputError(
            path, "needs a header row with the columns 'code', 'common name' or 'scientific name'"
        )
    table = max(tables, key=lambda table: len(table.header))
    first_cells = (cell for _, cells in table.head for cell in cells)
    if table.column(FILE_HEADINGS) is not None or any(map(is_audio_name, first_cells)):
        raise InputError(
            path, "has a column of files, so it holds the labels of recordings, not a species list"
        )
    return table


def _under_header(path: Path, sheet: Sheet) -> Table | None:
    """Return the table under the row with the most known headings, since a title may be just "Species"."""
    known = {*_CODE, *_COMMON, *_SCIENTIFIC, *_VAGUE}
    counts = [
        sum(heading_key(cell) in known and not cell.endswith(":") for cell in cells)
        for _, cells in sheet.head[:DEEPEST_HEADER]
    ]
    if not any(counts):
        return None
    return Table.under_header(path, sheet, counts.index(max(counts)))
