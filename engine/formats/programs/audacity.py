"""Audacity's label tracks, and the detectors that write their results as one."""

import re

from ..annotations.headerless import read_headerless_table
from ..annotations.mark import MarkFile
from ..annotations.scores import scores_in
from ..tables.table import Table
from . import birdnet, chirpity, hawkears, nighthawk
from .program import Program

_LABELS_OF = {
    hawkears.NAME: re.compile(r".+;[01][.,]\d+"),
    nighthawk.NAME: re.compile(r"\S+ \([01]\.\d{1,3}\)"),
    chirpity.NAME: re.compile(r".+ \d+(\.\d+)?%"),
}
"""How each detector writes a label with its score."""


def _read(table: Table) -> MarkFile:
    found = read_headerless_table(table)
    labels = {mark.label for mark in found.marks}
    if "confidence" in found.columns:
        name = birdnet.NAME
        rows = birdnet.named_rows(table, found, ((mark, []) for mark in found.marks), both_names=True)
        found.marks = [mark._replace(detector=name) for mark, _ in rows]
    else:
        styles = _LABELS_OF.items() if scores_in(labels) else ()
        name = next((name for name, style in styles if all(map(style.fullmatch, labels))), "")
    if name:
        found.format, found.program, found.detector = name.lower(), name, name
        found.why = found.why or f"its labels hold scores, as in {found.marks[0].label!r}"
    elif found.format != "audacity":
        found.program = "Sonic Visualiser" if found.format == "sonic-visualiser" else "a plain table"
    return found


def _has_no_header(table: Table) -> bool:
    """Return whether a table has no header, and the user has left its columns in their usual places."""
    return not table.header and table.picks.keys() <= {"end", "duration"}


AUDACITY = Program("Audacity", (), _read, _has_no_header)
