"""Timed rows with no header: Audacity's labels, BirdNET's in that form, and Sonic Visualiser's regions."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ...core.annotation import Verdict
from ...core.errors import InputError
from ..tables.sheets import Row, Sheet
from ..tables.table import DEEPEST_HEADER, AmbiguousTable, Picks, Table, as_number
from .cells import checked_band, checked_span
from .mark import Mark, MarkFile, unqualified
from .tables import BIRDNET, read_timed_table

NIPS4BPLUS = re.compile(r"annotation_(train|test)(\d+)", re.IGNORECASE)
_SCORED = re.compile(r"(.*?) ?\[(\S[^\[\]]*?)(?: ([01](?:\.\d+)?))?, (unverified|verified)\]")
_BINOMIAL = re.compile(r"([^,_]+)(?:, |_)(.+)")
_WIDEST = 5


def find_bare_table(path: Path, sheets: Sequence[Sheet], picks: Picks) -> Table | None:
    """A comma is tried last, since it may be a decimal one."""
    for sheet in sorted(sheets, key=lambda sheet: sheet.separator == ","):
        for at, (_, cells) in enumerate(sheet.head[:DEEPEST_HEADER]):
            if _is_timed(cells) and _width(cells) <= (_WIDEST if sheet.separator != "," else 3 * _WIDEST):
                return Table(path, sheet, [], at, picks)
            if _width(cells) > 2 or (_width(cells) == 2 and not cells[0].endswith(":")):
                if at == 0 and _is_spoilt(sheet):
                    return Table(path, sheet, [], at, picks)
                break  # That is a header, or a row of something else.
    return None


def read_bare_table(table: Table) -> MarkFile:
    rows = [(row, cells) for row, cells in table.body(_WIDEST)]
    timed = [cells for _, cells in rows if _is_timed(cells)]
    if all(_is_timed(cells[2:]) for cells in timed) and any(cells[4] for cells in timed):
        # Times with decimal commas, between commas, would look like four numbers too.
        if any(_width(cells) > _WIDEST or not _number(cells[2]) < _number(cells[3]) > 99 for cells in timed):
            raise AmbiguousTable(table.path, "has no header row to say what its numbers mean")
        picks = dict(zip(("start", "end", "low", "high", "label"), "12345", strict=True))
        found = read_timed_table(replace(table, picks=picks | dict(table.picks)))
        found.warnings.append("it has no header, and was read as start, end, low Hz, high Hz and label")
        return found
    birdnet = all(as_number(cells[2]) is None and 0 <= _number(cells[3], -1) <= 1 for cells in timed)
    found = MarkFile("birdnet" if birdnet else "audacity", detector=BIRDNET * birdnet)
    durations = _has_durations(table, timed, found)
    found.columns = {"start": 0, "duration" if durations else "end": 1, "label": 2}
    if birdnet:
        found.columns["confidence"] = 3
    for row, cells in rows:
        if cells[0] == "\\":
            _add_band(table, found, row, cells)
        else:
            found.marks.append(_mark(table, found, (row, cells), durations))
    found.marks = [mark for mark in found.marks if not (birdnet and mark.label == "nocall")]
    return found


def scored(label: str, mark: Mark) -> str:
    """Audacity has nowhere else to say that a label is a detector's."""
    score = "" if mark.confidence is None else f" {mark.confidence:.4f}"
    return f"{label} [{mark.detector}{score}, {'un' * (mark.verdict is not Verdict.YES)}verified]".lstrip()


def _mark(table: Table, found: MarkFile, numbered: Row, durations: bool) -> Mark:
    row, cells = numbered
    start_s, second = table.number(row, cells[0], "the start"), table.number(row, cells[1], "the end")
    span = checked_span(table.path, row, start_s, round(start_s + second, 9) if durations else second)
    if any(cells[3 + bool(found.detector) :]):
        raise AmbiguousTable(table.path, "has more than two times and a label, and no header", row=row)
    if "\n" in cells[2]:
        raise InputError(table.path, "a stray quotation mark joins it to the next row", row=row)
    if found.detector:
        names = _BINOMIAL.fullmatch(cells[2])
        label = names[2] if names else cells[2]
        found.scientific[label] = names[1] if names else ""
        return Mark(row, None, *span, label=label, confidence=as_number(cells[3]), detector=found.detector)
    if ours := _SCORED.fullmatch(cells[2]):
        label, verdict = unqualified(ours[1], Verdict.YES if ours[4] == "verified" else None)
        return Mark(row, None, *span, None, None, label, as_number(ours[3] or ""), ours[2], verdict)
    label, verdict = unqualified(cells[2])
    return Mark(row, None, *span, label=label, verdict=verdict)


def _add_band(table: Table, found: MarkFile, row: int, cells: list[str]) -> None:
    if not found.marks:
        raise InputError(table.path, "is a line of frequencies with no label before it", row=row)
    if found.marks[-1].high_hz is not None:
        raise InputError(table.path, "is a second line of frequencies for one label", row=row)
    low_hz, high_hz = checked_band(
        table.path, row, *(table.number(row, c, "a frequency") for c in cells[1:3])
    )
    found.marks[-1] = found.marks[-1]._replace(low_hz=low_hz, high_hz=high_hz)


def _has_durations(table: Table, timed: list[list[str]], found: MarkFile) -> bool:
    if table.picks.get("duration") or table.picks.get("end"):
        return not table.picks.get("end")
    backwards = sum(_number(cells[1]) < _number(cells[0]) for cells in timed)
    if NIPS4BPLUS.match(table.path.name) or 2 * backwards > len(timed):
        found.format = "sonic-visualiser"
        found.warnings.append("it has no header, and its second column was taken for durations")
        return True
    if table.sheet.separator != "\t" and not found.detector:
        found.format = "table"
        found.warnings.append("it has no header, and its second column was taken for ends, not durations")
    return False


def _is_spoilt(sheet: Sheet) -> bool:
    """Whether the first row is a timed one with a fault in it, so that the fault is what gets reported."""
    first, *rest = (cells for _, cells in sheet.head)
    numbers = sum(as_number(cell) is not None for cell in first[:2])
    return numbers == 1 and bool(rest) and all(_is_timed(cells) or cells[0] == "\\" for cells in rest)


def _is_timed(cells: list[str]) -> bool:
    return len(cells) > 1 and as_number(cells[0]) is not None and as_number(cells[1]) is not None


def _number(text: str, otherwise: float = 0.0) -> float:
    return otherwise if (value := as_number(text)) is None else value


def _width(cells: list[str]) -> int:
    return sum(map(bool, cells))
