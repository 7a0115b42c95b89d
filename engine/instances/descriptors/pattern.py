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
from ..segmenters.warped_grid import WarpedGrid
from .descriptor import Descriptor, FeatureNames
from .patches import cut, weighted_sums

_PITCH_STEP = 0.3  # Of log frequency: a call this much higher is hardly the same call.
_PITCH_KNEE_BINS = 11.6  # Low calls vary by more than their share.
_STEADY_STEP = 1.5
_DIRECTIONS = 8
_RHYTHM_FRAMES, _RHYTHM_BINS = 256, 20
_DEPTH_DB = 20  # Only this much under the loudest sound nearby is seen, so near and far birds look alike.
_FAINTEST_DB = 0.7  # Most cells under this are noise, and their slopes would take most of the time.
_SLOPE_BLUR = 0.3
_REPEAT_FRAMES, _REPEAT_ROWS, _REPEAT_SHARE = 520, 11, 0.75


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
    "rhythm": _Group(size=3 * _RHYTHM_BINS, weight=1.0),
    "harmonics": _Group(size=41, weight=1.0),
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
        parts = []
        if len(notes):
            patterns = _note_patterns(levels, notes)
            parts.append(_with_coordinates(patterns, notes.row, segmentation.grid, steady=False))
        if len(drones):
            patterns = _drone_patterns(levels, drones)
            parts.append(_with_coordinates(patterns, drones.row, segmentation.grid, steady=True))
        return np.concatenate(parts)[segmentation.order]


def pitch_coordinate(hz: np.ndarray, window_s: float) -> np.ndarray:
    """Return the feature ``pitch`` of sounds at some frequencies."""
    return np.log((hz * window_s + _PITCH_KNEE_BINS) / (5 * _PITCH_KNEE_BINS)) / _PITCH_STEP


def pitch_hz(pitch: np.ndarray, window_s: float) -> np.ndarray:
    """Return the frequencies that have some values of `pitch_coordinate`."""
    return (5 * np.exp(pitch * _PITCH_STEP) - 1) * _PITCH_KNEE_BINS / window_s


def _with_coordinates(patterns: np.ndarray, row: np.ndarray, grid: WarpedGrid, *, steady: bool) -> np.ndarray:
    """Return the patterns as float32, followed by the columns ``steady`` and ``pitch``."""
    steadiness = np.full(len(row), _STEADY_STEP if steady else 0.0)
    pitch = pitch_coordinate(grid.hz(row), grid.window_s)
    return np.column_stack([patterns, steadiness, pitch]).astype(np.float32)


def _note_patterns(levels: Levels, notes: Notes) -> np.ndarray:
    """Return a row of `_GROUPS` for each note."""
    # The ink is what a drawing of the clip would show: how far each cell is above the faintest that counts.
    faintest = np.maximum(notes.loudest_nearby - _DEPTH_DB, 0.5).repeat(2, axis=0)
    ink = np.subtract(levels.fine, faintest, out=faintest)
    np.maximum(ink, 0, out=ink)
    gate = levels.smooth - 1
    gate /= 3
    ink *= np.clip(gate, 0, 1, out=gate).repeat(2, axis=0)
    step, row, frame = notes.step, notes.row, 2 * notes.step
    halved = ink[::2] + ink[1::2]
    slopes = weighted_sums(_slopes(ink), frame - 1, row, _slope_taps(), height=61, stride=4)
    around = weighted_sums(halved, step, row, _shape_taps(), height=61)
    groups = {
        "note": around[:, :9] @ _taps(61, 9, 2).T,
        "phrase": around[:, 9:20] @ _taps(61, 7, 3).T,
        "note_slopes": _taps(61, 7, 2.5) @ slopes[:, 0],
        "phrase_slopes": _taps(61, 9, 3) @ slopes[:, 1],
        "fast_ripple": _ripple(cut(ink, frame, row, length=32, height=24), in_time=9, in_frequency=8),
        "slow_ripple": _ripple(cut(halved, step, row, length=64, height=24), in_time=13, in_frequency=6),
        "rhythm": _rhythm(cut(ink, frame, row, length=_RHYTHM_FRAMES, height=21) @ _taps(21, 3, 5).T),
        "harmonics": around[:, 20, 10:51],
    }
    patterns = np.hstack([_GROUPS[name].weight * _unit(np.sqrt(values)) for name, values in groups.items()])
    return _blend_with_repeats(patterns, frame, row, levels.smooth[step, row])


def _drone_patterns(levels: Levels, drones: Drones) -> np.ndarray:
    """Return a row of `_GROUPS` for each drone. A steady sound has no shape, only a pulse and a spectrum."""
    frame = drones.middle_frame
    bands = cut(levels.fine - levels.fine.mean(axis=0), frame, drones.row, length=_RHYTHM_FRAMES, height=21)
    rows = np.clip(drones.row[:, None] + np.arange(-20, 21), 0, drones.spectrum.shape[1] - 1)
    spectrum = np.take_along_axis(drones.spectrum, rows, axis=1)
    hump = np.maximum(spectrum - spectrum[:, 20:21] + 12, 0) * _bell(np.arange(-20, 21), 14)
    groups = {"rhythm": 2 * _unit(_rhythm(bands @ _taps(21, 3, 5).T)), "harmonics": 2 * _unit(hump)}
    return np.hstack(
        [groups.get(name, np.zeros((len(frame), size), np.float32)) for name, (size, _) in _GROUPS.items()]
    )


