"""Writing marks as Raven, Audacity and spreadsheets read them."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

import numpy as np

from ...core.annotation import Verdict
from ...core.origin import later
from ...media.measuring.measurement import Measurement
from ...runtime.atomic_files import printable, replacing, write_file
from ..tables.csv_out import Warn, WriteRow, csv_rows
from .added_columns import RAVEN_HEADINGS, measurement_cells, own_cells, own_headings
from .mark import BAND_LINE, Mark, detection_label, label_with_verdict

_RAVEN_BOX = (
    "Selection",
    "View",
    "Channel",
    "Begin Time (s)",
    "End Time (s)",
    "Low Freq (Hz)",
    "High Freq (Hz)",
)
_RAVEN_FILE = ("Begin File", "Begin Path", "File Offset (s)")
_RAVEN_DESCRIPTION = ("Annotation", "Verdict", "Confidence", "Detector", "Rule", "Concept", "Notes")
CSV_COLUMNS = (
    *("file", "start", "end", "low_hz", "high_hz", "label", "verdict", "confidence", "detector", "rule"),
    *("concept", "note", "site", "clock_time"),
)


@dataclass(frozen=True)
class MarkedRecording:
    """One recording's marks, in order of time, with what the writers need to know of the recording."""

    path: str
    """As the project lists it."""
    file: Path
    """Where it lies on disk."""
    seconds: float
    sample_rate: int
    channel: int
    site: str
    start: datetime | None
    marks: Sequence[Mark]
    measurements: Sequence[Measurement] = ()
    """One for each mark, if they have been measured."""


@dataclass(frozen=True)
class AddedColumns:
    """Which columns follow those that every Raven or CSV export has."""

    measured: bool = False
    own: Sequence[str] = ()
    """The headings of a person's own columns."""

    def after(self, headings: Sequence[str]) -> tuple[str, ...]:
        """Return the whole header of a table that starts with ``headings``."""
        own = own_headings(self.own, (*headings, *RAVEN_HEADINGS))
        return (*headings, *(RAVEN_HEADINGS if self.measured else ()), *own)

    def cells(self, recording: MarkedRecording, number: int) -> list[object]:
        """Return the added cells of one of a recording's marks."""
        cells = measurement_cells(recording.measurements[number]) if self.measured else []
        return cells + own_cells(self.own, recording.marks[number].own_values) if self.own else cells


def write_raven(
    path: Path, recordings: Iterable[MarkedRecording], added: AddedColumns, *, several: bool
) -> None:
    """Write a Raven selection table, for one recording or for ``several``.

    Raven plays the files that a table names end to end, and places each row by its time along them all.
    """
    with _tab_rows(path) as write:
        write(added.after((*_RAVEN_BOX, *_RAVEN_FILE, *_RAVEN_DESCRIPTION)))
        selection = 0
        elapsed_s = 0.0
        for recording in recordings:
            for number, mark in enumerate(recording.marks):
                selection += 1
                # Raven has no selection without a band, so those get the whole of it.
                band = (mark.low_hz or 0, mark.high_hz or recording.sample_rate / 2)
                box = map(decimal_text, (elapsed_s + mark.start_s, elapsed_s + mark.end_s, *band))
                file = (recording.file.name, str(recording.file), decimal_text(mark.start_s))
                view = (selection, "Spectrogram 1", recording.channel or 1)
                write((*view, *box, *file, *_description(mark), *added.cells(recording, number)))
            if several and recording.marks:
                elapsed_s += recording.seconds


def write_audacity(path: Path, recording: MarkedRecording) -> None:
    """Write an Audacity label track, with a line of frequencies under each mark that has a band.

    Audacity takes a label as it stands, so nothing is quoted. It cannot hold a tab or a line break.
    """
    lines = []
    for mark in recording.marks:
        label = " ".join(label_in_full(mark).split())
        lines.append(f"{decimal_text(mark.start_s)}\t{decimal_text(mark.end_s)}\t{label}\n")
        if mark.high_hz:
            lines.append(f"{BAND_LINE}\t{decimal_text(mark.low_hz or 0)}\t{decimal_text(mark.high_hz)}\n")
    write_file(path, printable("".join(lines)).encode())


def label_in_full(mark: Mark) -> str:
    """Return a label with its verdict and any detector, for a program that has nowhere else to show them."""
    label = label_with_verdict(mark.label, mark.verdict)
    return detection_label(label, mark) if mark.detector else label


def write_csv(path: Path, recordings: Iterable[MarkedRecording], added: AddedColumns, warn: Warn) -> None:
    """Write the marks of all the recordings as one table, under `CSV_COLUMNS` and the added ones."""
    with csv_rows(path, added.after(CSV_COLUMNS), warn=warn) as write:
        for recording in recordings:
            for number, mark in enumerate(recording.marks):
                write((*csv_row(recording, mark), *added.cells(recording, number)))


def csv_row(recording: MarkedRecording, mark: Mark) -> tuple[object, ...]:
    """Return one mark's cells, in the order of `CSV_COLUMNS`."""
    box = map(decimal_text, (mark.start_s, mark.end_s, mark.low_hz, mark.high_hz))
    clock_time = (
        later(recording.start, mark.start_s).isoformat(" ", "milliseconds") if recording.start else ""
    )
    return (recording.path, *box, *_description(mark), recording.site, clock_time)


def _description(mark: Mark) -> tuple[str, ...]:
    """Return the cells that say what a mark is and who says so, in the order of `_RAVEN_DESCRIPTION`."""
    verdict = mark.verdict or ("unverified" if mark.detector else Verdict.YES)
    label = label_with_verdict(mark.label, mark.verdict)
    return (
        label,
        str(verdict),
        decimal_text(mark.confidence),
        mark.detector,
        mark.rule,
        mark.concept,
        mark.note,
    )


def decimal_text(value: float | None) -> str:
    """Return a number to at most nine decimals and never with an exponent, or ``""`` for None."""
    if value is None:
        return ""
    text = repr(round(float(value), 9))
    return np.format_float_positional(value, 9, trim="0") if "e" in text else text


@contextmanager
def _tab_rows(path: Path) -> Iterator[WriteRow]:
    """Yield a function that writes one tab-separated row.

    The file has no byte-order mark, which Raven would take for part of the first cell.
    """
    with replacing(path) as temporary, temporary.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, delimiter="\t", lineterminator="\n")
        yield lambda row: writer.writerow(
            [printable(cell) if isinstance(cell, str) else cell for cell in row]
        )
