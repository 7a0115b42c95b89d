"""Finding the files that only repeat another's detections, in another of the detector's layouts."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ...core.errors import InputError
from ...formats.annotations.mark import SOME_DETECTOR, Mark, MarkFile
from ...formats.annotations.naming import recording_for
from ...formats.reading import FileReading
from ...formats.tables.file_names import FileIndex
from ...runtime.progress import Progress

_SCORE_SLACK = 0.0051
"""One layout may round a score to whole percents."""
_Place = tuple[str, float, float]
"""A recording's path, and a start and an end in it."""


class _Source(NamedTuple):
    """A detection, with the file that gave it."""

    mark: Mark
    reading: FileReading


def repeating_files(readings: Sequence[FileReading], index: FileIndex, progress: Progress) -> set[Path]:
    """Return the files whose every row is a detection that a file in another layout gives too.

    Layouts differ in their bands, their rounding and their names for a species, so such rows would not be
    seen as repeats once they are placed. The layout with the most columns is kept.
    """
    results = [
        (reading, reading.content)
        for reading in readings
        if isinstance(reading.content, MarkFile) and any(mark.detector for mark in reading.content.marks)
    ]
    if len({reading.headings for reading, _ in results}) < 2:
        return set()
    known: dict[_Place, list[_Source]] = defaultdict(list)
    repeating = set()
    for reading, found in sorted(results, key=lambda pair: -len(pair[0].headings)):
        progress.check()
        placed = list(_placed(reading.path, found, index))
        adds_nothing = len(placed) == len(found.marks) and not found.empty_recordings
        if adds_nothing and all(
            any(_repeats(_Source(mark, reading), earlier) for earlier in known.get(place, ()))
            for place, mark in placed
        ):
            repeating.add(reading.path)
            continue
        for place, mark in placed:
            known[place].append(_Source(mark, reading))
    return repeating


def _placed(path: Path, found: MarkFile, index: FileIndex) -> Iterator[tuple[_Place, Mark]]:
    """Yield the marks that are in one of the recordings, each with its place. Faults are reported later."""
    silent = Progress()
    silent.warn = lambda message: None
    recordings: dict[str | None, str]
    try:
        if named := [(mark.row, mark.file) for mark in found.marks if mark.file]:
            recordings = {**index.match(path, named, silent)}
        else:
            recordings = {None: recording_for(path, index, silent)}
    except InputError:
        return
    for mark in found.marks:
        if recording := recordings.get(mark.file):
            yield (recording, round(mark.start_s, 2), round(mark.end_s, 2)), mark


def _repeats(later: _Source, earlier: _Source) -> bool:
    """Return whether a row says nothing that an earlier one at the same place has not."""
    new, old = later.mark, earlier.mark
    if later.reading.headings == earlier.reading.headings or not new.detector:
        return False
    if new.verdict not in (None, old.verdict) or new.note not in ("", old.note):
        return False
    if new.confidence is None or old.confidence is None:
        return (new.label, new.detector, new.confidence) == (old.label, old.detector, None)
    difference = abs(new.confidence - old.confidence)
    if new.label == old.label:
        return difference < _SCORE_SLACK
    # Under another name, only the very same score from the same detector makes it the same sound.
    return new.detector == old.detector != SOME_DETECTOR and not difference
