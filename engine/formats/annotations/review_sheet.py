"""The review sheet: sounds that Earmark asks about, with a column in which a person answers."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from ...core.annotation import Verdict
from ...core.box import Box
from ...core.errors import InputError
from ...core.species import tidy_name
from ..tables.asides import TOTAL
from ..tables.cell_kinds import is_media_name
from ..tables.csv_out import csv_rows
from ..tables.table import AmbiguousTable, Table, holds_another_row
from .cells import checked_band, checked_span, edge_readers
from .columns import timed_columns
from .headings import MARK_LABEL_HEADINGS
from .rows import read_verdict

COLUMNS = ("file", "start", "end", "low_hz", "high_hz", "label", "score", "verdict")
_OWN_KEYS = frozenset(column.replace("_", "") for column in COLUMNS)
_OTHER_KEYS = frozenset({"detector", "rule"})
"""Columns of Earmark's exports and scans, whose verdicts come with the detections themselves."""


class Answer(NamedTuple):
    """One row of a review sheet."""

    row: int
    file: str
    box: Box
    """With 0 for both frequencies if the row gives no band."""
    label: str
    verdict: Verdict | None
    """None if the cell is blank."""
    note: str


@dataclass(frozen=True)
class ReviewSheet:
    """The rows of a review sheet, and the column that was read for each role."""

    answers: list[Answer]
    columns: dict[str, int]


def write_review_sheet(path: Path, rows: Iterable[tuple[str, Box, str, float]]) -> None:
    """Write (file, box, label, score) as a sheet whose verdicts are empty."""
    with csv_rows(path, COLUMNS) as write:
        for file, box, label, score in rows:
            band = (round(box.low_hz, 1), round(box.high_hz, 1)) if box.high_hz else ("", "")
            times = (f"{box.start_s:.4f}", f"{box.end_s:.4f}")  # Three decimals could pass for thousands.
            write((file, *times, *band, label, "" if math.isnan(score) else f"{score:.4f}", ""))


def is_review_sheet(table: Table) -> bool:
    """Tell whether a table has every column of a review sheet, in any order and among any others."""
    return _OWN_KEYS.issubset(table.keys) and _OTHER_KEYS.isdisjoint(table.keys)


def may_be_review_sheet(table: Table) -> bool:
    """Tell whether a table could be a review sheet that has lost a column or three."""
    keys = set(table.keys)
    return {"file", "start", "end"} <= keys and len(_OWN_KEYS - keys) <= 3 and _OTHER_KEYS.isdisjoint(keys)


def read_review_sheet(table: Table, *, need_verdicts: bool = True) -> ReviewSheet:
    """Read a table as a review sheet. Its scores and any further columns, but for notes, are passed over."""
    path = table.path
    roles = ("file", "start", "end", "duration", "low", "high", "verdict", "note")
    columns = {role: column for role, column in timed_columns(table).items() if role in roles}
    if (label_column := table.role("label", MARK_LABEL_HEADINGS)) is not None:
        columns["label"] = label_column
    if "file" not in columns:
        raise AmbiguousTable(path, "needs a column for the file of each sound")
    if need_verdicts and "verdict" not in columns:
        raise InputError(
            path,
            "has no column called 'verdict'. If it is a review sheet, give that heading to the column of "
            "answers; if not, say what it holds (--as)",
        )
    readers = edge_readers(table, columns)

    answers = []
    for row, cells in table.body(max(columns.values()) + 1):
        text = {role: cells[column] for role, column in columns.items()}
        is_remark = not (text["start"] or text.get("verdict") or is_media_name(text["file"]))
        if is_remark or (not text["file"] and any(map(TOTAL.fullmatch, cells))):
            continue
        if not text["file"]:
            raise InputError(path, "has no file name", row=row)
        if any(map(holds_another_row, cells)):
            raise InputError(path, "a stray quotation mark joins it to the next row", row=row)
        table.check_width(row, cells)
        start_s, end_s, duration_s, low_hz, high_hz = (read(row, cells) for read in readers)
        if start_s is not None and duration_s is not None:
            end_s = start_s + duration_s
        low_hz, high_hz = checked_band(path, row, low_hz, high_hz)
        band = (low_hz or 0.0, high_hz) if high_hz else (0.0, 0.0)
        answers.append(
            Answer(
                row=row,
                file=text["file"],
                box=Box(*checked_span(path, row, start_s, end_s), *band),
                label=tidy_name(text.get("label", "")),
                verdict=read_verdict(table, row, text.get("verdict", "")),
                note=tidy_name(text.get("note", "")),
            )
        )
    return ReviewSheet(answers, columns)
