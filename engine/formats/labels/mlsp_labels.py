"""The MLSP 2013 layout: numbered recordings and species, whose names are in two files beside it."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from ...core.errors import InputError
from ..tables.headers import find_table
from ..tables.numbers import as_number
from ..tables.sheets import Sheet, read_sheets
from ..tables.table import Table
from .label_rows import LabelRow

_FILES_STEM = "rec_id2filename"
_SPECIES_STEM = "species_list"


def find_mlsp_table(path: Path, sheets: Sequence[Sheet]) -> Table | None:
    """Return the table that is headed ``rec_id,[labels]``, if the file has one."""
    return find_table(path, sheets, lambda keys: [key for key in keys if key] == ["recid", "labels"])


def mlsp_rows(table: Table, warnings: list[str]) -> Iterator[LabelRow]:
    """Yield each recording's labels, by name where the files of names are at hand, and else by number."""
    files = _names_beside(table.path, _FILES_STEM, id_key="recid", name_keys=("filename", "file"))
    species = _names_beside(table.path, _SPECIES_STEM, id_key="classid", name_keys=("code", "species"))
    if files is None:
        warnings.append(f"{_FILES_STEM}.txt is not beside it, so each rec_id was taken for a file's name")
    if species is None:
        warnings.append(f"{_SPECIES_STEM}.txt is not beside it, so the species are named by their numbers")

    def look_up(row: int, text: str, names: dict[str, str] | None, stem: str) -> str:
        if names is None:
            return _id(text)
        if _id(text) not in names:
            raise InputError(table.path, f"{text!r} is not in {stem}.txt", row=row)
        return names[_id(text)]

    for row, (recording, *cells) in table.body():
        numbers = [part for cell in cells for part in cell.replace(",", " ").replace(";", " ").split()]
        if numbers == ["?"]:
            labels = None
        else:
            labels = tuple(look_up(row, number, species, _SPECIES_STEM) for number in numbers)
        yield LabelRow(row, look_up(row, recording, files, _FILES_STEM), labels)


def _id(text: str) -> str:
    """Return an id in one spelling, so that ``7``, ``07`` and ``7.0`` are the same."""
    number = as_number(text)
    return str(int(number)) if number is not None and number.is_integer() else text


def _names_beside(labels: Path, stem: str, id_key: str, name_keys: Sequence[str]) -> dict[str, str] | None:
    """Return the names by id from the file called ``stem`` beside the labels, or None if there is none."""
    candidates = (labels.with_name(stem + suffix) for suffix in (".txt", ".csv", labels.suffix))
    path = next(filter(Path.is_file, candidates), None)
    if path is None:
        return None
    table = find_table(path, read_sheets(path), lambda keys: id_key in keys)
    if table is None:
        raise InputError(path, f"needs the columns {id_key.removesuffix('id')}_id and {name_keys[0]}")
    id_column, name_column = table.require([id_key]), table.require(name_keys)
    return {_id(cells[id_column]): cells[name_column] for _, cells in table.body() if cells[name_column]}
