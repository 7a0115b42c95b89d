"""Measuring many boxes in many files, and writing the results as a table."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path

from ...formats.annotations.added_columns import MEASUREMENT_KEYS, measurement_cells, own_cells, own_headings
from ...formats.annotations.mark import label_with_verdict
from ...formats.annotations.writing import decimal_text
from ...formats.tables.csv_out import csv_rows
from ...media.library import Track
from ...media.measuring.boxes import measure_boxes, unmeasured
from ...media.measuring.frames import USUAL_SETTINGS, SpectrumSettings
from ...media.measuring.measurement import PROBLEM_KEY, Measurement
from ...runtime.phrases import counted
from ...runtime.progress import Progress
from ...runtime.threads import ordered_map
from .listing import BoxList, ListedBox

MEASURED_FORMATS = ("raven", "raven-multi", "csv")
"""The formats of export that have room for measurements."""
MOST_MEASURED = 10_000
"""The most rows that an export measures unasked. Measuring reads the audio, and the rest does not."""
MeasuredBox = tuple[ListedBox, Measurement]
_COLUMNS = (
    *("file", "start", "end", "low_hz", "high_hz", "label"),
    *MEASUREMENT_KEYS,
    *("verdict", "confidence", "concept", "note", "site"),
)
_BOXES_AT_ONCE = 5000
_BOXES_A_TASK = 200
_NO_AUDIO = "its recording is not among the audio that was given"


def measure_all(
    boxes: BoxList, progress: Progress, settings: SpectrumSettings = USUAL_SETTINGS
) -> Iterator[MeasuredBox]:
    """Yield each box with its measurements, in order, holding only some thousands at a time."""
    progress.stage("Measuring", len(boxes))
    remaining = iter(boxes)
    while batch := list(islice(remaining, _BOXES_AT_ONCE)):
        yield from zip(batch, measure_batch(batch, progress, settings), strict=True)


def measure_batch(
    batch: Sequence[ListedBox],
    progress: Progress,
    settings: SpectrumSettings = USUAL_SETTINGS,
    jobs: int | None = None,
) -> list[Measurement]:
    """Measure boxes file by file on ``jobs`` threads, advancing ``progress`` for each box."""
    by_track: dict[Track | None, list[int]] = defaultdict(list)
    for number in sorted(range(len(batch)), key=lambda each: batch[each].box.start_s):
        by_track[batch[number].track].append(number)
    tasks = [
        numbers[first : first + _BOXES_A_TASK]
        for numbers in by_track.values()
        for first in range(0, len(numbers), _BOXES_A_TASK)
    ]

    def measure(numbers: list[int]) -> list[Measurement]:
        track, boxes = batch[numbers[0]].track, [batch[number].box for number in numbers]
        if track is None:
            return [unmeasured(box, _NO_AUDIO) for box in boxes]
        return measure_boxes(track, boxes, settings, progress)

    results: dict[int, Measurement] = {}
    for numbers, measurements in zip(tasks, ordered_map(measure, tasks, jobs), strict=True):
        for number, measurement in zip(numbers, measurements, strict=True):
            results[number] = measurement
            progress.advance()
    return [results[number] for number in range(len(batch))]


class Gaps:
    """A tally of the boxes that could not be measured at all, for one warning at the end."""

    def __init__(self) -> None:
        self._causes: Counter[str] = Counter()

    def note(self, measurement: Measurement) -> None:
        """Count a box if nothing of it was measured."""
        if not measurement.is_measured:
            self._causes[measurement.problem] += 1

    @property
    def count(self) -> int:
        """How many there are."""
        return self._causes.total()

    def warn(self, progress: Progress, heading: str) -> None:
        """Warn of them, if there are any. ``heading`` is that of the column that gives each one's cause."""
        if self._causes:
            ((cause, _),) = self._causes.most_common(1)
            others = f"; the column {heading} gives the other causes" if len(self._causes) > 1 else ""
            progress.warn(f"{counted(self.count, 'box', 'boxes')} could not be measured: {cause}{others}")


def write_measurements(
    out: Path, measured: Iterable[MeasuredBox], progress: Progress, own_columns: Sequence[str] = ()
) -> str:
    """Write a CSV file with a row for each box, and return how many were measured in words."""
    gaps, rows = Gaps(), 0
    with csv_rows(out, (*_COLUMNS, *own_headings(own_columns, _COLUMNS)), warn=progress.warn) as write:
        for each, measurement in measured:
            box = each.box
            band = (box.low_hz, box.high_hz or None) if box.low_hz or box.high_hz else (None, None)
            place = (each.path, *map(decimal_text, (box.start_s, box.end_s, *band)))
            said = (each.verdict or "", decimal_text(each.confidence), each.concept, each.note, each.site)
            label = label_with_verdict(each.label, each.verdict)
            own = own_cells(own_columns, each.own_values)
            write((*place, label, *measurement_cells(measurement), *said, *own))
            gaps.note(measurement)
            rows += 1
    gaps.warn(progress, PROBLEM_KEY)
    boxes = counted(rows, "box", "boxes")
    return (
        f"the measurements of {rows - gaps.count:,} of {boxes}"
        if gaps.count
        else f"the measurements of {boxes}"
    )
