"""Species lists: telling their layouts apart, and reading those that name the species in cells."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

from ...core.errors import InputError
from ...runtime.phrases import some
from ..tables.sheets import Sheet, read_sheets
from ..tables.table import AmbiguousTable, Picks, Table, heading_key, read_table
from .kaleidoscope import is_kaleidoscope, manual_ids
from .label_matrix import as_flag, flag, matrix_rows
from .label_rows import LABEL_HEADINGS, NO_SPECIES, NOT_CHECKED, LabelRow, LabelTable, spellings, split_list
from .mlsp_labels import find_mlsp_table, mlsp_rows

_NUMBERED = re.compile(rf"({'|'.join(LABEL_HEADINGS)})\d+")


def read_labels(path: Path, picks: Picks | None = None, sheets: Sequence[Sheet] | None = None) -> LabelTable:
    """Raises `InputError` rather than guess at a layout that it does not know."""
    sheets = read_sheets(path) if sheets is None else sheets
    warnings: list[str] = []
    if not picks and (table := find_mlsp_table(path, sheets)):
        layout, columns, rows = "mlsp", {}, mlsp_rows(table, warnings)
    else:
        table = read_table(path, picks, sheets)
        layout, column, rows = _layout(table, warnings)
        columns = {"file": table.file_column} | ({} if column is None else {"label": column})
    if not (found := list(rows)):
        raise InputError(path, "has a header but no rows")
    spelling = spellings((label for row in found for label in row.labels or ()), warnings)

    @cache
    def spelt(labels: tuple[str, ...] | None) -> tuple[str, ...] | None:
        return labels and tuple(dict.fromkeys(spelling.get(label, label) for label in labels))

    for at, (row, file, labels, absent) in enumerate(found):
        found[at] = LabelRow(row, file, spelt(labels), spelt(absent) or ())
    return LabelTable(found, [f"{path}: {warning}" for warning in warnings], layout, columns)


def is_label_heading(heading: str) -> bool:
    return heading_key(heading).rstrip("0123456789") in (*LABEL_HEADINGS, "secondarylabels")


def _layout(table: Table, warnings: list[str]) -> tuple[str, int | None, Iterator[LabelRow]]:
    column = table.role("label", LABEL_HEADINGS)
    if not table.header:
        column = (0 if table.file_column else 1) if column is None else column
    elif column is not None and is_kaleidoscope(table) and table.keys[column : column + 1] == ["manualid"]:
        return "kaleidoscope", column, manual_ids(table, warnings)
    elif column is None and (numbered := _numbered_columns(table)):
        named = any(as_flag(cells[at]) is None for _, _, cells in table.records() for at in numbered)
        column = numbered[0] if named else None
    if column is None:
        return "matrix", None, matrix_rows(table, warnings)
    return "birdclef" if "primarylabel" in table.keys else "list", column, _lists(table, column, warnings)


def _lists(table: Table, column: int, warnings: list[str]) -> Iterator[LabelRow]:
    secondary, present = table.column(["secondarylabels"]), table.column(["present", "presence"])
    columns = [column] if secondary in (None, column) else [column, secondary]
    columns += [at for at in _numbered_columns(table) if at != column]
    unused = [
        h for at, h in enumerate(table.header) if h and at not in (*columns, present, table.file_column)
    ]
    if unused:
        warnings.append(
            f"labels were taken from {table.heading(column)!r}; not used as labels: {some(unused)}"
        )
    records, texts, guessed = [], {}, not table.header and "label" not in table.picks
    for row, file, cells in table.records():
        # A list that was not quoted spills into the cells on its right.
        spilt = (
            [cell for cell in cells[max(len(table.header), 2) :] if cell] if table.header or guessed else []
        )
        if spilt and table.header and column != len(table.header) - 1:
            raise InputError(table.path, "has more cells than the header; put quotes around lists", row=row)
        listed = (*[cells[at] for at in columns if at < len(cells)], *spilt)
        if guessed and any(re.fullmatch(r"[\d.,]+", cell) for cell in listed):
            raise AmbiguousTable(table.path, "has numbers but no header row to say what they mean", row=row)
        wanted = present is None or flag(table, row, present, cells)
        records.append((row, file, texts.setdefault(listed, listed), wanted))
    plain = [text for listed in texts for text in listed if not text.startswith("[")]
    commas = not any(re.search(r"[;|\n]", text) for text in plain)
    if example := next((text for text in plain if "," in text), None):
        meaning = "to separate labels" if commas else "as part of a name"
        warnings.append(f"commas were taken {meaning}, as in {example!r}")
    placeholders: set[str] = set()
    lists: dict[tuple[str, ...], tuple[str, ...] | None] = {}
    for listed in texts:
        names = [name for text in listed for name in split_list(text, commas)]
        labels = tuple(name for name in names if name.casefold() not in NO_SPECIES | NOT_CHECKED)
        placeholders.update(set(names) - set(labels))
        lists[listed] = (
            None if not labels and any(name.casefold() in NOT_CHECKED for name in names) else labels
        )
    for row, file, listed, wanted in records:
        labels = lists[listed]
        yield LabelRow(row, file, labels) if wanted or labels is None else LabelRow(row, file, (), labels)
    for name in sorted(placeholders):
        meaning = "no species" if name.casefold() in NO_SPECIES else "not checked"
        warnings.append(f"{name!r} was taken to mean {meaning}")


def _numbered_columns(table: Table) -> list[int]:
    """Columns such as ``species 2`` and ``species 3``, which continue a list."""
    return [at for at, key in enumerate(table.keys) if _NUMBERED.fullmatch(key)]
