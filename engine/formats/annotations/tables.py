"""Timed tables with a header: Raven's, BirdNET's, Kaleidoscope's and plain ones."""

from collections.abc import Iterable, Iterator

from ...core.annotation import Verdict
from ..labels.kaleidoscope import NOISE, UNNAMED, is_kaleidoscope
from ..labels.label_rows import split_list
from ..tables.table import Table
from .columns import label_column, timed_columns
from .mark import Mark, MarkFile, unqualified
from .raven import is_raven, raven_marks
from .rows import table_marks

BIRDNET, KALEIDOSCOPE = "BirdNET", "Kaleidoscope"
_Rows = Iterable[tuple[Mark, list[str]]]


def read_timed_table(table: Table) -> MarkFile:
    found, keys = MarkFile("table", columns=timed_columns(table)), set(table.keys)
    at = found.columns
    # BirdNET can write Kaleidoscope's layout, with its confidence where a distance would be.
    imitation = {"top1match", "top1dist"} <= keys and not keys & {"manualid", "fmin", "top2match"}
    if imitation:
        at["confidence"] = table.require(["top1dist"])
    if imitation or (
        "confidence" in at
        and ({"commonname", "speciescode"} <= keys or {"commonname", "scientificname"} <= keys)
    ):
        found.format, found.detector = "birdnet", BIRDNET
        for edge in ("low", "high"):  # Those are the model's own limits, whatever the call.
            at.pop(edge, None)
    elif is_kaleidoscope(table):
        found.format, found.detector = "kaleidoscope", KALEIDOSCOPE
    elif is_raven(table):
        found.format = "raven"
    elif {"rule", "concept"} <= keys and "detector" not in at:
        found.detector = "Earmark"
    label = table.role("label", ("top1match", "autoid")) if is_kaleidoscope(table) else None
    if label is None and found.format != "kaleidoscope":
        label = label_column(table, at, found.warnings)
    if label is not None:
        at["label"] = label
    rows = table_marks(table, found)
    if found.format == "birdnet":
        rows = _birdnet(table, found, rows)
    elif found.format == "kaleidoscope":
        rows = _kaleidoscope(table, found, rows)
    found.marks = raven_marks(table, found, rows) if is_raven(table) else [mark for mark, _ in rows]
    return found


def _birdnet(table: Table, found: MarkFile, rows: _Rows) -> Iterator[tuple[Mark, list[str]]]:
    scientific = table.column(["scientificname"])
    for mark, cells in rows:
        if mark.label.casefold() == "nocall":
            found.quiet += [(mark.row, mark.file)] if mark.file else []
            continue
        if scientific is not None:
            found.scientific[mark.label] = cells[scientific]
        yield mark, cells


def _kaleidoscope(table: Table, found: MarkFile, rows: _Rows) -> Iterator[tuple[Mark, list[str]]]:
    """A MANUAL ID is a person's word, and takes the place of the match."""
    manual = table.column(["manualid"])
    for mark, cells in rows:
        match = mark.label.rstrip("* ")
        names = [] if manual is None else split_list(cells[manual], True)
        if not names:
            yield mark._replace(label="" if match.casefold() in UNNAMED | NOISE else match), cells
        for name in names:
            label, verdict = (match, Verdict.NO) if name.casefold() in NOISE else unqualified(name)
            yield mark._replace(label=label, verdict=verdict, detector="", confidence=None), cells
