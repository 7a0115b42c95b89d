"""Nighthawk's CSV files and Raven tables. Its labels are read with Audacity's."""

from ..annotations.columns import timed_columns
from ..annotations.mark import MarkFile
from ..annotations.rows import mark_rows, read_marks
from ..tables.table import Table
from .program import Program
from .raven import RAVEN_COLUMNS

NAME = "Nighthawk"
_RANKS = ("order", "family", "group", "species")
"""It has a column for each, and the finest that it is sure of is its predicted category."""
_COLUMNS = (*RAVEN_COLUMNS, "filename", "path", *_RANKS, *(f"prob{rank}" for rank in _RANKS))


def _read(table: Table) -> MarkFile:
    columns = timed_columns(
        table,
        file=("path", "beginpath", "filename", "beginfile"),
        label=("predictedcategory",),
        confidence=("prob",),
        low=(),  # The band is the model's own, whatever the call.
        high=(),
    )
    found = MarkFile("nighthawk", detector=NAME, columns=columns)
    return read_marks(table, found, mark_rows(table, found), _COLUMNS)


NIGHTHAWK = Program(NAME, ("startsec endsec predictedcategory", "begintime endtime predictedcategory"), _read)
