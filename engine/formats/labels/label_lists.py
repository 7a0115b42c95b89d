"""Label tables that name the species in their cells, one to a cell or as a list."""

import re
from collections.abc import Collection, Iterable, Iterator

from ...core.errors import InputError
from ...runtime.phrases import counted, first_few
from ..annotations.scores import scores_in
from ..tables.cell_kinds import as_flag, kind_of_cell
from ..tables.numbers import as_number
from ..tables.table import AmbiguousTable, Table
from .label_matrix import read_flag
from .label_rows import (
    LABEL_HEADINGS,
    NO_SPECIES,
    NOT_CHECKED,
    PRESENCE_HEADINGS,
    LabelRow,
    is_label_heading,
    split_list,
)

_NUMBERED_HEADING = re.compile(rf"({'|'.join(LABEL_HEADINGS)})\d+")
_REVIEW_HEADINGS = ("detected", "heard", "verdict", "correct")
"""These too say what is present if they hold yes and no, but a blank under them is no answer."""
_COUNT_HEADINGS = ("count", "abundance", "individuals", "numberofbirds")
_GROUP_HEADINGS = ("site", "recordist")
"""The columns that are expected beside the labels, since folds are grouped by them."""
_PLACEHOLDERS = NO_SPECIES | NOT_CHECKED
_LabelCells = tuple[str, ...]
"""The cells of one row that hold labels, as they were written."""


def numbered_label_columns(table: Table) -> list[int]:
    """Return the columns such as ``species 2`` and ``species 3``, which continue a list."""
    return [column for column, key in enumerate(table.keys) if _NUMBERED_HEADING.fullmatch(key)]


def list_rows(table: Table, label_column: int, warnings: list[str]) -> Iterator[LabelRow]:
    """Yield each row's labels, from ``label_column`` and the columns that continue it.

    If there is a column called ``present``, or one of counts, a 0 in it makes the row's labels absent.
    """
    secondary_column = table.column(["secondarylabels"])
    presence_column = table.column(PRESENCE_HEADINGS)
    review_column = _review_column(table, label_column, warnings)
    count_column = table.column(_COUNT_HEADINGS, repeats=True)
    columns = [label_column]
    if secondary_column is not None and secondary_column != label_column:
        columns.append(secondary_column)
    columns += [column for column in numbered_label_columns(table) if column != label_column]
    groups = (table.column([key], repeats=True) for key in _GROUP_HEADINGS)
    unused = table.other_headings((*columns, presence_column, review_column, table.file_column, *groups))
    if not table.header and "label" not in table.picks:
        warnings.append("it has no header, and each row was read as a file and then its labels")
    elif unused or not ("label" in table.picks or is_label_heading(table.heading(label_column))):
        others = f"; not used as labels: {first_few(unused)}" if unused else ""
        warnings.append(f"labels were taken from {table.heading(label_column)!r}{others}")

    # What a comma means depends on the whole table, so no list is split until every row has been seen.
    records = []
    distinct: dict[_LabelCells, _LabelCells] = {}  # Rows that say the same share one tuple.
    zero_counts = 0
    for row, file, cells in table.records():
        label_cells = _label_cells(table, row, cells, columns)
        is_present = presence_column is None or read_flag(table, row, presence_column, cells)
        if count_column is not None and count_column not in columns and as_number(cells[count_column]) == 0:
            is_present = False
            zero_counts += 1
        if is_present and review_column is not None:
            is_present = as_flag(cells[review_column]) if cells[review_column] else None
        records.append((row, file, distinct.setdefault(label_cells, label_cells), is_present))
    _refuse_scores(table, distinct, ((row, label_cells) for row, _, label_cells, _ in records))
    if zero_counts:
        warnings.append(f"a count of 0 was taken for an absence, in {counted(zero_counts, 'row')}")
    kinds = {kind_of_cell(cell) for label_cells in distinct for cell in label_cells}
    if kinds - {"empty"} == {"flags"} and not (table.header or table.picks):
        raise AmbiguousTable(table.path, "says yes and no, but has no header row to say of which species")
    labels_of = _split_lists(distinct, warnings)
    for row, file, label_cells, is_present in records:
        labels = None if is_present is None else labels_of[label_cells]
        if is_present or labels is None:
            yield LabelRow(row, file, labels)
        else:
            yield LabelRow(row, file, labels=(), absent=labels)


