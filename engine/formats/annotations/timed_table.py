"""Timed tables with a header: Raven's, BirdNET's, Kaleidoscope's and plain ones."""

from collections.abc import Iterable, Iterator

from ...core.annotation import Verdict
from ..labels.kaleidoscope import NOISE, UNNAMED, is_kaleidoscope
from ..labels.label_rows import split_list
from ..tables.table import Table
from .columns import find_label_column, timed_columns
from .mark import MarkFile, split_verdict
from .raven import is_raven, raven_marks
from .rows import MarkRow, read_mark_rows

BIRDNET = "BirdNET"
KALEIDOSCOPE = "Kaleidoscope"


def read_timed_table(table: Table) -> MarkFile:
    """Read a table whose columns are known by their headings or by the user's picks."""
    found = MarkFile("table", columns=timed_columns(table))
    _recognise_program(table, found)
    label_column = table.role("label", ("top1match", "autoid")) if is_kaleidoscope(table) else None
    if label_column is None and found.format != "kaleidoscope":
        label_column = find_label_column(table, found.columns, found.warnings)
    if label_column is not None:
        found.columns["label"] = label_column
    rows = read_mark_rows(table, found)
    if found.format == "birdnet":
        rows = _birdnet_rows(table, found, rows)
    elif found.format == "kaleidoscope":
        rows = _kaleidoscope_rows(table, rows)
    found.marks = raven_marks(table, found, rows) if is_raven(table) else [mark for mark, _ in rows]
    return found


def _recognise_program(table: Table, found: MarkFile) -> None:
    """Set the format and the detector of ``found`` from the table's headings, and adjust its columns."""
    keys = set(table.keys)
    # BirdNET can write Kaleidoscope's layout, with its confidence where a distance would be.
    imitates_kaleidoscope = {"top1match", "top1dist"} <= keys and not keys & {"manualid", "fmin", "top2match"}
    if imitates_kaleidoscope:
        found.columns["confidence"] = table.require(["top1dist"])
    has_birdnet_names = "commonname" in keys and ("speciescode" in keys or "scientificname" in keys)
    if imitates_kaleidoscope or (has_birdnet_names and "confidence" in found.columns):
        found.format = "birdnet"
        found.detector = BIRDNET
        for edge in ("low", "high"):  # Those are the model's own limits, whatever the call.
            found.columns.pop(edge, None)
    elif is_kaleidoscope(table):
        found.format = "kaleidoscope"
        found.detector = KALEIDOSCOPE
    elif is_raven(table):
        found.format = "raven"
    elif {"rule", "concept"} <= keys and "detector" not in found.columns:
        found.detector = "Earmark"


def _birdnet_rows(table: Table, found: MarkFile, rows: Iterable[MarkRow]) -> Iterator[MarkRow]:
    """Yield all but the ``nocall`` rows, noting their files and the scientific names in ``found``."""
    scientific_column = table.column(["scientificname"])
    for mark, cells in rows:
        if mark.label.casefold() == "nocall":
            if mark.file:
                found.empty_recordings.append((mark.row, mark.file))
            continue
        if scientific_column is not None:
            found.scientific_names[mark.label] = cells[scientific_column]
        yield mark, cells


def _kaleidoscope_rows(table: Table, rows: Iterable[MarkRow]) -> Iterator[MarkRow]:
    """Yield each row as a detection, or as a person's annotation for each name in its MANUAL ID.

    A MANUAL ID of noise rejects the species that Kaleidoscope matched.
    """
    manual_column = table.column(["manualid"])
    for mark, cells in rows:
        matched = mark.label.rstrip("* ")
        manual_ids = [] if manual_column is None else split_list(cells[manual_column], commas=True)
        if not manual_ids:
            yield mark._replace(label="" if matched.casefold() in UNNAMED | NOISE else matched), cells
        for name in manual_ids:
            label, verdict = (matched, Verdict.NO) if name.casefold() in NOISE else split_verdict(name)
            yield mark._replace(label=label, verdict=verdict, detector="", confidence=None), cells
