"""Describing the spectrogram around each note, from its own shape out to the rhythm of its phrase.

Rows are counted from the note's own, so the pattern is the same at any pitch. Each group of features has
length 1 before it is weighted, so the pattern is also nearly the same at any loudness.
"""

from dataclasses import dataclass
from functools import cache
from typing import ClassVar, NamedTuple

import numpy as np

from ...core.feature_layout import FeatureLayout
from ...media import kernels
from ..filters import blur, difference
from ..segmenters.background import Levels
from ..segmenters.drones import Drones
from ..segmenters.note_segmenter import NoteSegmentation
from ..segmenters.notes import Notes
from .descriptor import Descriptor, FeatureNames
from .modulation import RHYTHM_BANDS, RHYTHM_RATES, rhythm, ripple
from .patches import weighted_sums
from .taps import bell, spaced_taps

_PITCH_STEP = 0.3  # Of log frequency: a call this much higher is hardly the same call.
_PITCH_KNEE_BINS = 11.6  # Low calls vary by more than their share.
_STEADY_STEP = 1.5
_DIRECTIONS = 8
_DEPTH_DB = 20  # Only this much under the loudest sound nearby is seen, so near and far birds look alike.
_FAINTEST_DB = 0.7  # Most cells under this are noise, and their slopes would take most of the time.
_SLOPE_BLUR = 0.3
_REPEAT_FRAMES, _REPEAT_ROWS, _REPEAT_SHARE = 520, 11, 0.75
_REPEAT_LIKENESS = 0.08  # A note whose cosine with another is lower by this counts e times less.
_HUMP_ROWS = np.arange(-20, 21)
_HUMP_TAPER = bell(_HUMP_ROWS, 14)
_EACH_ROW = np.eye(41, dtype=np.float32)


class _Group(NamedTuple):
    """A run of features that are scaled together."""

    size: int
    weight: float


_GROUPS = {
    "note": _Group(size=9 * 9, weight=0.5),
    "phrase": _Group(size=11 * 7, weight=1.0),
    "note_slopes": _Group(size=7 * _DIRECTIONS, weight=0.5),
    "phrase_slopes": _Group(size=9 * _DIRECTIONS, weight=1.0),
    "fast_ripple": _Group(size=9 * 8, weight=1.0),
    "slow_ripple": _Group(size=13 * 6, weight=1.0),
    "rhythm": _Group(size=RHYTHM_RATES * RHYTHM_BANDS, weight=1.0),
    "harmonics": _Group(size=41, weight=1.0),
}
_SIZES = np.array([group.size for group in _GROUPS.values()], np.int64)
_WEIGHTS = np.array([group.weight for group in _GROUPS.values()], np.float32)
_COLUMNS = {
    name: slice(end - size, end) for name, size, end in zip(_GROUPS, _SIZES, np.cumsum(_SIZES), strict=True)
}
_FEATURE_NAMES = (
    *((f"{name}_{index}", "") for name, group in _GROUPS.items() for index in range(group.size)),
    ("steady", "0 or one large step"),
    ("pitch", "steps of log frequency"),
)


@dataclass(frozen=True)
class PatternDescriptor(Descriptor[NoteSegmentation]):
    """Describes a sound by the pattern of the spectrogram around it, whether it is steady, and its pitch."""

    layout: ClassVar = FeatureLayout(comparable=True, coordinates=2)

    @property
    def feature_names(self) -> FeatureNames:
        return _FEATURE_NAMES

    def describe(self, segmentation: NoteSegmentation) -> np.ndarray:
        levels, notes, drones = segmentation.levels, segmentation.notes, segmentation.drones
        grid = segmentation.grid
        features = np.zeros((len(notes) + len(drones), len(_FEATURE_NAMES)), np.float32)
        places = segmentation.order.argsort()
        of_notes, of_drones = places[: len(notes)], places[len(notes) :]
        if len(notes):
            features[of_notes, :-2] = _note_patterns(levels, notes)
        if len(drones):
            for name, values in _drone_groups(levels, drones).items():
                features[of_drones, _COLUMNS[name]] = values
            features[of_drones, -2] = _STEADY_STEP
        features[places, -1] = pitch_coordinate(
            grid.hz(np.concatenate([notes.row, drones.row])), grid.window_s
        )
        return features


