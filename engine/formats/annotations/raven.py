"""Raven selection tables."""

from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise

from ..tables.table import AmbiguousTable, Table
from .cells import checked_span, time_reader
from .mark import Mark, MarkFile

_ROUNDING_S = 0.001


def is_raven(table: Table) -> bool:
    return "begintime" in table.keys


def raven_marks(table: Table, found: MarkFile, rows: Iterable[tuple[Mark, list[str]]]) -> list[Mark]:
    """One mark for each selection, however many views it has, timed from the start of its own file."""
    number, view = (table.column([key], repeats=True) for key in ("selection", "view"))
    marks: list[Mark] = []
    seen: dict[tuple[object, ...], int] = {}
    for mark, cells in _within_files(table, found, rows):
        key = (mark.row if number is None else cells[number], mark.file, mark.start_s, mark.end_s)
        at = seen.setdefault(key, len(marks))
        # Tables that were pasted together use each number again, and perhaps for another bird at that time.
        if at == len(marks) or (mark.label and marks[at].label not in ("", mark.label)):
            marks.append(mark)
        else:
            waveform = view is not None and cells[view].casefold().startswith("waveform")
            better, other = (marks[at], mark) if waveform else (mark, marks[at])
            marks[at] = better._replace(label=better.label or other.label, note=better.note or other.note)
    if "fileoffset" not in table.keys and "start" not in table.picks:
        _check_not_cumulative(table, marks)
    return marks


def _within_files(
    table: Table, found: MarkFile, rows: Iterable[tuple[Mark, list[str]]]
) -> Iterator[tuple[Mark, list[str]]]:
    """Begin Time runs on through all the files of a table. File Offset starts again in each."""
    column = table.column(["fileoffset"]) if table.keys[found.columns["start"]] == "begintime" else None
    offset = time_reader(table, column, "the file offset")
    for mark, cells in rows:
        # Where they agree, Begin Time has the more decimals.
        if (start_s := offset(mark.row, cells)) is not None and abs(start_s - mark.start_s) > _ROUNDING_S:
            if mark.file is None:
                raise AmbiguousTable(
                    table.path,
                    "it covers several files but does not name them; add Begin File in Raven",
                    row=mark.row,
                )
            span = checked_span(table.path, mark.row, start_s, round(start_s + mark.end_s - mark.start_s, 9))
            mark = Mark(mark.row, mark.file, *span, *mark[4:])
        yield mark, cells


def _check_not_cumulative(table: Table, marks: list[Mark]) -> None:
    """If two files' times interleave, each file's must be counted from its own start."""
    files = [
        file for file, _ in groupby(sorted(marks, key=lambda mark: mark.start_s), lambda mark: mark.file)
    ]
    starts = {(mark.start_s, mark.file) for mark in marks}
    tied = any(a[0] == b[0] for a, b in pairwise(sorted(starts, key=lambda pair: pair[0])))
    if len(files) == len(set(files)) > 1 and not tied:
        raise AmbiguousTable(
            table.path,
            "it covers several files but has no File Offset (s), so its times may run on from file to file; "
            "add that measurement in Raven, or pick Begin Time as the start if each file's start from 0",
        )
