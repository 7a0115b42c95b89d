"""WildTrax's reports: people's tags, in its main and tag reports, and its recognizers' results."""

import re
from collections.abc import Iterator

from ...core.errors import InputError
from ..annotations.columns import role_columns
from ..annotations.mark import MarkFile
from ..annotations.rows import mark_rows, read_marks
from ..tables.rows import Row
from ..tables.table import Table
from .program import Program

_NAME = "WildTrax"
_STARTS = ("detectiontime", "tagstarts", "aidetectiontime", "tagstarttime", "starttime", "starts")
_WINDOW_S = 3.0
"""What BirdNET and HawkEars hear at a time."""
_DATE = re.compile(r"(\d{4})-(\d\d)-(\d\d)[ T](\d\d):(\d\d):(\d\d)")


def _read(table: Table) -> MarkFile:
    columns = role_columns(
        table,
        file=("sourcefilename", "location"),
        start=_STARTS,
        duration=("tagduration", "tagdurations", "taglength"),
        low=("mintagfreq", "minfreq"),
        high=("maxtagfreq", "maxfreq"),
        label=("speciescode", "speciescommonname", "speciesscientificname", "species"),
        detector=("version",),
        note=("vocalization",),
    )
    is_recognizer = "confidence" in columns
    found = MarkFile("wildtrax", detector=_NAME if is_recognizer else "", columns=columns, exhaustive=False)
    if not is_recognizer:
        found.warnings.append(
            "WildTrax's tags mark only some of each bird's sounds, often in only part of a recording, so the "
            "recordings do not count as fully checked"
        )
    elif "end" not in columns:
        found.warnings.append(f"it gives no ends, so each detection was given {_WINDOW_S:g} s")
    rows = mark_rows(table, found, _tags(table, found), lasting_s=_WINDOW_S if is_recognizer else 0)
    return read_marks(table, found, rows, table.keys)  # A report has dozens of columns, and all are its own.


def _tags(table: Table, found: MarkFile) -> Iterator[Row]:
    """Yield the rows that are of a sound, each with its file's name. ``NONE`` stands for a task with none.

    A report that does not name the files has them by location and time, as WildTrax needs them to be named.
    """
    file, label = found.columns.get("file"), found.columns.get("label")
    is_unnamed = file is not None and file == table.column(["location"]) and "file" not in table.picks
    date = table.column(["recordingdatetime", "recordingdate"])
    if is_unnamed:
        found.warnings.append("it names no files, so they were taken to be called LOCATION_YYYYMMDD_HHMMSS")
    for row, cells in table.body():
        if file is not None and is_unnamed:
            if date is None or not (parts := _DATE.match(cells[date])):
                cause = "needs a column 'source_file_name', or 'recording_date_time' as YYYY-MM-DD HH:MM:SS"
                raise InputError(table.path, cause, row=row)
            name = "{}_{}{}{}_{}{}{}".format(cells[file], *parts.groups())
            cells = [*cells[:file], name, *cells[file + 1 :]]
        if label is None or cells[label] != "NONE":
            yield row, cells
        elif file is not None:
            found.empty_recordings.append((row, cells[file]))


WILDTRAX = Program(
    _NAME,
    (
        "detectiontime tagduration",
        "speciescode tagstarts",
        "tagstarttime tagduration",
        "location recordingdate starttime taglength",
        *(f"location speciescode confidence {start}" for start in _STARTS[:3]),
        "location recordingid speciescode confidence starts",
    ),
    _read,
)