def pitch_coordinate(hz: np.ndarray, window_s: float) -> np.ndarray:
    """Return the feature ``pitch`` of sounds at some frequencies."""
    return np.log((hz * window_s + _PITCH_KNEE_BINS) / (5 * _PITCH_KNEE_BINS)) / _PITCH_STEP


def pitch_hz(pitch: np.ndarray, window_s: float) -> np.ndarray:
    """Return the frequencies that have some values of `pitch_coordinate`."""
    return (5 * np.exp(pitch * _PITCH_STEP) - 1) * _PITCH_KNEE_BINS / window_s


def _note_patterns(levels: Levels, notes: Notes) -> np.ndarray:
    """Return a row of `_GROUPS` for each note."""
    ink, halved = _ink(levels, notes.loudest_nearby)
    step, row, frame = notes.step, notes.row, 2 * notes.step
    slopes = _slopes(ink)
    groups = {
        "note": weighted_sums(halved, step, row, spaced_taps(25, 9, 2), spaced_taps(32, 9, 2)),
        "phrase": weighted_sums(halved, step, row, spaced_taps(101, 11, 7), spaced_taps(32, 7, 3)),
        "note_slopes": weighted_sums(slopes, frame - 1, row, _slope_taps(12), spaced_taps(28, 7, 2.5), 4),
        "phrase_slopes": weighted_sums(slopes, frame - 1, row, _slope_taps(50), spaced_taps(37, 9, 3), 4),
        "fast_ripple": ripple(ink, frame, row, length=32, in_time=9, in_frequency=8),
        "slow_ripple": ripple(halved, step, row, length=64, in_time=13, in_frequency=6),
        "rhythm": rhythm(ink, frame, row),
        "harmonics": weighted_sums(halved, step, row, spaced_taps(15, 1, 3), _EACH_ROW),
    }
    values = np.concatenate([group.reshape(len(notes), -1) for group in groups.values()], axis=1)
    return _blend_with_repeats(_scaled_roots(values), frame, row, levels.smooth[step, row])


