"""The other columns of a label table, such as the site or the recordist, by which folds can be grouped."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from ..tables.sheets import Sheet
from ..tables.table import Picks, read_table
from .kaleidoscope import file_namer
from .label_rows import LabelTable
from .label_table import is_label_heading


def read_columns(
    path: Path, labels: LabelTable, picks: Picks, sheets: Sequence[Sheet]
) -> Iterator[tuple[str, str, str]]:
    """(file, heading, value) for each filled cell."""
    if "file" not in labels.columns:
        return
    table = read_table(path, picks, sheets)
    species = {label for row in labels.rows for label in (*(row.labels or ()), *row.absent)}
    wanted = [
        (at, heading)
        for at, heading in enumerate(table.header)
        if at not in labels.columns.values()
        and heading not in species
        and any(map(str.isalpha, heading))
        and not is_label_heading(heading)
    ]
    name = file_namer(table, table.file_column) if labels.format == "kaleidoscope" else None
    for _, file, cells in table.records() if wanted else ():
        yield from (
            (name(cells) if name else file, heading, cells[at]) for at, heading in wanted if cells[at]
        )