def _blend_with_repeats(
    patterns: np.ndarray, frame: np.ndarray, row: np.ndarray, level: np.ndarray
) -> np.ndarray:
    """Blend each note with similar ones nearby, so that repeats of a call average away what overlaps each."""
    unit = _unit(patterns)
    weights = np.exp((unit @ unit.T - 1) / 0.08) * np.sqrt(np.maximum(level, 1))
    weights *= _bell(frame[:, None] - frame, _REPEAT_FRAMES) * _bell(row[:, None] - row, _REPEAT_ROWS)
    weights *= _REPEAT_SHARE / weights.sum(axis=1, keepdims=True)
    return (1 - _REPEAT_SHARE) * patterns + weights @ patterns


def _slopes(ink: np.ndarray) -> np.ndarray:
    """Return (frames / 4, rows, directions): how much of a cell is a line that rises, falls or clicks."""
    shape = (-(-len(ink) // 4), ink.shape[1], _DIRECTIONS)
    if kernels.accepts(ink) and ink.shape[1] > 1:
        totals = np.zeros(shape, np.float32)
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


def _ripple(patches: np.ndarray, in_time: int, in_frequency: int) -> np.ndarray:
    """Return each patch's 2-D magnitude spectrum: sweeps, trills and stacked tones, wherever they fall."""
    notes, frames, rows = patches.shape
    # Real and imaginary parts alternate, so a real product does for a complex one if it stays in float32.
    waves = _waves(rows, 0, in_frequency).view(np.float32)
    across = np.matmul(patches.reshape(-1, rows), waves, dtype=np.float32).view(np.complex64)
    across = across.reshape(notes, frames, -1).transpose(0, 2, 1).reshape(-1, frames)
    taps = _taps(frames, in_time, 0.75 * frames / in_time, tapered=False)
    sizes = np.abs(across @ _waves(frames, -frames // 2, frames // 2)) @ taps.T
    return sizes.reshape(notes, in_frequency, in_time).transpose(0, 2, 1)


@cache
def _waves(length: int, first: int, stop: int) -> np.ndarray:
    """Return these bins of a windowed Fourier transform as columns. A product beats so short an FFT."""
    turns = np.outer(np.arange(length), np.arange(first, stop)) / length
    return (_window(length)[:, None] * np.exp(-2j * np.pi * turns)).astype(np.complex64)


@cache
def _window(length: int) -> np.ndarray:
    return _bell(np.arange(length) - length / 2, length / 4)


def _rhythm(bands: np.ndarray) -> np.ndarray:
    """Return how strongly each of (notes, frames, bands) pulses at rates from under 1 to over 80 a second."""
    waves = _waves(_RHYTHM_FRAMES, 0, _RHYTHM_FRAMES // 2 + 1).view(np.float32)
    parts = np.square(bands.transpose(0, 2, 1).reshape(-1, _RHYTHM_FRAMES) @ waves)
    return np.sqrt(parts @ _rate_filters()).reshape(len(bands), -1, _RHYTHM_BINS).transpose(0, 2, 1)


@cache
def _rate_filters() -> np.ndarray:
    """Return weights that pool the bins by rate. Each bin comes twice, for its real and imaginary part."""
    bins = _RHYTHM_FRAMES // 2 + 1
    centres = np.geomspace(3, bins + 2, _RHYTHM_BINS) - 3
    filters = [np.interp(np.arange(bins), centres, unit) for unit in np.eye(_RHYTHM_BINS)]
    return np.array(filters, np.float32).T.repeat(2, axis=0)


@cache
def _taps(length: int, count: int, spacing: float, *, tapered: bool = True) -> np.ndarray:
    """Return (count, length) weights that blur and sample about the middle, and count far samples less."""
    offsets = (np.arange(count) - count // 2) * spacing
    taps = _bell(np.arange(length) - length // 2 - offsets[:, None], 0.55 * spacing)
    return taps * _bell(offsets, count * spacing / 3)[:, None] if tapered else taps


@cache
def _shape_taps() -> np.ndarray:
    """Return weights over steps: those of the note, then of the phrase, then of the harmonics."""
    return np.concatenate([_taps(144, 9, 2), _taps(144, 11, 7), _taps(144, 1, 3)])


@cache
def _slope_taps() -> np.ndarray:
    """Return weights over frames: those of the note, then of the phrase."""
    return np.stack([_bell(np.arange(-200, 200), width) for width in (12, 50)])


def _bell(offsets: np.ndarray, width: float) -> np.ndarray:
    """Return a Gaussian, cut off since the tiny numbers in its tail make matrix products very slow."""
    squared = np.square(offsets.astype(np.float32) / np.float32(width))
    return np.where(squared < 16, np.exp(-0.5 * np.minimum(squared, 16)), np.float32(0))


def _unit(values: np.ndarray) -> np.ndarray:
    """Return each sound's values as a flat row of length 1."""
    flat = values.reshape(len(values), -1)
    return flat / np.maximum(np.sqrt(np.vecdot(flat, flat)), np.float32(1e-9))[:, None]
