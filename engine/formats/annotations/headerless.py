"""Timed rows with no header: Audacity's labels, BirdNET's in that form, and Sonic Visualiser's regions."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ...core.annotation import Verdict
from ...core.errors import InputError
from ..tables.headers import DEEPEST_HEADER
from ..tables.numbers import as_number
from ..tables.sheets import Sheet, count_filled
from ..tables.table import AmbiguousTable, ColumnPicks, Table
from .cells import checked_band, checked_span
from .mark import Mark, MarkFile, split_verdict
from .timed_table import BIRDNET, read_timed_table

NIPS4BPLUS = re.compile(r"annotation_(train|test)(\d+)", re.IGNORECASE)
"""The names of the NIPS4Bplus annotation files, whose second column holds durations."""
BAND_LINE = "\\"
"""The first cell of the line on which Audacity gives the frequencies of the label above."""
_DETECTION_LABEL = re.compile(
    r"(?P<label>.*?) ?"
    r"\[(?P<detector>\S[^\[\]]*?)(?: (?P<confidence>[01](?:\.\d+)?))?, (?P<status>unverified|verified)\]"
)
_BIRDNET_NAMES = re.compile(r"(?P<scientific>[^,_]+)(?:, |_)(?P<common>.+)")
_BOX_COLUMNS = {"start": "1", "end": "2", "low": "3", "high": "4", "label": "5"}
_MOST_COLUMNS = len(_BOX_COLUMNS)


def find_headerless_table(path: Path, sheets: Sequence[Sheet], picks: ColumnPicks) -> Table | None:
    """Return the table whose first row, below any titles, starts with two numbers, if there is one.

    A comma is the last separator to be tried, since it may be a decimal one.
    """
    for sheet in sorted(sheets, key=lambda sheet: sheet.separator == ","):
        most_cells = 3 * _MOST_COLUMNS if sheet.separator == "," else _MOST_COLUMNS
        for index, (_, cells) in enumerate(sheet.head[:DEEPEST_HEADER]):
            filled = count_filled(cells)
            if _starts_with_two_numbers(cells) and filled <= most_cells:
                return Table.without_header(path, sheet, index, picks)
            is_title = filled < 2 or (filled == 2 and cells[0].endswith(":"))
            if not is_title:
                if index == 0 and _first_row_is_faulty(sheet):
                    return Table.without_header(path, sheet, index, picks)
                break  # That is a header, or a row of something else.
    return None


def read_headerless_table(table: Table) -> MarkFile:
    """Read timed rows, telling from their cells which of three layouts they have.

    - Boxes: start, end, low Hz, high Hz and label.
    - BirdNET's: start, end, species and confidence.
    - Audacity's: start, end or duration, and label, with any frequencies on the next line.
    """
    rows = list(table.body(_MOST_COLUMNS))
    timed = [cells for _, cells in rows if _starts_with_two_numbers(cells)]
    if all(_starts_with_two_numbers(cells[2:]) for cells in timed) and any(cells[4] for cells in timed):
        return _read_boxes(table, timed)
    is_birdnet = all(as_number(cells[2]) is None and 0 <= _number_or(cells[3], -1) <= 1 for cells in timed)
    found = MarkFile("birdnet", detector=BIRDNET) if is_birdnet else MarkFile("audacity")
    has_durations = _has_durations(table, timed, found)
    found.columns = {"start": 0, "duration" if has_durations else "end": 1, "label": 2}
    if is_birdnet:
        found.columns["confidence"] = 3
    for row, cells in rows:
        if cells[0] == BAND_LINE:
            _add_band(table, found, row, cells)
        else:
            found.marks.append(_read_mark(table, found, row, cells))
    if is_birdnet:
        found.marks = [mark for mark in found.marks if mark.label != "nocall"]
    return found


def detection_label(label: str, mark: Mark) -> str:
    """Return a detection's label for Audacity, such as ``Wren [Earmark 0.8000, unverified]``.

    Audacity has nowhere else to say that a label is a detector's.
    """
    score = "" if mark.confidence is None else f" {mark.confidence:.4f}"
    status = "verified" if mark.verdict is Verdict.YES else "unverified"
    return f"{label} [{mark.detector}{score}, {status}]".lstrip()


def _read_boxes(table: Table, timed: list[list[str]]) -> MarkFile:
    """Read rows of four numbers and a label, provided that the last two numbers could be a band in Hz."""
    for cells in timed:
        # Times with decimal commas, between commas, would look like four numbers too.
        low_hz, high_hz = _number_or(cells[2], 0), _number_or(cells[3], 0)
        if count_filled(cells) > _MOST_COLUMNS or high_hz <= max(low_hz, 99):
            raise AmbiguousTable(table.path, "has no header row to say what its numbers mean")
    found = read_timed_table(replace(table, picks={**_BOX_COLUMNS, **table.picks}))
    found.warnings.append("it has no header, and was read as start, end, low Hz, high Hz and label")
    return found


def _read_mark(table: Table, found: MarkFile, row: int, cells: list[str]) -> Mark:
    """Read one row in Audacity's layout or BirdNET's, noting any scientific name in ``found``."""
    start_s = table.number(row, cells[0], "the start")
    second_time = table.number(row, cells[1], "the end")
    end_s = round(start_s + second_time, 9) if "duration" in found.columns else second_time
    start_s, end_s = checked_span(table.path, row, start_s, end_s)
    if any(cells[len(found.columns) :]):
        raise AmbiguousTable(table.path, "has more than two times and a label, and no header", row=row)
    text = cells[2]
    if "\n" in text:
        raise InputError(table.path, "a stray quotation mark joins it to the next row", row=row)
    if found.detector:
        names = _BIRDNET_NAMES.fullmatch(text)
        label = names["common"] if names else text
        found.scientific_names[label] = names["scientific"] if names else ""
        verdict = None
        confidence = as_number(cells[3])
        detector = found.detector
    elif detection := _DETECTION_LABEL.fullmatch(text):
        verified = detection["status"] == "verified"
        label, verdict = split_verdict(detection["label"], Verdict.YES if verified else None)
        confidence = as_number(detection["confidence"] or "")
        detector = detection["detector"]
    else:
        label, verdict = split_verdict(text)
        confidence = None
        detector = ""
    return Mark(
        row=row,
        file=None,
        start_s=start_s,
        end_s=end_s,
        label=label,
        confidence=confidence,
        detector=detector,
        verdict=verdict,
    )


def _add_band(table: Table, found: MarkFile, row: int, cells: list[str]) -> None:
    """Give the latest mark the frequencies on one of Audacity's band lines."""
    if not found.marks:
        raise InputError(table.path, "is a line of frequencies with no label before it", row=row)
    if found.marks[-1].high_hz is not None:
        raise InputError(table.path, "is a second line of frequencies for one label", row=row)
    low_hz, high_hz = (table.number(row, cell, "a frequency") for cell in cells[1:3])
    low_hz, high_hz = checked_band(table.path, row, low_hz, high_hz)
    found.marks[-1] = found.marks[-1]._replace(low_hz=low_hz, high_hz=high_hz)


