"""Annotations and detections, out to other programs."""

import io
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

import numpy as np
import soundfile

from ...core.annotation import Verdict
from ...core.detections import VERDICTS, Detections
from ...core.errors import DataError, InputError
from ...core.recording import Recording
from ...formats.annotations.mark import Mark, label_with_verdict
from ...formats.annotations.writing import (
    CSV_COLUMNS,
    MarkedRecording,
    csv_row,
    write_audacity,
    write_csv,
    write_raven,
)
from ...formats.tables.csv_out import csv_rows
from ...media.decoding.audio import read_span
from ...media.library import Track
from ...project.project_folder import ProjectFolder
from ...project.sites import sites_of
from ...runtime.atomic_files import new_folder, safe_name
from ...runtime.phrases import counted
from ...runtime.progress import Progress

MARK_FORMATS = {
    "raven": "Raven: a table for each recording",
    "raven-multi": "Raven: one table over all the files",
    "audacity": "Audacity: labels for each recording",
    "csv": "CSV, for a spreadsheet",
    "clips": "Audio clips, in a folder for each label",
}
MARGIN_S = 0.05
_ENDINGS = {"raven": ".Table.1.selections.txt", "audacity": ".labels.txt"}


@dataclass(frozen=True)
class MarkSelection:
    detections: Detections | None = None
    """None stands for the annotations."""
    verified_only: bool = False
    labels: tuple[str, ...] = ()
    """All of them if empty."""


def export_marks(
    project: ProjectFolder, wanted: MarkSelection, format_: str, out: Path, progress: Progress
) -> str:
    """Formats with a file for each recording go in a new folder, unless ``out`` is named as one text file."""
    if not (source := project.source()).audible:
        raise DataError(f"only audio has timed marks, and this project holds {source.medium}")
    recordings, library, zone = project.recordings(), project.library(), project.time_zone()
    sites, marks_of = sites_of(project, recordings), _marks(wanted, recordings)
    noun = f"{'verified ' * wanted.verified_only}{'annotation' if wanted.detections is None else 'detection'}"
    written: Counter[str] = Counter()

    def marked(*, checked_too: bool = False) -> Iterator[MarkedRecording]:
        progress.stage("Exporting", len(recordings))
        for r in recordings:
            marks = [
                mark
                for mark in marks_of(r)
                if (mark.label in wanted.labels or not wanted.labels)
                and (not wanted.verified_only or (mark.verdict is Verdict.YES and mark.label))
            ]
            # A table with no rows says that somebody listened and heard nothing.
            if marks or (checked_too and r.details.timed and r.labels == () and wanted == MarkSelection()):
                written[r.path] = len(marks)
                audio = (r.info.seconds, r.info.sample_rate, library.channel)
                start = r.details.origin.start(zone)
                yield MarkedRecording(
                    r.path, library.file(r.path), *audio, sites.get(r.path, ""), start, marks
                )
            progress.advance()
        if not written:
            raise DataError(f"there are no {noun}s to export")

    single = out.suffix.lower() == ".txt"
    if format_ == "csv":
        write_csv(out, marked())
    elif format_ == "clips":
        _write_clips(out, marked(), library.track, progress)
    elif format_ == "raven-multi" or (format_ == "raven" and single):
        write_raven(out, marked(), several=True)
    elif single:
        only, *others = marked()
        if others:
            raise InputError(
                out, f"Audacity needs a file for each of the {len(others) + 1:,} recordings; name a folder"
            )
        write_audacity(out, only)
    else:
        _write_each(out, marked(checked_too=format_ == "raven"), format_, recordings)
    return f"{counted(written.total(), noun)} from {counted(len(written), 'recording')}"


def wav_bytes(track: Track, start_s: float, end_s: float) -> bytes:
    """Unfiltered and at its own rate, with a margin on each side."""
    samples, rate = read_span(track, start_s - MARGIN_S, end_s + MARGIN_S)
    encoded = io.BytesIO()
    soundfile.write(
        encoded, samples, rate, "FLOAT" if np.abs(samples).max(initial=0) > 1 else "PCM_24", format="WAV"
    )
    return encoded.getvalue()


def _marks(wanted: MarkSelection, recordings: Sequence[Recording]) -> Callable[[Recording], list[Mark]]:
    def annotations(recording: Recording) -> list[Mark]:
        return [
            Mark(
                0, None, a.start_s, a.end_s, *_band(a.low_hz, a.high_hz), a.label, None, "", a.verdict, a.note
            )
            for a in sorted(recording.annotations, key=lambda a: a.start_s)
            if a.is_mark
        ]

    if (found := wanted.detections) is None:
        return annotations
    statuses = found.statuses(recordings)

    def detections(recording: Recording) -> list[Mark]:
        own, marks = found.of(recording.id), []
        for row, status in zip(found.rows[own].tolist(), statuses[own].tolist(), strict=True):
            _, label, reason, start_s, end_s, low_hz, high_hz, score = row
            detector, rule, concept, _ = found.reasons[reason]
            said = (found.labels[label], score if score == score else None, detector, VERDICTS[status], "")
            marks.append(Mark(0, None, start_s, end_s, *_band(low_hz, high_hz), *said, rule, concept))
        return marks

    return detections


def _band(low_hz: float, high_hz: float) -> tuple[float | None, float | None]:
    return (low_hz, high_hz) if high_hz else (None, None)


def _write_each(
    out: Path, marked: Iterator[MarkedRecording], format_: str, recordings: Sequence[Recording]
) -> None:
    stems = Counter(str(PurePosixPath(r.path).with_suffix("")).casefold() for r in recordings)
    with new_folder(out) as draft:
        for each in marked:
            stem = str(PurePosixPath(each.path).with_suffix(""))
            # A project may come from a stranger, so its paths must not lead out of the folder.
            parts = (
                (stem if stems[stem.casefold()] == 1 else each.path)
                .replace("\\", "/")
                .replace(":", "_")
                .split("/")
            )
            file = draft / ("/".join(part if part.strip(". ") else "_" for part in parts) + _ENDINGS[format_])
            if format_ == "raven":
                write_raven(file, [each], several=False)
            else:
                write_audacity(file, each)


def _write_clips(
    out: Path, marked: Iterator[MarkedRecording], track: Callable[[str], Track], progress: Progress
) -> None:
    with new_folder(out) as draft, csv_rows(draft / "clips.csv", (*CSV_COLUMNS, "clip")) as write:
        for number, (each, mark) in enumerate(((its, m) for its in marked for m in its.marks), 1):
            progress.check()
            folder = safe_name(
                label_with_verdict(mark.label, mark.verdict).replace("?", " unsure") or "no label"
            )
            name = f"{folder}/{number:04}_{safe_name(PurePosixPath(each.path).stem)}_{mark.start_s:.2f}s.wav"
            (draft / folder).mkdir(exist_ok=True)
            (draft / name).write_bytes(wav_bytes(track(each.path), mark.start_s, mark.end_s))
            write((*csv_row(each, mark), name))
