"""Chirpity's CSV files and Raven tables. Its labels are read with Audacity's.

It scores a record 2 once a person has confirmed it, and its CSV spells that ``confirmed``.
"""

from collections.abc import Iterator
from datetime import datetime

from ...core.annotation import Verdict
from ..annotations.columns import first_cells_under, role_columns
from ..annotations.mark import MarkFile
from ..annotations.rows import MarkRow, mark_rows, read_marks
from ..annotations.scores import are_grades
from ..tables.numbers import as_number
from ..tables.rows import Row
from ..tables.table import AmbiguousTable, Table
from .program import Program
from .raven import RAVEN_COLUMNS, selections

NAME = "Chirpity"
_WINDOW_S = 3.0
_HIGH_HZ = 15_000
_RAVEN_KEYS = {"begintime", "lowfreq", "highfreq", "commonname", "confidence", "beginpath", "fileoffset"}
_COLUMNS = (
    *RAVEN_COLUMNS,
    *("detectionstart", "detectionend", "latinname", "label", "callcount", "position", "latitude"),
    *("longitude", "place", "model"),
)


def _read(table: Table) -> MarkFile:
    start = ("begintime", "start", "fileoffset", "position")
    columns = role_columns(table, start=start, label=("commonname",), low=(), high=())
    if "start" not in columns:
        raise AmbiguousTable(table.path, "is Chirpity's, but has no column for the start within the file")
    found = MarkFile("chirpity", detector=NAME, columns=columns)
    return read_marks(table, found, selections(table, found, _records(table, found)), _COLUMNS)


def _records(table: Table, found: MarkFile) -> Iterator[MarkRow]:
    """Yield each row's mark, with its verdict and, in a CSV, the length between its two clock times."""
    score, latin = found.columns.get("confidence"), table.column(["latinname"])
    clocks = None if found.columns.keys() & {"end", "duration"} else table.column(["detectionstart"])
    confirmed = set()

    def unscored() -> Iterator[Row]:
        for row, cells in table.body():
            if score is not None and (cells[score].casefold() == "confirmed" or as_number(cells[score]) == 2):
                confirmed.add(row)
                cells = [*cells[:score], "", *cells[score + 1 :]]
            yield row, cells

    unclocked = False
    for mark, cells in mark_rows(table, found, unscored(), lasting_s=None if clocks is None else _WINDOW_S):
        if clocks is not None:
            if seconds := _seconds_between(cells[clocks], cells[table.require(["detectionend"])]):
                mark = mark._replace(end_s=round(mark.start_s + seconds, 9))
            unclocked = unclocked or not seconds
        if latin is not None:
            found.scientific_names[mark.label] = cells[latin]
        yield (mark._replace(verdict=mark.verdict or Verdict.YES) if mark.row in confirmed else mark), cells
    if unclocked:
        found.warnings.append(
            f"some clock times are not as Chirpity writes them, so those rows were given {_WINDOW_S:g} s"
        )


def _seconds_between(start: str, end: str) -> float:
    """Return the time from one date to a later one, or 0 if they are not that."""
    try:
        return max((datetime.fromisoformat(end) - datetime.fromisoformat(start)).total_seconds(), 0)
    except (ValueError, TypeError):
        return 0


def _is_its_raven_table(table: Table) -> bool:
    """Return whether a Raven table has just one name for each bird, and a band from 0 Hz for all.

    A person's table may too, so it needs Chirpity's own high edge, or scores that are no grades.
    """
    keys = set(table.keys)
    if not keys >= _RAVEN_KEYS or keys & {"speciescode", "scientificname"}:
        return False
    lows, highs, scores = (first_cells_under(table, key) for key in ("lowfreq", "highfreq", "confidence"))
    is_its_band = set(map(as_number, highs)) <= {_HIGH_HZ} and set(map(as_number, scores)) <= {1, 2}
    return not any(map(as_number, lows)) and (is_its_band or not are_grades(scores))


CHIRPITY = Program(NAME, ("file detectionstart detectionend commonname",), _read, _is_its_raven_table)
