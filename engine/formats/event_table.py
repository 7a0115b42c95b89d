"""Tables of timed events: file, start, end and label, in seconds."""

import re
from pathlib import Path

from ..core.annotation import Annotation
from ..core.errors import InputError
from .table import read_table


def read_events(path: Path) -> list[tuple[int, str, Annotation]]:
    """(row, file, event) for each row."""
    table = read_table(path)
    start = table.require(["start", "starts", "starttime", "begintime", "onset"])
    end = table.require(["end", "ends", "endtime", "offset"])
    label = table.require(["label", "species", "annotation"])
    for heading in (table.header[start], table.header[end]):
        if re.search(r"\((?!s\)|sec)", heading, re.IGNORECASE):
            raise InputError(path, f"times must be in seconds, but a column is called {heading!r}")
    events = []
    for row, file, cells in table.records():
        table.check_width(row, cells)
        if not cells[label]:
            raise InputError(path, "has no label", row=row)
        start_s, end_s = (
            table.number(row, cells[start], "the start"),
            table.number(row, cells[end], "the end"),
        )
        if end_s < start_s:
            raise InputError(
                path, f"the event ends at {end_s:g} s, before it starts at {start_s:g} s", row=row
            )
        events.append((row, file, Annotation(" ".join(cells[label].split()), start_s, end_s)))
    return events
