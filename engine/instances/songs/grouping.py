"""Grouping a clip's notes into the songs that an ornithologist would box.

Only boxes and loudness are used, so it suits any segmenter and costs little beside finding the notes. Times
here are in analysis windows, and pitches on a scale that follows the window too.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...media import kernels

_KNEE_BINS = 29  # Below this many FFT bins pitch counts in even steps; above, in ratios.
_SAME_ONSET = 5  # Windows between the starts of a note and its overtone.
_TOUCHING = 0.06  # The gap in pitch that two pieces of one note may have.

# Each of these differences alone parts two notes. Smaller ones add up.
LONGEST_PAUSE = 69  # Windows: 0.8 s by default.
_WIDEST_JUMP = 0.8  # In pitch, between the edges of the two bands.
_LOUDNESS_RATIO = 0.9  # The logarithm of the ratio of their decibels.
_OTHER_BAND_COST, _AT_ONCE_COST = 0.35, 0.5
_CLEAR_DB = 14  # A fainter note may be anybody's, so it must be closer and more alike.

_SURE_COST = 0.3  # A link that costs less is a repeat, and holds whatever else is near.
_FAINTEST_SHARE = 0.45  # Of a song's decibels. A fainter run of notes is a bird further off.
_USUAL_LENGTH, _LENGTH_SLACK = 345, 690  # Windows. A song needs ever better links to grow past 4 s.
_MOST_AT_ONCE = 0.25  # The share of its time for which a song may seem to sound in two bands.
_FAR_APART, _LONG_TOGETHER = 0.25, 43  # Pitch and windows, by which two interleaved runs are two birds.


def group_songs(boxes: np.ndarray, loudness_db: np.ndarray, window_s: float) -> np.ndarray:
    """Return the song of each of a clip's sounds, as numbers from 0 in the order of their first boxes.

    ``loudness_db`` is how far each peaks above the background. A steady sound has 0, and stays alone.

    The pieces and overtones of a note go with its loudest part. Notes are then linked, the closest and most
    alike first, unless the songs that they are in by then sound like two birds.
    """
    if np.count_nonzero(loudness_db) < 2:
        return np.arange(len(boxes))
    start, end = (boxes[:, :2].T - boxes[:, 0].min()) / window_s
    low, high = np.log(boxes[:, 2:].T * window_s + _KNEE_BINS)
    notes = _Notes(start, end, low, high, loudness_db.astype(float))
    if (
        kernels.library is not None
        and np.isfinite(table := np.array(notes, float)).all()
        and table.min() >= 0
    ):
        kernels.call(
            "find_songs", table, np.asarray(boxes, float), len(boxes), songs := np.empty(len(boxes), np.int64)
        )
        return songs
    pairs = _near_pairs(notes)
    main_part = _main_parts(notes, pairs, boxes)
    costs = _link_costs(notes, pairs)
    whole = main_part == np.arange(len(boxes))
    links = np.flatnonzero((costs < 1) & whole[pairs.louder] & whole[pairs.fainter])
    links = links[np.argsort(costs[links], kind="stable")]
    leaders = _linked(notes, pairs.louder[links], pairs.fainter[links], costs[links])
    numbers: dict[int, int] = {}
    return np.array([numbers.setdefault(leaders[note], len(numbers)) for note in main_part.tolist()])


def goes_on(before: Sequence[float], after: Sequence[float], window_s: float) -> bool:
    """Tell whether two runs of notes either side of a cut are one song. Each is a box, then its decibels."""
    if after[0] - before[1] > LONGEST_PAUSE * window_s:
        return False
    lows, highs, loudness_db = zip(before[2:], after[2:], strict=True)
    narrower = min(highs[0] - lows[0], highs[1] - lows[1])
    same_band = 2 * (min(highs) - max(lows)) > narrower
    return same_band and min(loudness_db) >= _FAINTEST_SHARE * max(loudness_db)


class _Notes(NamedTuple):
    """A clip's sounds, with a value for each."""

    start: np.ndarray
    end: np.ndarray
    low: np.ndarray
    high: np.ndarray
    loudness_db: np.ndarray


class _Pairs(NamedTuple):
    """The pairs of notes that are close in time, with a value for each."""

    louder: np.ndarray
    fainter: np.ndarray
    pause: np.ndarray
    """The time between the two, or minus that for which they overlap."""
    shared_band: np.ndarray
    """The band that both cover, or minus that between them."""


def _near_pairs(notes: _Notes) -> _Pairs:
    start, end, low, high, loudness_db = notes
    rank = np.argsort(np.argsort(-loudness_db, kind="stable"))
    soon = start < end[:, None] + LONGEST_PAUSE
    louder, fainter = np.nonzero(soon & soon.T & (rank[:, None] < rank) & (loudness_db > 0))
    pause = np.maximum(start[louder], start[fainter]) - np.minimum(end[louder], end[fainter])
    shared_band = np.minimum(high[louder], high[fainter]) - np.maximum(low[louder], low[fainter])
    return _Pairs(louder, fainter, pause, shared_band)


