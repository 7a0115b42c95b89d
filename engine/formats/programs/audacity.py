"""Audacity's label tracks, and their like: detectors' labels, Sonic Visualiser's regions, and boxes."""

import re
from collections.abc import Iterator

from ...core.errors import InputError
from ..annotations.cells import checked_band
from ..annotations.headerless import MOST_COLUMNS, starts_with_two_numbers
from ..annotations.mark import BAND_LINE, MarkFile
from ..annotations.naming import NIPS4BPLUS
from ..annotations.rows import mark_rows, read_marks
from ..annotations.scores import scores_in
from ..tables.numbers import as_number
from ..tables.rows import Row
from ..tables.table import ROLES, AmbiguousTable, Table
from . import birdnet, chirpity, hawkears, nighthawk
from .program import Program

_LABELS_OF = {
    hawkears.NAME: re.compile(r".+;[01][.,]\d+"),
    nighthawk.NAME: re.compile(r"\S+ \([01]\.\d{1,3}\)"),
    chirpity.NAME: re.compile(r".+ \d+(\.\d+)?%"),
}
"""How each detector writes a label with its score."""


def _read(table: Table) -> MarkFile:
    found = _read_rows(table)
    labels = {mark.label for mark in found.marks}
    if "confidence" in found.columns and "confidence" not in table.picks:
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


def _read_rows(table: Table) -> MarkFile:
    """Read rows of two times and then a label, a label and a score, or a band and a label.

    The user's picks overrule those places. A band may also be on the next line, as Audacity has it.
    """
    found = MarkFile("audacity" if table.sheet.separator == "\t" else "table")
    timed = [cells for _, cells in table.body(MOST_COLUMNS) if starts_with_two_numbers(cells)]
    picked = {role: table.picked(role) for role in ROLES if role in table.picks}
    is_guessed = picked.keys() <= {"end", "duration"}
    usual = _usual_columns(table, timed, found) if is_guessed else {"start": 0, "end": 1, "label": 2}
    if picked.get("duration") is not None or picked.get("end") is not None:
        del usual["end"]
    elif is_guessed and "low" not in usual and _has_durations(table, timed, found):
        usual["duration"] = usual.pop("end")
    usual = {role: column for role, column in usual.items() if column not in picked.values()}
    found.columns = {role: column for role, column in (usual | picked).items() if column is not None}
    if "start" not in found.columns or not found.columns.keys() & {"end", "duration"}:
        raise AmbiguousTable(table.path, "needs columns for the start of each sound, and its end or duration")
    bands: dict[int, tuple[float | None, float | None]] = {}
    rows = _without_band_lines(table, bands, len(found.columns) if is_guessed else None)
    read_marks(table, found, mark_rows(table, found, rows))
    for index, mark in enumerate(found.marks):
        if band := bands.get(mark.row):
            found.marks[index] = mark._replace(low_hz=band[0], high_hz=band[1])
    return found


def _usual_columns(table: Table, timed: list[list[str]], found: MarkFile) -> dict[str, int]:
    """Return the roles that the rows' cells show their columns to have."""
    if all(starts_with_two_numbers(cells[2:]) for cells in timed) and any(cells[4] for cells in timed):
        # Times with decimal commas, between commas, would look like four numbers too.
        if any(_number_or(cells[3], 0) <= max(_number_or(cells[2], 0), 99) for cells in timed):
            raise AmbiguousTable(table.path, "has no header row to say what its numbers mean")
        found.format = "table"
        found.warnings.append("it has no header, and was read as start, end, low Hz, high Hz and label")
        return {"start": 0, "end": 1, "low": 2, "high": 3, "label": 4}
    if all(as_number(cells[2]) is None and 0 <= _number_or(cells[3], -1) <= 1 for cells in timed):
        found.why = "its fourth column holds scores"
        return {"start": 0, "end": 1, "label": 2, "confidence": 3}
    return {"start": 0, "end": 1, "label": 2}


def _without_band_lines(
    table: Table, bands: dict[int, tuple[float | None, float | None]], width: int | None
) -> Iterator[Row]:
    """Yield the rows of marks, which may not be over ``width`` cells, and put their bands in ``bands``."""
    above = None
    for row, cells in table.body(max(MOST_COLUMNS, *(len(cells) for _, cells in table.sheet.head))):
        if cells[0] != BAND_LINE:
            if width and any(cells[width:]):
                raise AmbiguousTable(
                    table.path, "has more than two times and a label, and no header", row=row
                )
            above = row
            yield row, cells
        elif above is None:
            raise InputError(table.path, "is a line of frequencies with no label before it", row=row)
        elif above in bands:
            raise InputError(table.path, "is a second line of frequencies for one label", row=row)
        else:
            low_hz, high_hz = (table.number(row, cell, "a frequency") for cell in cells[1:3])
            bands[above] = checked_band(table.path, row, low_hz, high_hz)


def _has_durations(table: Table, timed: list[list[str]], found: MarkFile) -> bool:
    """Return whether the second column holds durations rather than ends, and say so unless it is plain."""
    ending_before_start = sum(_number_or(cells[1], 0) < _number_or(cells[0], 0) for cells in timed)
    if NIPS4BPLUS.match(table.path.name) or 2 * ending_before_start > len(timed):
        found.format = "sonic-visualiser"
        found.warnings.append("it has no header, and its second column was taken for durations")
        return True
    if found.format == "table":
        found.warnings.append("it has no header, and its second column was taken for ends, not durations")
    return False


def _number_or(text: str, otherwise: float) -> float:
    value = as_number(text)
    return otherwise if value is None else value


AUDACITY = Program("Audacity", (), _read, lambda table: not table.header and not table.picks.get("file"))
