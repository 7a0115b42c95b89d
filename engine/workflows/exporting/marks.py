"""Exporting annotations and detections for Raven, Audacity, Praat or a spreadsheet, or as audio clips."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

import numpy as np

from ...core.annotation import Verdict
from ...core.box import Box
from ...core.detections import VERDICTS, VERIFIED, Detections
from ...core.errors import DataError, InputError
from ...core.recording import Recording
from ...formats.annotations.mark import Mark
from ...formats.annotations.textgrid_out import write_textgrid
from ...formats.annotations.writing import (
    AddedColumns,
    MarkedRecording,
    write_audacity,
    write_csv,
    write_raven,
)
from ...media.library import track_of
from ...media.measuring.boxes import measure_boxes
from ...media.measuring.measurement import PROBLEM_HEADING
from ...project import settings
from ...project.project_folder import ProjectFolder
from ...project.sites import sites_of
from ...runtime.atomic_files import new_folder
from ...runtime.phrases import counted
from ...runtime.progress import Progress
from ...runtime.threads import ordered_map
from ..measuring.measuring import MEASURED_FORMATS, MOST_MEASURED, Gaps
from .clips import write_clips

MARK_FORMATS = {
    "raven": "Raven: a table for each recording",
    "raven-multi": "Raven: one table over all the files",
    "audacity": "Audacity: labels for each recording",
    "textgrid": "Praat: a TextGrid for each recording",
    "csv": "CSV, for a spreadsheet",
    "clips": "Audio clips, in a folder for each label",
}
_ENDINGS = {"raven": ".Table.1.selections.txt", "audacity": ".labels.txt", "textgrid": ".TextGrid"}
_TRACK_WRITERS = {"audacity": write_audacity, "textgrid": write_textgrid}
"""The writers of the formats whose files can hold one recording only."""


@dataclass(frozen=True)
class MarkSelection:
    """Which annotations or detections to export."""

    detections: Detections | None = None
    """The detections to export, or None for the annotations."""
    verified_only: bool = False
    labels: tuple[str, ...] = ()
    """The labels to export, or none for all."""
    measured: bool | None = None
    """Whether to add their measurements. None adds them unless there are more than `MOST_MEASURED`."""

    @property
    def is_every_annotation(self) -> bool:
        """Whether it takes the annotations, and leaves none out."""
        return self.detections is None and not self.verified_only and not self.labels

    def includes(self, mark: Mark) -> bool:
        """Return whether a mark has one of the labels and, if that is asked for, is verified."""
        if self.labels and mark.label not in self.labels:
            return False
        return not self.verified_only or (mark.verdict is Verdict.YES and bool(mark.label))


def export_marks(
    project: ProjectFolder, wanted: MarkSelection, format_: str, out: Path, progress: Progress
) -> str:
    """Write annotations or detections in one of the `MARK_FORMATS`, and return how many in words.

    Formats with a file for each recording go in a new folder, unless ``out`` is named as one text file.
    """
    source = project.source()
    if not source.audible:
        raise DataError(f"only audio has timed marks, and this project holds {source.medium}")
    recordings = project.recordings()
    library = project.library()
    zone = project.time_zone()
    sites = sites_of(project, recordings)
    if wanted.detections is None:
        marks_of = _annotation_marks
        count = sum(wanted.includes(mark) for each in recordings for mark in marks_of(each))
    else:
        statuses = wanted.detections.statuses(recordings)
        marks_of = _detection_marks(wanted.detections, statuses)
        count = _count_detections(wanted.detections, statuses, wanted)
    added = AddedColumns(
        measured=format_ in MEASURED_FORMATS and _should_measure(wanted, count, progress),
        own=project.setting(settings.OWN_COLUMNS) if wanted.detections is None else (),
    )
    noun = "annotation" if wanted.detections is None else "detection"
    if wanted.verified_only:
        noun = f"verified {noun}"
    written: Counter[str] = Counter()

    def marked(*, checked_too: bool = False) -> Iterator[MarkedRecording]:
        """Yield the recordings that have marks and, if ``checked_too``, those known to have no calls."""
        progress.stage("Exporting", len(recordings))
        for recording in recordings:
            marks = [mark for mark in marks_of(recording) if wanted.includes(mark)]
            # A table with no rows says that somebody listened and heard nothing.
            known_empty = recording.details.timed and recording.labels == ()
            if marks or (checked_too and known_empty and wanted.is_every_annotation):
                written[recording.path] = len(marks)
                yield MarkedRecording(
                    path=recording.path,
                    file=library.file(recording.path),
                    seconds=recording.info.seconds,
                    sample_rate=recording.info.sample_rate,
                    channel=library.channel,
                    site=sites.get(recording.path, ""),
                    start=recording.details.origin.start(zone),
                    marks=marks,
                )
            progress.advance()
        if not written:
            raise DataError(f"there are no {noun}s to export")

    def tabled(*, checked_too: bool = False) -> Iterator[MarkedRecording]:
        """Yield what `marked` does, with the measurements if those are wanted."""
        plain = marked(checked_too=checked_too)
        return _measured(plain, progress) if added.measured else plain

    one_text_file = out.suffix.lower() == (".textgrid" if format_ == "textgrid" else ".txt")
    if format_ == "csv":
        write_csv(out, tabled(), added, progress.warn)
    elif format_ == "clips":
        write_clips(out, marked(), library.track, progress)
    elif format_ == "raven-multi" or (format_ == "raven" and one_text_file):
        write_raven(out, tabled(), added, several=True)
    elif one_text_file:
        only, *others = marked()
        if others:
            raise InputError(
                out, f"this format needs a file for each of the {len(others) + 1:,} recordings; name a folder"
            )
        _TRACK_WRITERS[format_](out, only)
    else:
        _write_each(out, tabled(checked_too=format_ == "raven"), format_, recordings, added)
    return f"{counted(written.total(), noun)} from {counted(len(written), 'recording')}"


def _count_detections(detections: Detections, statuses: np.ndarray, wanted: MarkSelection) -> int:
    """Return how many of the detections a selection includes."""
    included = np.array([not wanted.labels or label in wanted.labels for label in detections.labels], bool)
    included = included[detections.rows["label"]]
    return int(np.count_nonzero(included & (statuses == VERIFIED) if wanted.verified_only else included))


def _should_measure(wanted: MarkSelection, count: int, progress: Progress) -> bool:
    """Decide whether to measure an export of ``count`` rows, and warn if it is too long to do so unasked."""
    if wanted.measured is None and count > MOST_MEASURED:
        progress.warn(
            f"measurements were left out, since {count:,} rows would take long; to have them, export fewer, "
            "or choose to add them always (--measurements)"
        )
        return False
    return wanted.measured is not False


def _measured(marked: Iterator[MarkedRecording], progress: Progress) -> Iterator[MarkedRecording]:
    """Yield the recordings with their marks' measurements, and then warn of any that could not be made."""

    def measure(each: MarkedRecording) -> MarkedRecording:
        boxes = [Box(mark.start_s, mark.end_s, mark.low_hz or 0, mark.high_hz or 0) for mark in each.marks]
        track = track_of(each.file, each.channel)
        return replace(each, measurements=measure_boxes(track, boxes, progress=progress)) if boxes else each

    gaps = Gaps()
    for each in ordered_map(measure, marked):
        for measurement in each.measurements:
            gaps.note(measurement)
        yield each
    gaps.warn(progress, PROBLEM_HEADING)


