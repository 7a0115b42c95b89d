"""Placing a file's marks in the project's recordings, and saying which do not fit."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from ...core.annotation import Verdict
from ...core.errors import InputError
from ...core.recording import ReadStatus, Recording
from ...formats.annotations.mark import Mark, MarkFile, is_unnamed
from ...formats.annotations.naming import recording_for
from ...formats.tables.file_names import FileIndex
from ...runtime.garbage import collector_paused
from ...runtime.phrases import counted, first_few
from ...runtime.progress import Progress
from .names import LabelNames
from .options import ImportOptions

_SLACK_S = 0.005
"""How far a mark may run past the end of its audio with no warning."""
_FAULTS = {
    "late": "start after the end of the audio, and were left out",
    "long": "run past the end of the audio, and were cut short there",
    "high": "lie above the highest frequency that the audio can hold, and were left out",
    "unreadable": "are about audio that cannot be read, and were left out",
}
Stretch = tuple[float, float]
"""A start and an end, in seconds."""
_Edges = tuple[float, float, float | None, float | None]
"""A start, an end, and a low and a high edge, which are both None for a mark with no band."""


@dataclass
class PlacedMarks:
    """Marks that lie within their audio, have a whole band or none, and have the project's labels."""

    marks: dict[int, list[Mark]] = field(default_factory=lambda: defaultdict(list))
    """By recording id."""
    absences: dict[tuple[int, str], list[Stretch]] = field(default_factory=lambda: defaultdict(list))
    """By recording id and label: the stretches in which a person did not hear it, in order and apart."""
    checked: set[int] = field(default_factory=set)
    """The recordings that a person's file is about."""
    doubted: set[int] = field(default_factory=set)
    """The recordings in which a file is plainly not a list of everything."""
    searched: dict[int, str] = field(default_factory=dict)
    """The recordings that a detector's file is about, with the detector's name."""
    other_rate: bool = False
    """Whether some times could be counted at either of two sample rates."""

    @collector_paused()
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
        """Place one file's marks in the recordings, which are given by path, and warn of those that miss."""
        by_file = {
            file: recordings[recording_path]
            for file, recording_path in _recording_paths(path, found, index, options, progress).items()
        }
        faults: dict[str, list[int]] = defaultdict(list)
        scale = self._time_scale(path, found, by_file[None], options, progress) if found.sample_rate else 1.0
        detector = found.detector or next((mark.detector for mark in found.marks if mark.detector), "")
        for recording in (r for r in by_file.values() if r.info.status is not ReadStatus.FAILED):
            if detector:
                self.searched[recording.id] = detector
            else:
                self.checked.add(recording.id)
            if not found.exhaustive:
                self.doubted.add(recording.id)

        @cache
        def named(text: str) -> str:
            is_name = not is_unnamed(text) or names.knows(text)
            return names.label(text, found.scientific_names.get(text, "")) if is_name else ""

        is_raven = found.format == "raven"
        for mark in found.marks:
            if (recording := by_file.get(mark.file)) is None:
                continue
            edges = _edges_within(mark, recording, scale, is_raven, faults)
            if edges is None:
                is_missed = not mark.detector and recording.info.seconds > mark.start_s * scale
                if is_missed or is_unnamed(mark.label) or mark.verdict is Verdict.NO:
                    self.doubted.add(recording.id)
                continue
            label = named(mark.label)
            if not label or mark.verdict is Verdict.NO:
                self.doubted.add(recording.id)
            if edges != mark[2:6] or label != mark.label:  # Most fit as they are, and so need no copy.
                note = mark.note or ("" if label else mark.label)
                mark = Mark(mark.row, mark.file, *edges, label, *mark[7:10], note, *mark[11:])
            self.marks[recording.id].append(mark)
        for absence in found.absences:
            if (recording := by_file.get(absence.file)) is None:
                continue
            clip = Mark(absence.row, absence.file, absence.start_s, absence.end_s)
            if edges := _edges_within(clip, recording, scale, is_raven, faults):
                for label in filter(None, map(named, absence.labels)):
                    _add_stretch(self.absences[recording.id, label], edges[0], edges[1])
        _warn_of_faults(path, faults, list(by_file.values()), progress)

    def _time_scale(
        self, path: Path, found: MarkFile, recording: Recording, options: ImportOptions, progress: Progress
    ) -> float:
        """Return the factor for times that were counted in frames, warning if the two sample rates differ."""
        layer_rate = found.sample_rate
        info = recording.info
        if info.sample_rate in (0, layer_rate):
            return 1.0
        self.other_rate = True
        last_s = max((mark.end_s for mark in found.marks), default=0.0)
        rates = (
            f"{path}: its layer counts {layer_rate:,} frames a second, "
            f"but {recording.path} has {info.sample_rate:,}"
        )
        if options.audio_rate:
            progress.warn(f"{rates}; the recording's rate was used")
            return layer_rate / info.sample_rate
        overrun = ""
        if last_s > info.seconds + _SLACK_S:
            overrun = (
                f", and its last box then ends at {last_s:.3f} s, after the audio's {info.seconds:.3f} s"
            )
        progress.warn(
            f"{rates}. The layer's rate was used{overrun}. "
            "To use the recording's rate in its place, undo this and choose that (--audio-rate)"
        )
        return 1.0


