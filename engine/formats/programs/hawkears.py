"""HawkEars's CSV files, of versions 1 and 2, and its Raven tables. Its labels are read with Audacity's."""

from ..annotations.columns import first_cells_under, timed_columns
from ..annotations.mark import MarkFile
from ..annotations.rows import mark_rows, read_marks
from ..tables.numbers import as_number
from ..tables.table import Table
from .program import Program
from .raven import RAVEN_COLUMNS, selections

NAME = "HawkEars"
_NAMES = (
    "classcode",
    "name",
    "species",
    "classname",
    "commonname",
    "scientificname",
    "speciescode",
    "ebirdcode",
)
"""The first that a table has is what the run's labels for Audacity have too."""


def _read(table: Table) -> MarkFile:
    found = MarkFile("hawkears", detector=NAME, columns=timed_columns(table, label=_NAMES, low=(), high=()))
    rows = selections(table, found, mark_rows(table, found))
    return read_marks(table, found, rows, (*RAVEN_COLUMNS, *_NAMES))


def _is_of_version_2(table: Table) -> bool:
    """Return whether a table has headings that a person might choose too, and scores from 0 to 1."""
    if not {"recording", "name", "starttime", "endtime", "score"} <= set(table.keys):
        return False
    scores = map(as_number, first_cells_under(table, "score"))
    return all(score is not None and 0 <= score <= 1 for score in scores)


HAWKEARS = Program(
    NAME,
    (
        "filename starttime endtime classname classcode score",
        "begintime endtime commonname speciescode ebirdcode species confidence",
    ),
    _read,
    _is_of_version_2,
)