def _annotation_marks(recording: Recording) -> list[Mark]:
    """Return the annotations that point at a sound as marks, in order of time."""
    return [
        Mark(
            row=0,
            file=None,
            start_s=annotation.start_s,
            end_s=annotation.end_s,
            low_hz=annotation.low_hz if annotation.high_hz else None,
            high_hz=annotation.high_hz or None,
            label=annotation.label,
            verdict=annotation.verdict,
            note=annotation.note,
            own_values=annotation.own_values,
        )
        for annotation in sorted(recording.annotations, key=lambda each: each.start_s)
        if annotation.is_mark
    ]


def _detection_marks(detections: Detections, statuses: np.ndarray) -> Callable[[Recording], list[Mark]]:
    """Return a function that gives one recording's detections as marks, with people's verdicts on them."""

    def marks_of(recording: Recording) -> list[Mark]:
        span = detections.of(recording.id)
        marks = []
        for row, status in zip(detections.rows[span].tolist(), statuses[span].tolist(), strict=True):
            _, label_number, provenance_number, start_s, end_s, low_hz, high_hz, score, *_ = row
            provenance = detections.provenances[provenance_number]
            marks.append(
                Mark(
                    row=0,
                    file=None,
                    start_s=start_s,
                    end_s=end_s,
                    low_hz=low_hz if high_hz else None,
                    high_hz=high_hz or None,
                    label=detections.labels[label_number],
                    confidence=None if math.isnan(score) else score,
                    detector=provenance.detector,
                    verdict=VERDICTS[status],
                    rule=provenance.rule,
                    concept=provenance.concept,
                )
            )
        return marks

    return marks_of


def _write_each(
    out: Path,
    marked: Iterator[MarkedRecording],
    format_: str,
    recordings: Sequence[Recording],
    added: AddedColumns,
) -> None:
    """Write a Raven, Audacity or Praat file for each recording, in a new folder laid out like the audio's.

    Recordings whose names differ only in their suffix keep it.
    """
    stems = Counter(str(PurePosixPath(recording.path).with_suffix("")).casefold() for recording in recordings)
    with new_folder(out) as draft:
        for each in marked:
            stem = str(PurePosixPath(each.path).with_suffix(""))
            name = stem if stems[stem.casefold()] == 1 else each.path
            file = draft / (_confined(name) + _ENDINGS[format_])
            if format_ == "raven":
                write_raven(file, [each], added, several=False)
            else:
                _TRACK_WRITERS[format_](file, each)


def _confined(path: str) -> str:
    """Return a path that cannot lead out of its folder, since a project may come from a stranger."""
    parts = path.replace("\\", "/").replace(":", "_").split("/")
    return "/".join(part if part.strip(". ") else "_" for part in parts)
