"""Placing a file's marks in the project's recordings, and saying which do not fit."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from ...core.annotation import Verdict
from ...core.errors import InputError
from ...core.recording import ReadStatus, Recording
from ...formats.annotations.mark import Mark, MarkFile, is_unnamed
from ...formats.annotations.naming import recording_for
from ...formats.tables.file_names import FileIndex
from ...runtime.phrases import counted, first_few
from ...runtime.progress import Progress
from .names import LabelNames
from .options import ImportOptions

_SLACK_S = 0.005
_FAULTS = {
    "late": "start after the end of the audio, and were left out",
    "long": "run past the end of the audio, and were cut short there",
    "high": "lie above the highest frequency that the audio can hold, and were left out",
    "unreadable": "are about audio that cannot be read, and were left out",
}


@dataclass
class PlacedMarks:
    """Marks that lie within their audio, have a whole band or none, and have the project's labels."""

    marks: dict[int, list[Mark]] = field(default_factory=lambda: defaultdict(list))
    """By recording id."""
    checked: set[int] = field(default_factory=set)
    """The recordings that a person's file is about..."""
    doubted: set[int] = field(default_factory=set)
    """...and those in which it is plainly not a list of everything."""
    searched: dict[int, str] = field(default_factory=dict)
    """The recordings that a detector's file is about, with its name."""
    other_rate: bool = False
    """Whether some times could be counted at either of two sample rates."""

    def add(
        self,
        path: Path,
        found: MarkFile,
        recordings: Mapping[str, Recording],
        index: FileIndex,
        names: LabelNames,
        options: ImportOptions,
        progress: Progress,
    ) -> None:
        files = {
            file: recordings[own] for file, own in _recordings(path, found, index, options, progress).items()
        }
        faults: dict[str, list[int]] = defaultdict(list)
        scale = self._scale(path, found, files[None], options, progress) if found.sample_rate else 1.0
        detector = found.detector or next((mark.detector for mark in found.marks if mark.detector), "")
        for recording in (r for r in files.values() if r.info.status is not ReadStatus.FAILED):
            if detector:
                self.searched[recording.id] = detector
            else:
                self.checked.add(recording.id)
        for mark in found.marks:
            if (recording := files.get(mark.file)) is None:
                continue
            label, note = mark.label, mark.note
            if is_unnamed(label) and not names.knows(label):
                label, note = "", note or label
            if not label or mark.verdict is Verdict.NO:
                self.doubted.add(recording.id)
            if place := _place(mark, recording, scale, found.format, faults):
                label = names.label(label, found.scientific_names.get(label, ""))
                self.marks[recording.id].append(
                    Mark(mark.row, None, *place, label, *mark[7:10], note, *mark[11:])
                )
            elif not mark.detector and recording.info.seconds > mark.start_s * scale:
                self.doubted.add(recording.id)
        only = next(iter(files.values())) if len(files) == 1 else None
        where = (
            f" ({only.path}, {only.info.seconds:.3f} s at {only.info.sample_rate / 1000:g} kHz)"
            if only
            else ""
        )
        for fault, rows in faults.items():
            listed = first_few([str(row) for row in rows], 12)
            progress.warn(f"{path}: {len(rows):,} of its rows {_FAULTS[fault]}{where}: row {listed}")

    def _scale(
        self, path: Path, found: MarkFile, recording: Recording, options: ImportOptions, progress: Progress
    ) -> float:
        own, info = found.sample_rate, recording.info
        if info.sample_rate in (0, own):
            return 1.0
        self.other_rate, last_s = True, max((mark.end_s for mark in found.marks), default=0.0)
        rates = (
            f"{path}: its layer counts {own:,} frames a second, but {recording.path} has {info.sample_rate:,}"
        )
        if options.audio_rate:
            progress.warn(f"{rates}; the recording's rate was used")
            return own / info.sample_rate
        overrun = f", and its last box then ends at {last_s:.3f} s, after the audio's {info.seconds:.3f} s"
        progress.warn(
            f"{rates}. The layer's rate was used{overrun * (last_s > info.seconds + _SLACK_S)}. "
            "To use the recording's rate in its place, undo this and choose that (--audio-rate)"
        )
        return 1.0


def _recordings(
    path: Path, found: MarkFile, index: FileIndex, options: ImportOptions, progress: Progress
) -> Mapping[str | None, str]:
    named = [*((mark.row, mark.file) for mark in found.marks if mark.file), *found.empty_recordings]
    if options.recording is not None:
        files = {file for _, file in named} or {None}
        if len(files) > 1:
            raise InputError(
                path, f"is about {counted(len(files), 'file')}, so one recording cannot be chosen for it"
            )
        if len(candidates := index.by_path(options.recording)) != 1:
            fits = f"could be any of {first_few(candidates)}" if candidates else "is not among the recordings"
            raise InputError(path, f"{options.recording!r} {fits}")
        return dict.fromkeys(files, candidates[0])
    return {**index.match(path, named, progress)} if named else {None: recording_for(path, index, progress)}


def _place(
    mark: Mark, recording: Recording, scale: float, format_: str, faults: dict[str, list[int]]
) -> tuple[float, float, float | None, float | None] | None:
    info, start_s, end_s = recording.info, mark.start_s * scale, mark.end_s * scale
    top_hz, low_hz = info.sample_rate / 2, mark.low_hz or 0.0
    high_hz = min(mark.high_hz or top_hz, top_hz)
    if info.status is ReadStatus.FAILED or start_s >= info.seconds or low_hz >= top_hz:
        fault = (
            "unreadable"
            if info.status is ReadStatus.FAILED
            else "late"
            if start_s >= info.seconds
            else "high"
        )
        faults[fault].append(mark.row)
        return None
    if end_s > info.seconds + _SLACK_S:
        faults["long"].append(mark.row)
    # A selection made in Raven's waveform view has the whole band, which says nothing of its pitch.
    whole = low_hz == 0 and high_hz == top_hz and (mark.high_hz is None or format_ == "raven")
    band = not whole and low_hz < high_hz
    return start_s, min(end_s, info.seconds), low_hz if band else None, high_hz if band else None
