"""Earmark's own tables: its exports, as CSV and for Raven, and the detections of a scan."""

from ...runtime.phrases import first_few
from ..annotations.columns import timed_columns
from ..annotations.mark import MarkFile
from ..annotations.rows import mark_rows, read_marks
from ..tables.table import Table
from .program import Program
from .raven import selections

_NAME = "Earmark"


def _read(table: Table) -> MarkFile:
    found = MarkFile(
        "raven" if "begintime" in table.keys else "table",
        detector="" if "detector" in table.keys else _NAME,
        columns=timed_columns(table, label=("label", "annotation")),
    )
    read_marks(table, found, selections(table, found, mark_rows(table, found)), table.keys)
    if found.marks and "label" in found.columns and not any(mark.label for mark in found.marks):
        # The last columns are a person's own, such as the sex or the call.
        unused = first_few([repr(heading) for heading in reversed(found.unused)], 3)
        found.warnings.append(
            f"{table.heading(found.columns['label'])!r} is empty; not used as labels: {unused}"
        )
    return found


EARMARK = Program(
    _NAME,
    ("file start end label rule concept", "begintime endtime annotation verdict detector rule concept"),
    _read,
)
