"""Segment descriptors after Briggs et al. (2012), measured for all sounds of a clip at once.

Under min-max scaling every feature counts about the same, and one extreme sound sets its range. So pitches
are in mel and sizes are logarithms, and percentiles of the frequency profile stand in for the paper's
kurtoses and peak time.
"""

from dataclasses import dataclass

import numpy as np

from ..segmenters.cells import SoundCells
from ..segmenters.region_segmenter import RegionSegmentation
from .descriptor import Descriptor, FeatureNames

_DIRECTIONS = 8
_PERCENTILES = (5, 25, 50, 75, 95)
_FORM = (("gini", "0..1"), ("spread", "share of the box"), ("skewness", "asinh"))

_FEATURE_NAMES = (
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


@dataclass(frozen=True)
class ShapeDescriptor(Descriptor[RegionSegmentation]):
    """Describes a region by its box, its outline, its profiles in time and frequency, and its edges."""

    @property
    def feature_names(self) -> FeatureNames:
        return _FEATURE_NAMES

    def describe(self, segmentation: RegionSegmentation) -> np.ndarray:
        boxes, cells, grid = segmentation.boxes, segmentation.cells, segmentation.grid
        sizes = np.bincount(cells.sound)
        levels = segmentation.level[cells.time, cells.row]
        mean = cells.total(levels) / sizes
        variance = cells.total(np.square(levels - mean[cells.sound])) / sizes
        amplitude = 10 ** (levels / 20)
        duration, bandwidth = boxes[:, 1] - boxes[:, 0], boxes[:, 3] - boxes[:, 2]
        area = sizes * grid.hop_s * grid.row_hz
        inside = np.logical_and.reduce(_neighbours(np.pad(cells.mask, 1), cells))
        perimeter = cells.total((~inside).astype(np.int32))
        frequency_form, pitches = _profile(cells, cells.row, amplitude)
        time_form, moments = _profile(cells, cells.time, amplitude)
        columns = [
            _mel(boxes[:, 2:]),
            *np.log10([bandwidth, duration, area, perimeter, perimeter.astype(float) ** 2 / sizes]),
            area / (duration * bandwidth),
            *frequency_form,
            *_mel(boxes[:, 2] + pitches * bandwidth),
            *time_form,
            moments[0],
            mean,
            np.sqrt(variance),
            _gradient_histogram(segmentation.level, cells),
        ]
        return np.column_stack(columns).astype(np.float32)


def _mel(hz: np.ndarray) -> np.ndarray:
    return 2595 * np.log10(1 + hz / 700)


def _neighbours(padded: np.ndarray, cells: SoundCells) -> list[np.ndarray]:
    """Return the values before, after, below and above each cell, from an array padded by one cell."""
    width = padded.shape[1]
    centre = (cells.time + 1) * width + cells.row + 1
    return [padded.take(centre + step) for step in (-width, width, -1, 1)]


def _profile(
    cells: SoundCells, places: np.ndarray, amplitude: np.ndarray
) -> tuple[list[np.ndarray], np.ndarray]:
    """Summarise each sound's amplitude along one axis.

    Returns its form (Gini, spread, skewness), and the positions of its mean, peak and percentiles as shares
    of the box. The profiles lie end to end in one array.
    """
    first, length = cells.extent(places)
    starts = np.cumsum(length) - length
    owner = np.repeat(np.arange(len(cells)), length)
    share = np.bincount((starts - first)[cells.sound] + places, amplitude, minlength=len(owner))
    share /= np.add.reduceat(share, starts)[owner]
    position = (np.arange(len(owner)) - starts[owner] + 0.5) / length[owner]
    mean = np.add.reduceat(share * position, starts)
    offset = position - mean[owner]
    second, third = (np.add.reduceat(share * offset**power, starts) for power in (2, 3))
    second += 1 / (12 * length.astype(float) ** 2)  # A cell's own width, so that one cell has some spread.
    # Each profile sums to 1, so the running total passes through sound i between i and i + 1.
    targets = np.arange(len(cells)) + np.array(_PERCENTILES)[:, None] / 100
    reached = np.interp(targets, np.append(0, np.cumsum(share)), np.arange(len(owner) + 1))
    form = [1 - np.add.reduceat(share**2, starts), np.sqrt(second), np.arcsinh(third / second**1.5)]
    peak = position[np.lexsort((-share, owner))[starts]]
    return form, np.vstack([mean, peak, (reached - starts) / length])


def _gradient_histogram(level: np.ndarray, cells: SoundCells) -> np.ndarray:
    """Return edge strength by orientation, ignoring sign: a click is all 0°, and a steady whistle all 90°."""
    before, after, below, above = _neighbours(np.pad(level, 1, mode="edge"), cells)
    along, up = after - before, above - below
    direction = np.rint(np.arctan2(up, along) * (_DIRECTIONS / np.pi)).astype(np.intp) % _DIRECTIONS
    histogram = np.bincount(
        cells.sound * _DIRECTIONS + direction, np.hypot(along, up), minlength=len(cells) * _DIRECTIONS
    ).reshape(-1, _DIRECTIONS)
    return histogram / np.maximum(histogram.sum(axis=1, keepdims=True), 1e-9)
