"""The MLSP 2013 layout: numbered recordings and species, whose names are in two files beside it."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from ...core.errors import InputError
from ..tables.sheets import Sheet, read_sheets
from ..tables.table import Table, as_number, find_table
from .label_rows import LabelRow

_FILES, _SPECIES = "rec_id2filename", "species_list"


def find_mlsp_table(path: Path, sheets: Sequence[Sheet]) -> Table | None:
    return find_table(path, sheets, lambda keys: [key for key in keys if key] == ["recid", "labels"])


def mlsp_rows(table: Table, warnings: list[str]) -> Iterator[LabelRow]:
    files = _names(table.path, _FILES, "recid", ("filename", "file"))
    species = _names(table.path, _SPECIES, "classid", ("code", "species"))
    if files is None:
        warnings.append(f"{_FILES}.txt is not beside it, so each rec_id was taken for a file's name")
    if species is None:
        warnings.append(f"{_SPECIES}.txt is not beside it, so the species are named by their numbers")

    def named(row: int, text: str, names: dict[str, str] | None, listing: str) -> str:
        if names is not None and _id(text) not in names:
            raise InputError(table.path, f"{text!r} is not in {listing}.txt", row=row)
        return _id(text) if names is None else names[_id(text)]

    for row, (recording, *cells) in table.body():
        numbers = [part for cell in cells for part in cell.replace(",", " ").replace(";", " ").split()]
        labels = None if numbers == ["?"] else tuple(named(row, n, species, _SPECIES) for n in numbers)
        yield LabelRow(row, named(row, recording, files, _FILES), labels)


def _id(text: str) -> str:
    number = as_number(text)
    return str(int(number)) if number is not None and number.is_integer() else text


def _names(labels: Path, stem: str, key: str, headings: Sequence[str]) -> dict[str, str] | None:
    beside = (labels.with_name(stem + suffix) for suffix in (".txt", ".csv", labels.suffix))
    if (path := next((path for path in beside if path.is_file()), None)) is None:
        return None
    if (table := find_table(path, read_sheets(path), lambda keys: key in keys)) is None:
        raise InputError(path, f"needs the columns {key[:-2]}_id and {headings[0]}")
    number, name = table.require([key]), table.require(headings)
    return {_id(cells[number]): cells[name] for _, cells in table.body() if cells[name]}
