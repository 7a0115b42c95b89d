"""Raven's selection tables, which have a row for each view and times that run across files.

Raven Lite and Rraven write the same, though R may turn ``Begin Time (s)`` into ``Begin.Time..s.``.
"""

from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise

from ..annotations.cells import checked_span, time_reader
from ..annotations.columns import timed_columns
from ..annotations.mark import Mark, MarkFile
from ..annotations.plain_table import add_peoples_columns
from ..annotations.rows import MarkRow, mark_rows, read_marks
from ..tables.table import AmbiguousTable, Table
from .program import Program

_BEGIN_TIME = ("begintime", "begintimes")
_FILE_OFFSET = ("fileoffset", "fileoffsets")
RAVEN_COLUMNS = (
    *("selection", "view", "channel", "beginfile", "beginpath", "endfile", "endpath", *_FILE_OFFSET),
    *("lowfreq", "highfreq", "deltatime", "deltafreq", "avgpowerdensity", "selecfile"),
)
"""The heading keys of what Raven writes unasked, of what places a selection, and of Rraven's source table."""
_ROUNDING_S = 0.001


def _read(table: Table) -> MarkFile:
    # Raven's Max Freq is where the sound is loudest.
    high = {"high": ("highfreq", "highfreqhz", "highfreqkhz", "highfrequency")}
    found = MarkFile("raven", columns=timed_columns(table, **(high if "selection" in table.keys else {})))
    add_peoples_columns(table, found, RAVEN_COLUMNS)
    return read_marks(table, found, selections(table, found, mark_rows(table, found)), RAVEN_COLUMNS)


RAVEN = Program(
    "Raven",
    ("begintime endtime", "begintime deltatime", "begintimes endtimes", "begintimes deltatimes"),
    _read,
)


def selections(table: Table, found: MarkFile, rows: Iterable[MarkRow]) -> Iterable[MarkRow]:
    """Return one mark for each selection, however many views it has, timed from the start of its own file.

    The rows of a table in another layout than Raven's are returned as they are.
    """
    if table.column(_BEGIN_TIME) is None:
        return rows
    selection_column = table.column(["selection"], repeats=True)
    view_column = table.column(["view"], repeats=True)
    marks: list[Mark] = []
    first_index: dict[tuple[object, ...], int] = {}
    for mark, cells in _timed_within_files(table, found, rows):
        selection = mark.row if selection_column is None else cells[selection_column]
        count = len(marks)
        index = first_index.setdefault((selection, mark.file, mark.start_s, mark.end_s), count)
        # Tables that were pasted together use each number again, and perhaps for another bird at that time.
        if index == count or (mark.label and marks[index].label not in ("", mark.label)):
            marks.append(mark)
        elif view_column is not None and cells[view_column].casefold().startswith("waveform"):
            marks[index] = _merge_views(marks[index], mark)  # A waveform's band says nothing of the sound.
        else:
            marks[index] = _merge_views(mark, marks[index])
    if table.column(_FILE_OFFSET) is None and "start" not in table.picks:
        _check_not_cumulative(table, marks)
    return ((mark, []) for mark in marks)


def _merge_views(preferred: Mark, other: Mark) -> Mark:
    """Return the preferred view of a selection, with the other's label and note where it has none."""
    if preferred.label == other.label and preferred.note == other.note:
        return preferred
    return preferred._replace(label=preferred.label or other.label, note=preferred.note or other.note)


def _timed_within_files(table: Table, found: MarkFile, rows: Iterable[MarkRow]) -> Iterator[MarkRow]:
    """Yield the rows with their times counted from the start of their own files.

    Begin Time runs on through all the files of a table. File Offset starts again in each.
    """
    starts_at_begin_time = found.columns["start"] == table.column(_BEGIN_TIME)
    offset_column = table.column(_FILE_OFFSET) if starts_at_begin_time else None
    if offset_column is None:
        yield from rows
        return
    read_offset = time_reader(table, offset_column, "the file offset")
    for mark, cells in rows:
        offset_s = read_offset(mark.row, cells)
        # Where they agree, Begin Time has the more decimals.
        if offset_s is not None and abs(offset_s - mark.start_s) > _ROUNDING_S:
            if mark.file is None:
                raise AmbiguousTable(
                    table.path,
                    "it covers several files but does not name them; add Begin File in Raven",
                    row=mark.row,
                )
            end_s = round(offset_s + mark.end_s - mark.start_s, 9)
            start_s, end_s = checked_span(table.path, mark.row, offset_s, end_s)
            mark = mark._replace(start_s=start_s, end_s=end_s)
        yield mark, cells


def _check_not_cumulative(table: Table, marks: list[Mark]) -> None:
    """Refuse a table of several files whose times might run on from one file to the next.

    If two files' times interleave or coincide, each file's must be counted from its own start.
    """
    if len({mark.file for mark in marks}) < 2:
        return
    in_order = sorted(marks, key=lambda mark: mark.start_s)
    runs = [file for file, _ in groupby(mark.file for mark in in_order)]
    interleave = len(runs) > len(set(runs))
    coincide = any(
        earlier.start_s == later.start_s and earlier.file != later.file
        for earlier, later in pairwise(in_order)
    )
    if not interleave and not coincide:
        raise AmbiguousTable(
            table.path,
            "it covers several files but has no File Offset (s), so its times may run on from file to file; "
            "add that measurement in Raven, or pick Begin Time as the start if each file's start from 0",
        )
