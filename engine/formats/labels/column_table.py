"""The other columns of a label table, such as the site or the recordist, by which folds can be grouped."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from ..tables.headers import read_table
from ..tables.sheets import Sheet
from ..tables.table import ColumnPicks
from .kaleidoscope import file_name_reader
from .label_rows import LabelTable, is_label_heading


def read_columns(
    path: Path, labels: LabelTable, picks: ColumnPicks, sheets: Sequence[Sheet]
) -> Iterator[tuple[str, str, str]]:
    """Yield (file, heading, value) for each filled cell that holds neither a file name nor a label."""
    if "file" not in labels.columns:
        return
    table = read_table(path, picks, sheets)
    species = {label for row in labels.rows for label in (*(row.labels or ()), *row.absent)}
    other_columns = [
        (column, heading)
        for column, heading in enumerate(table.header)
        if column not in labels.columns.values()
        and heading not in species
        and any(map(str.isalpha, heading))
        and not is_label_heading(heading)
    ]
    file_of = file_name_reader(table, table.file_column) if labels.format == "kaleidoscope" else None
    if not other_columns:
        return
    for _, name, cells in table.records():
        file = file_of(cells) if file_of else name
        for column, heading in other_columns:
            if cells[column]:
                yield file, heading, cells[column]