def _recording_paths(
    path: Path, found: MarkFile, index: FileIndex, options: ImportOptions, progress: Progress
) -> Mapping[str | None, str]:
    """Return the project's path for each recording that a file names, or under None if it names none."""
    named = [*((mark.row, mark.file) for mark in found.marks if mark.file), *found.empty_recordings]
    if options.recording is not None:
        files = {file for _, file in named} or {None}
        if len(files) > 1:
            raise InputError(
                path, f"is about {counted(len(files), 'file')}, so one recording cannot be chosen for it"
            )
        if len(candidates := index.by_path(options.recording)) != 1:
            problem = (
                f"could be any of {first_few(candidates)}" if candidates else "is not among the recordings"
            )
            raise InputError(path, f"{options.recording!r} {problem}")
        return dict.fromkeys(files, candidates[0])
    return {**index.match(path, named, progress)} if named else {None: recording_for(path, index, progress)}


def _edges_within(
    mark: Mark, recording: Recording, scale: float, is_raven: bool, faults: dict[str, list[int]]
) -> _Edges | None:
    """Return a mark's edges, cut to fit its recording, or None if it lies outside.

    The row of a mark that does not fit is added to ``faults``, under a key of `_FAULTS`.
    """
    info = recording.info
    start_s, end_s = mark.start_s * scale, mark.end_s * scale
    nyquist_hz = info.sample_rate / 2
    low_hz = mark.low_hz or 0.0
    high_hz = min(mark.high_hz or nyquist_hz, nyquist_hz)
    if info.status is ReadStatus.FAILED:
        faults["unreadable"].append(mark.row)
        return None
    if start_s >= info.seconds:
        faults["late"].append(mark.row)
        return None
    if low_hz >= nyquist_hz:
        faults["high"].append(mark.row)
        return None
    if end_s > info.seconds + _SLACK_S:
        faults["long"].append(mark.row)
    end_s = min(end_s, info.seconds)
    # A selection made in Raven's waveform view has the whole band, which says nothing of its pitch.
    whole_band = low_hz == 0 and high_hz == nyquist_hz and (mark.high_hz is None or is_raven)
    if low_hz < high_hz and not whole_band:
        return start_s, end_s, low_hz, high_hz
    return start_s, end_s, None, None


def _add_stretch(stretches: list[Stretch], start_s: float, end_s: float) -> None:
    """Add a stretch to some that are in order and apart, joining it to those that it touches."""
    first = bisect_left(stretches, start_s - _SLACK_S, key=lambda each: each[1])
    last = bisect_right(stretches, end_s + _SLACK_S, key=lambda each: each[0])
    if first < last:
        start_s, end_s = min(start_s, stretches[first][0]), max(end_s, stretches[last - 1][1])
    stretches[first:last] = [(start_s, end_s)]


def _warn_of_faults(
    path: Path, faults: Mapping[str, list[int]], recordings: list[Recording], progress: Progress
) -> None:
    """Warn of the rows that did not fit, describing the audio if the file is about one recording."""
    where = ""
    if len(recordings) == 1:
        (only,) = recordings
        where = f" ({only.path}, {only.info.seconds:.3f} s at {only.info.sample_rate / 1000:g} kHz)"
    for fault, all_rows in faults.items():
        rows = sorted(set(all_rows))  # A row may have several marks.
        listed = first_few([str(row) for row in rows], 12)
        progress.warn(f"{path}: {len(rows):,} of its rows {_FAULTS[fault]}{where}: row {listed}")
