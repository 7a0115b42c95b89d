"""BirdNET's results: its own CSV, and its tables for R, Raven and Kaleidoscope, from the first to the latest.

Its labels for Audacity have no header, and are read with Audacity's.
"""

import re
from collections.abc import Iterable, Iterator

from ..annotations.columns import first_cells_under, timed_columns
from ..annotations.mark import MarkFile
from ..annotations.rows import MarkRow, mark_rows, read_marks
from ..annotations.scores import are_grades
from ..tables.cell_kinds import kind_of_cell
from ..tables.numbers import as_number
from ..tables.table import Table
from .program import Program
from .raven import RAVEN_COLUMNS, selections

NAME = "BirdNET"
_BOTH_NAMES = re.compile(r"(?P<scientific>[^,_]+)(?:, |_)(?P<common>.+)")
_COLUMNS = (
    *RAVEN_COLUMNS,
    *("scientificname", "sciname", "speciescode", "rank", "indir", "folder", "lat", "lon", "week"),
    *("overlap", "sensitivity", "minconf", "specieslist", "model"),
)


def _read(table: Table) -> MarkFile:
    # A column that a person has added gives the labels only if they have filled it in throughout.
    added = [key for key in ("species", "annotation") if key in table.keys]
    filled = [key for key in added if all(first_cells_under(table, key))]
    columns = timed_columns(
        table,
        label=(*filled, "commonname", "comname", "top1match", "speciesname"),
        confidence=("confidence", "top1dist"),
        low=(),  # The band is the model's own, whatever the call.
        high=(),
    )
    if "input" in table.keys and "file" not in table.picks:
        columns.setdefault("file", table.keys.index("input"))
    found = MarkFile("birdnet", detector=NAME, columns=columns)
    rows = named_rows(table, found, mark_rows(table, found), both_names="speciesname" in table.keys)
    return read_marks(table, found, selections(table, found, rows), _COLUMNS)


def named_rows(
    table: Table, found: MarkFile, rows: Iterable[MarkRow], *, both_names: bool
) -> Iterator[MarkRow]:
    """Yield all but the ``nocall`` rows, noting their files and the scientific names in ``found``.

    With ``both_names``, a label such as ``Turdus merula_Blackbird`` is split into the two.
    """
    scientific_column = table.column(["scientificname", "sciname"])
    for mark, cells in rows:
        if both_names and (names := _BOTH_NAMES.fullmatch(mark.label)):
            mark = mark._replace(label=names["common"])
            found.scientific_names[mark.label] = names["scientific"]
        if mark.label.casefold() == "nocall":
            if mark.file:
                found.empty_recordings.append((mark.row, mark.file))
            continue
        if scientific_column is not None:
            found.scientific_names[mark.label] = cells[scientific_column]
        yield mark, cells


def _has_its_columns(table: Table) -> bool:
    """Return whether a timed table has two names and a confidence, or imitates Kaleidoscope's.

    There the confidence stands where a distance would, and Kaleidoscope's other columns are missing.
    """
    keys = set(table.keys)
    if "top1match" in keys:
        return bool(keys & {"top1dist", "confidence"}) and not keys & {"manualid", "fmin", "top2match"}
    if "confidence" not in keys or _is_graded(first_cells_under(table, "confidence")):
        return False
    if "speciesname" in keys:  # As the Python package writes it.
        return all("_" in name for name in first_cells_under(table, "speciesname"))
    return bool(keys & {"commonname", "comname"} and keys & {"speciescode", "scientificname", "sciname"})


def _is_graded(confidences: list[str]) -> bool:
    """Return whether some confidences are a person's, in words or from 1 to 10, as no detector's are."""
    return are_grades(confidences) and any(
        kind_of_cell(text) == "text" or as_number(text) in range(2, 11) for text in confidences
    )


BIRDNET = Program(NAME, ("infile offset duration commonname confidence",), _read, _has_its_columns)