def _review_column(table: Table, label_column: int, warnings: list[str]) -> int | None:
    """Return the column in which a person has said yes or no to each row's labels, if there is one."""
    column = table.column(_REVIEW_HEADINGS, repeats=True)
    if column is None or column == label_column or table.kind(column) != "flags":
        return None
    warnings.append(
        f"under {table.heading(column)!r}, a no was taken for an absence, and no answer for not checked"
    )
    return column


def _refuse_scores(
    table: Table, distinct: Collection[_LabelCells], rows: Iterable[tuple[int, _LabelCells]]
) -> None:
    """Refuse the first row in which a name has a score with it."""
    scores = scores_in({cell for cells in distinct for cell in cells if any(map(str.isalpha, cell))})
    for row, cells in rows if scores else ():
        if scored := next((cell for cell in cells if cell in scores), None):
            raise InputError(
                table.path,
                f"{scored!r} has a detector's score in it, but a table with no times is a person's; "
                "import the detector's results with their times, or take the scores out",
                row=row,
            )


def _label_cells(table: Table, row: int, cells: list[str], columns: list[int]) -> _LabelCells:
    """Return a row's cells in the label columns, and those on its right that an unquoted list spilt into."""
    listed = [cells[column] for column in columns if column < len(cells)]
    if table.header:
        width = len(table.header)
        if len(cells) > width and (spilt := [cell for cell in cells[max(width, 2) :] if cell]):
            if columns[0] != width - 1:
                raise InputError(
                    table.path, "has more cells than the header; put quotes around lists", row=row
                )
            listed += spilt
    elif "label" not in table.picks:  # Everything after the file name is taken for labels.
        listed += filter(None, cells[2:])
        if any(kind_of_cell(cell) in ("numbers", "file names") for cell in listed):
            cause = "has numbers or further file names, but no header row to say what they mean"
            raise AmbiguousTable(table.path, cause, row=row)
    return tuple(listed)


def _split_lists(
    distinct: Collection[_LabelCells], warnings: list[str]
) -> dict[_LabelCells, tuple[str, ...] | None]:
    """Return the labels that each row's cells name, or None where they say that it was not checked."""
    commas = _commas_separate(distinct, warnings)
    placeholders: set[str] = set()
    labels_of: dict[_LabelCells, tuple[str, ...] | None] = {}
    for label_cells in distinct:
        names = [name for text in label_cells for name in split_list(text, commas=commas)]
        labels = tuple(name for name in names if name.casefold() not in _PLACEHOLDERS)
        placeholders.update(set(names) - set(labels))
        unchecked = not labels and any(name.casefold() in NOT_CHECKED for name in names)
        labels_of[label_cells] = None if unchecked else labels
    for name in sorted(placeholders):
        meaning = "no species" if name.casefold() in NO_SPECIES else "not checked"
        warnings.append(f"{name!r} was taken to mean {meaning}")
    return labels_of


def _commas_separate(distinct: Collection[_LabelCells], warnings: list[str]) -> bool:
    """Return whether commas separate labels, as they do unless some list has another separator."""
    unbracketed = [text for label_cells in distinct for text in label_cells if not text.startswith("[")]
    commas = not any(re.search(r"[;|\n]", text) for text in unbracketed)
    if example := next((text for text in unbracketed if "," in text), None):
        meaning = "to separate labels" if commas else "as part of a name"
        warnings.append(f"commas were taken {meaning}, as in {example!r}")
    return commas
