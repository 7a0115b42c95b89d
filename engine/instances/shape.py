"""Segment descriptors after Briggs et al. (2012), measured for all sounds of a clip at once.

Under min-max scaling every feature counts about the same, and one extreme sound sets its range. So pitches
are in mel and sizes are logarithms, and percentiles of the frequency profile stand in for the paper's
kurtoses and peak time.
"""

import numpy as np

from .segments import Segments
from .whitening import Grid

_DIRECTIONS = 8
_PERCENTILES = (5, 25, 50, 75, 95)
_FORM = (("gini", "0..1"), ("spread", "share of the box"), ("skewness", "asinh"))

FEATURES: tuple[tuple[str, str], ...] = (
    ("low", "mel"),
    ("high", "mel"),
    ("bandwidth", "log10 Hz"),
    ("duration", "log10 s"),
    ("area", "log10 Hz·s"),
    ("perimeter", "log10 cells"),
    ("non_compactness", "log10 ratio"),
    ("rectangularity", "0..1"),
    *((f"frequency_{name}", unit) for name, unit in _FORM),
    *((f"frequency_{name}", "mel") for name in ("mean", "peak", *_PERCENTILES)),
    *((f"time_{name}", unit) for name, unit in _FORM),
    ("time_mean", "share of the box"),
    ("level_mean", "dB above noise"),
    ("level_sd", "dB"),
    *((f"gradient_{step * 180 / _DIRECTIONS:g}", "share of the gradient") for step in range(_DIRECTIONS)),
)
"""(name, unit) of each column."""


def measure_boxes(segments: Segments, grid: Grid) -> np.ndarray:
    """(sounds, 4): start_s, end_s, low_hz and high_hz, timed from the start of the clip."""
    first, frames = segments.extent(segments.time)
    bottom, rows = segments.extent(segments.row)
    low_hz = grid.low_hz + (bottom - 0.5) * grid.row_hz
    return np.column_stack(
        [
            first * grid.hop_s,
            (first + frames) * grid.hop_s,
            np.maximum(low_hz, 0),
            low_hz + rows * grid.row_hz,
        ]
    )


def measure_shapes(level: np.ndarray, segments: Segments, boxes: np.ndarray, grid: Grid) -> np.ndarray:
    """(sounds, features) float32, in the order of `FEATURES`."""
    cells = np.bincount(segments.sound)
    values = level[segments.time, segments.row]
    mean = segments.total(values) / cells
    variance = segments.total(np.square(values - mean[segments.sound])) / cells
    amplitude = 10 ** (values / 20)
    duration, bandwidth = boxes[:, 1] - boxes[:, 0], boxes[:, 3] - boxes[:, 2]
    area = cells * grid.hop_s * grid.row_hz
    inside = np.logical_and.reduce(_neighbours(np.pad(segments.mask, 1), segments))
    perimeter = segments.total((~inside).astype(np.int32))
    frequency_form, pitches = _profile(segments, segments.row, amplitude)
    time_form, moments = _profile(segments, segments.time, amplitude)
    columns = [
        _mel(boxes[:, 2:]),
        *np.log10([bandwidth, duration, area, perimeter, perimeter.astype(float) ** 2 / cells]),
        area / (duration * bandwidth),
        *frequency_form,
        *_mel(boxes[:, 2] + pitches * bandwidth),
        *time_form,
        moments[0],
        mean,
        np.sqrt(variance),
        _gradient_histogram(level, segments),
    ]
    return np.column_stack(columns).astype(np.float32)


def _mel(hz: np.ndarray) -> np.ndarray:
    return 2595 * np.log10(1 + hz / 700)


def _neighbours(padded: np.ndarray, segments: Segments) -> list[np.ndarray]:
    """The values before, after, below and above each cell, from an array padded by one cell."""
    width = padded.shape[1]
    centre = (segments.time + 1) * width + segments.row + 1
    return [padded.take(centre + step) for step in (-width, width, -1, 1)]


def _profile(
    segments: Segments, cells: np.ndarray, amplitude: np.ndarray
) -> tuple[list[np.ndarray], np.ndarray]:
    """Each sound's amplitude along one axis: (Gini, spread, skewness), and its mean, peak and percentiles.

    Positions are shares of the box. The profiles lie end to end in one array.
    """
    first, length = segments.extent(cells)
    starts = np.cumsum(length) - length
    owner = np.repeat(np.arange(len(segments)), length)
    share = np.bincount((starts - first)[segments.sound] + cells, amplitude, minlength=len(owner))
    share /= np.add.reduceat(share, starts)[owner]
    position = (np.arange(len(owner)) - starts[owner] + 0.5) / length[owner]
    mean = np.add.reduceat(share * position, starts)
    offset = position - mean[owner]
    second, third = (np.add.reduceat(share * offset**power, starts) for power in (2, 3))
    second += 1 / (12 * length.astype(float) ** 2)  # A cell's own width, so that one cell has some spread.
    # Each profile sums to 1, so the running total passes through sound i between i and i + 1.
    targets = np.arange(len(segments)) + np.array(_PERCENTILES)[:, None] / 100
    reached = np.interp(targets, np.append(0, np.cumsum(share)), np.arange(len(owner) + 1))
    form = [1 - np.add.reduceat(share**2, starts), np.sqrt(second), np.arcsinh(third / second**1.5)]
    return form, np.vstack([mean, position[np.lexsort((-share, owner))[starts]], (reached - starts) / length])


def _gradient_histogram(level: np.ndarray, segments: Segments) -> np.ndarray:
    """Edge strength by orientation, ignoring sign: a click is all 0°, and a steady whistle all 90°."""
    before, after, below, above = _neighbours(np.pad(level, 1, mode="edge"), segments)
    along, up = after - before, above - below
    direction = np.rint(np.arctan2(up, along) * (_DIRECTIONS / np.pi)).astype(np.intp) % _DIRECTIONS
    histogram = np.bincount(
        segments.sound * _DIRECTIONS + direction, np.hypot(along, up), minlength=len(segments) * _DIRECTIONS
    ).reshape(-1, _DIRECTIONS)
    return histogram / np.maximum(histogram.sum(axis=1, keepdims=True), 1e-9)
