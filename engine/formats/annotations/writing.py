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
from ...runtime.atomic_files import printable, replacing
from ..tables.csv_out import WriteRow, csv_rows
from .bare import scored
from .mark import Mark, qualified

_RAVEN = ("Selection", "View", "Channel", "Begin Time (s)", "End Time (s)", "Low Freq (Hz)", "High Freq (Hz)")
_RAVEN_FILES = ("Begin File", "Begin Path", "File Offset (s)")
_RAVEN_WORDS = ("Annotation", "Verdict", "Confidence", "Detector", "Rule", "Concept", "Notes")
CSV_COLUMNS = (
    *("file", "start", "end", "low_hz", "high_hz", "label", "verdict", "confidence", "detector", "rule"),
    *("concept", "note", "site", "clock_time"),
)


@dataclass(frozen=True)
class MarkedRecording:
    """One recording's marks, in order of time."""

    path: str
    file: Path
    seconds: float
    sample_rate: int
    channel: int
    site: str
    start: datetime | None
    marks: Sequence[Mark]


def write_raven(path: Path, recordings: Iterable[MarkedRecording], *, several: bool) -> None:
    """Raven plays the files that a table names end to end, and places each row by its time along them all."""
    with _tab_rows(path) as write:
        write((*_RAVEN, *_RAVEN_FILES, *_RAVEN_WORDS))
        number, before_s = 0, 0.0
        for each in recordings:
            for mark in each.marks:
                number += 1
                # Raven has no selection without a band, so those get the whole of it.
                band = (mark.low_hz or 0, mark.high_hz or each.sample_rate / 2)
                place = map(_decimal, (before_s + mark.start_s, before_s + mark.end_s, *band))
                file = (each.file.name, str(each.file), _decimal(mark.start_s))
                write((number, "Spectrogram 1", each.channel or 1, *place, *file, *_words(mark)))
            before_s += each.seconds if several and each.marks else 0


def write_audacity(path: Path, recording: MarkedRecording) -> None:
    with _tab_rows(path) as write:
        for mark in recording.marks:
            label = qualified(mark.label, mark.verdict)
            write(
                (
                    _decimal(mark.start_s),
                    _decimal(mark.end_s),
                    scored(label, mark) if mark.detector else label,
                )
            )
            if mark.high_hz:
                write(("\\", _decimal(mark.low_hz or 0), _decimal(mark.high_hz)))


def write_csv(path: Path, recordings: Iterable[MarkedRecording]) -> None:
    with csv_rows(path, CSV_COLUMNS) as write:
        for each in recordings:
            for mark in each.marks:
                write(csv_row(each, mark))


def csv_row(recording: MarkedRecording, mark: Mark) -> tuple[object, ...]:
    place = map(_decimal, (mark.start_s, mark.end_s, mark.low_hz, mark.high_hz))
    clock = recording.start and later(recording.start, mark.start_s).isoformat(" ", "milliseconds")
    return (recording.path, *place, *_words(mark), recording.site, clock or "")


def _words(mark: Mark) -> tuple[str, ...]:
    verdict = mark.verdict or ("unverified" if mark.detector else Verdict.YES)
    label = qualified(mark.label, mark.verdict)
    return label, str(verdict), _decimal(mark.confidence), mark.detector, mark.rule, mark.concept, mark.note


def _decimal(value: float | None) -> str:
    if value is None:
        return ""
    text = repr(round(float(value), 9))
    return np.format_float_positional(value, 9, trim="0") if "e" in text else text


@contextmanager
def _tab_rows(path: Path) -> Iterator[WriteRow]:
    """With no byte-order mark, which both programs would take for part of the first cell."""
    with replacing(path) as temporary, temporary.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, delimiter="\t", lineterminator="\n")
        yield lambda row: writer.writerow(
            [printable(cell) if isinstance(cell, str) else cell for cell in row]
        )
