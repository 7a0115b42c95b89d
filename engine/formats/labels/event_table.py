"""Timed events with their files and labels, against which evidence is scored."""

from pathlib import Path

from ...core.annotation import Annotation, Verdict
from ...core.errors import InputError
from ..annotations.mark import MarkFile
from ..reading import read_any


def read_events(path: Path) -> list[tuple[int, str, Annotation]]:
    """Return (row, file, event) for each row of an annotation table that is not rejected or in doubt."""
    found = read_any(path, "annotations").content
    assert isinstance(found, MarkFile)
    events = []
    for mark in found.marks:
        if mark.file is None:
            raise InputError(path, "has no column called 'file'")
        if not mark.label:
            raise InputError(path, "has no label", row=mark.row)
        if mark.verdict in (None, Verdict.YES):
            events.append((mark.row, mark.file, Annotation(mark.label, mark.start_s, mark.end_s)))
    return events