def _ink(levels: Levels, loudest_nearby: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return what a drawing of the clip would show, frame by frame and then step by step.

    That is how far each cell is above the faintest that counts.
    """
    if kernels.accepts(levels.fine):
        ink, halved = np.empty(levels.fine.shape, np.float32), np.empty(levels.smooth.shape, np.float32)
        kernels.call(
            "draw_ink", levels.fine, levels.smooth, loudest_nearby, *halved.shape, _DEPTH_DB, ink, halved
        )
        return ink, halved
    faintest = np.maximum(loudest_nearby - _DEPTH_DB, 0.5).repeat(2, axis=0)
    ink = np.subtract(levels.fine, faintest, out=faintest)
    np.maximum(ink, 0, out=ink)
    gate = levels.smooth - 1
    gate /= 3
    ink *= np.clip(gate, 0, 1, out=gate).repeat(2, axis=0)
    return ink, ink[::2] + ink[1::2]


def _scaled_roots(values: np.ndarray) -> np.ndarray:
    """Return the roots of rows of `_GROUPS`, perhaps in their place, each group as long as its weight."""
    if kernels.accepts(values):
        kernels.call("scale_roots", values, len(values), _SIZES, _WEIGHTS, len(_GROUPS))
        return values
    lengths = np.sqrt(np.add.reduceat(values, np.cumsum(_SIZES) - _SIZES, axis=1))
    return np.sqrt(values) * (_WEIGHTS / np.maximum(lengths, np.float32(1e-9))).repeat(_SIZES, axis=1)


def _drone_groups(levels: Levels, drones: Drones) -> dict[str, np.ndarray]:
    """Return the `_GROUPS` that drones have. A steady sound has no shape, only a pulse and a spectrum."""
    frame = drones.middle_frame
    means = np.full(len(levels.fine), 1 / len(levels.fine), np.float32) @ levels.fine  # Faster than `mean`.
    pulse = rhythm(levels.fine, frame, drones.row, usual=means)
    rows = np.minimum(np.maximum(drones.row[:, None] + _HUMP_ROWS, 0), drones.spectrum.shape[1] - 1)
    spectrum = drones.spectrum[np.arange(len(rows))[:, None], rows]
    hump = np.maximum(spectrum - spectrum[:, 20:21] + 12, 0) * _HUMP_TAPER
    return {"rhythm": 2 * _unit(pulse), "harmonics": 2 * _unit(hump)}


def _blend_with_repeats(
    patterns: np.ndarray, frame: np.ndarray, row: np.ndarray, level: np.ndarray
) -> np.ndarray:
    """Blend each note with similar ones nearby, so that repeats of a call average away what overlaps each."""
    weights = np.exp(_repeat_logs(patterns @ patterns.T, frame, row))
    weights *= np.sqrt(np.maximum(level, 1))
    weights *= _REPEAT_SHARE / weights.sum(axis=1, keepdims=True)
    weights.flat[:: len(weights) + 1] += 1 - _REPEAT_SHARE
    return weights @ patterns


def _repeat_logs(products: np.ndarray, frame: np.ndarray, row: np.ndarray) -> np.ndarray:
    """Return the logarithm of how alike and how near each two notes are, given their patterns' products."""
    scales = 1 / np.maximum(np.sqrt(products.diagonal()), np.float32(1e-9))
    frame, row = frame.astype(np.float32), row.astype(np.float32)
    if kernels.accepts(products):
        widths = (_REPEAT_FRAMES, _REPEAT_ROWS, _REPEAT_LIKENESS)
        kernels.call(
            "repeat_logs", products, scales, frame, row, len(row), *widths, logs := np.empty_like(products)
        )
        return logs
    along = np.square((frame[:, None] - frame) / _REPEAT_FRAMES)
    up = np.square((row[:, None] - row) / _REPEAT_ROWS)
    logs = (products * scales * scales[:, None] - 1) / _REPEAT_LIKENESS - (along + up) / 2
    return np.where(np.maximum(along, up) < 16, logs, -np.inf)  # Cut off as a `bell` is.


def _slopes(ink: np.ndarray) -> np.ndarray:
    """Return (frames / 4, rows, directions): how much of a cell is a line that rises, falls or clicks."""
    shape = (-(-len(ink) // 4), ink.shape[1], _DIRECTIONS)
    if kernels.accepts(ink) and min(ink.shape) > 1:
        totals = np.empty(shape, np.float32)
        kernels.call("slopes", ink, *ink.shape, _SLOPE_BLUR, _FAINTEST_DB, totals)
        return totals
    along, up = difference(ink, 0), difference(ink, 1)
    # Squaring the gradient, as a complex number, makes the two sides of a line add up rather than cancel.
    real, imaginary = (
        blur(blur(part, _SLOPE_BLUR, 0), _SLOPE_BLUR, 1) for part in (along * along - up * up, 2 * along * up)
    )
    cells = np.flatnonzero(ink > _FAINTEST_DB)
    real, imaginary = real.take(cells), imaginary.take(cells)
    strength = np.sqrt(np.sqrt(real * real + imaginary * imaginary))
    direction = np.arctan2(imaginary, real) * (_DIRECTIONS / (2 * np.pi)) + _DIRECTIONS
    lower = direction.astype(np.intp)
    upper_part = (direction - lower) * strength
    frame, row = np.divmod(cells, ink.shape[1])
    first = ((frame >> 2) * ink.shape[1] + row) * _DIRECTIONS
    totals = np.bincount(
        np.concatenate([first + lower % _DIRECTIONS, first + (lower + 1) % _DIRECTIONS]),
        np.concatenate([strength - upper_part, upper_part]),
        minlength=int(np.prod(shape)),
    )
    return np.maximum(totals, 0, dtype=np.float32).reshape(shape)


@cache
def _slope_taps(width: int) -> np.ndarray:
    """Return one row of weights over frames."""
    return bell(np.arange(-4 * width, 4 * width), width)[None]


def _unit(values: np.ndarray) -> np.ndarray:
    """Return each sound's values as a flat row of length 1."""
    flat = values.reshape(len(values), -1)
    return flat / np.maximum(np.sqrt(np.vecdot(flat, flat)), np.float32(1e-9))[:, None]