def _has_durations(table: Table, timed: list[list[str]], found: MarkFile) -> bool:
    """Return whether the second column holds durations rather than ends.

    Where that is a guess, ``found`` gets a warning and the format that the guess implies.
    """
    if table.picks.get("end"):
        return False
    if table.picks.get("duration"):
        return True
    ending_before_start = sum(_number_or(cells[1], 0) < _number_or(cells[0], 0) for cells in timed)
    if NIPS4BPLUS.match(table.path.name) or 2 * ending_before_start > len(timed):
        found.format = "sonic-visualiser"
        found.warnings.append("it has no header, and its second column was taken for durations")
        return True
    if table.sheet.separator != "\t" and not found.detector:
        found.format = "table"
        found.warnings.append("it has no header, and its second column was taken for ends, not durations")
    return False


def _first_row_is_faulty(sheet: Sheet) -> bool:
    """Return whether the first row is a timed one with a fault in it, so that the fault gets reported."""
    first, *rest = (cells for _, cells in sheet.head)
    numbers = sum(as_number(cell) is not None for cell in first[:2])
    if numbers != 1 or not rest:
        return False
    return all(_starts_with_two_numbers(cells) or cells[0] == BAND_LINE for cells in rest)


def _starts_with_two_numbers(cells: list[str]) -> bool:
    return len(cells) > 1 and as_number(cells[0]) is not None and as_number(cells[1]) is not None


def _number_or(text: str, otherwise: float) -> float:
    value = as_number(text)
    return otherwise if value is None else value