def _main_parts(notes: _Notes, pairs: _Pairs, boxes: np.ndarray) -> np.ndarray:
    """Return, for each box, the loudest box of the note that it is a piece or an overtone of, or itself."""
    main_part = np.arange(len(boxes))
    at = np.flatnonzero(np.abs(notes.start[pairs.louder] - notes.start[pairs.fainter]) < _SAME_ONSET)
    if not len(at):
        return main_part
    louder, fainter, pause, shared_band = (values[at] for values in pairs)
    length = notes.end - notes.start
    at_once = (-pause > 0.6 * length[fainter]) & (-pause > 0.3 * length[louder])
    overtones_hz = np.array([[2], [3]]) * (boxes[louder, 2] + boxes[louder, 3]) / 2
    overtone = ((boxes[fainter, 2] < overtones_hz) & (overtones_hz < boxes[fainter, 3])).any(axis=0)
    parts = np.flatnonzero(at_once & (overtone | (shared_band > -_TOUCHING)))
    loudest_last = parts[np.argsort(notes.loudness_db[louder[parts]], kind="stable")]
    main_part[fainter[loudest_last]] = louder[loudest_last]
    while not np.array_equal(further := main_part[main_part], main_part):
        main_part = further
    return main_part


def _link_costs(notes: _Notes, pairs: _Pairs) -> np.ndarray:
    """Return how unlikely each pair is to be in one song. From 1 up they are never linked."""
    louder, fainter, pause, shared_band = pairs
    length, band = notes.end - notes.start, notes.high - notes.low
    clarity = np.minimum(notes.loudness_db[fainter] / _CLEAR_DB, 1)
    band_overlap = np.maximum(shared_band, 0) / (band[louder] + band[fainter] - shared_band)
    at_once = np.maximum(-pause, 0) / np.minimum(length[louder], length[fainter])
    return (
        np.maximum(pause, 0) / (LONGEST_PAUSE * np.sqrt(clarity))
        + _OTHER_BAND_COST * np.square(1 - band_overlap) / clarity
        + np.maximum(-shared_band, 0) / (_WIDEST_JUMP * np.square(clarity))
        + np.square(np.log(notes.loudness_db[louder] / notes.loudness_db[fainter]) / _LOUDNESS_RATIO)
        + _AT_ONCE_COST * at_once * (shared_band < 0)
    )


@dataclass(slots=True)
class _Run:
    """Some notes that have been linked so far."""

    notes: list[int]
    start: float
    end: float
    low: float
    """The mean of its notes' lower edges, as ``high`` is of their upper ones."""
    high: float
    loudness_db: float
    sounding: int
    """A bit for each window in which one of its notes sounds, leaving out their echoes."""

    @classmethod
    def of_note(cls, note: int, start: float, end: float, low: float, high: float, db: float) -> "_Run":
        windows = int(max(0.7 * (end - start) - 2, 1))
        return cls([note], start, end, low, high, db, sounding=((1 << windows) - 1) << int(start + 2))

    def may_join(self, other: "_Run", cost: float) -> bool:
        """Tell whether the two could be one bird's song, given the cost of the link between them."""
        if min(self.loudness_db, other.loudness_db) < _FAINTEST_SHARE * max(
            self.loudness_db, other.loudness_db
        ):
            return False
        length = max(self.end, other.end) - min(self.start, other.start)
        if cost + (length - _USUAL_LENGTH) / _LENGTH_SLACK > 1:
            return False
        shared_band = min(self.high, other.high) - max(self.low, other.low)
        if 2 * shared_band > min(self.high - self.low, other.high - other.low):
            return True
        at_once = (self.sounding & other.sounding).bit_count()
        if at_once > _MOST_AT_ONCE * min(self.sounding.bit_count(), other.sounding.bit_count()):
            return False
        interleaved = min(self.end, other.end) - max(self.start, other.start) > _LONG_TOGETHER
        return not (interleaved and -shared_band > _FAR_APART and min(len(self.notes), len(other.notes)) > 2)

    def absorb(self, other: "_Run") -> None:
        self.notes += other.notes
        share = len(other.notes) / len(self.notes)
        self.low += share * (other.low - self.low)
        self.high += share * (other.high - self.high)
        self.start, self.end = min(self.start, other.start), max(self.end, other.end)
        self.loudness_db = max(self.loudness_db, other.loudness_db)
        self.sounding |= other.sounding


def _linked(notes: _Notes, first: np.ndarray, second: np.ndarray, costs: np.ndarray) -> list[int]:
    """Follow the links in turn, and return for each note the one that stands for its song."""
    values = np.column_stack(notes).tolist()
    leader = list(range(len(values)))
    runs = {note: _Run.of_note(note, *values[note]) for note in {*first.tolist(), *second.tolist()}}
    for one, other, cost in zip(first.tolist(), second.tolist(), costs.tolist(), strict=True):
        one, other = leader[one], leader[other]
        if one != other and (cost < _SURE_COST or runs[one].may_join(runs[other], cost)):
            if len(runs[one].notes) < len(runs[other].notes):
                one, other = other, one
            for note in runs[other].notes:
                leader[note] = one
            runs[one].absorb(runs[other])
    return leader
