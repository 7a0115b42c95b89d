"""Boxing the connected regions of a whitened spectrogram."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import scipy

from ...core.errors import SettingError
from ..filters import connected
from .cells import SoundCells
from .segmenter import Segmentation, Segmenter, segmenter_settings
from .traits import count_pulses, measure_traits, repetition_rates
from .whitening import LinearGrid, whiten

_FEWEST_ROWS = 4
_EDGE_SHARE = 0.65  # Of the threshold: a sound must peak above it, but extends down to here.
_SKIRT_DB = 15  # Cells this far under a loud neighbour are its echo, and would join notes together.
_NEIGHBOURHOOD_CELLS = (41, 21)
_FEWEST_CELLS = 60
_SMEAR_CELLS = 4  # How much longer the smoothing makes a sound.
_TONE_ROWS = 1.2  # The standard deviation of a pure tone's power across the rows.


@dataclass(frozen=True, eq=False)
class RegionSegmentation(Segmentation):
    """A clip's regions, with the spectrogram that they were found in."""

    grid: LinearGrid
    level: np.ndarray
    """(frames, rows), in dB above the noise."""
    cells: SoundCells

    def loudness_db(self) -> np.ndarray:
        return np.maximum.reduceat(self.level[self.cells.time, self.cells.row], self.cells.starts)

    def traits(self) -> np.ndarray:
        grid, level, cells = self.grid, self.level, self.cells
        loudest = np.lexsort((-level[cells.time, cells.row], cells.sound))[cells.starts]
        return measure_traits(
            level,
            cells,
            hz_at=grid.hz,
            length_s=np.maximum(self.boxes[:, 1] - self.boxes[:, 0] - _SMEAR_CELLS * grid.hop_s, grid.hop_s),
            rate_hz=repetition_rates(level, cells.time[loudest], cells.row[loudest], grid.hop_s),
            pulses=count_pulses(level, *cells.extent(cells.time), cells.row[loudest]),
            tone_rows=_TONE_ROWS,
        )


@dataclass(frozen=True)
class RegionSegmenter(Segmenter):
    """Boxes each connected region that rises above the noise, so sounds that touch share a box."""

    low_hz: float = 200.0
    high_hz: float = 16_000.0
    window_s: float = 0.01
    threshold_db: float = 6.0

    settings: ClassVar = segmenter_settings(lowest_threshold_db=3)

    def __post_init__(self) -> None:
        super().__post_init__()
        narrowest = _FEWEST_ROWS / self.window_s
        if self.high_hz - self.low_hz < narrowest:
            raise SettingError(f"high_hz must be at least {narrowest:g} Hz above low_hz at this window_s")

    @property
    def grid(self) -> LinearGrid:
        """The frames and rows of its spectrogram."""
        return LinearGrid(self.window_s, self.low_hz, self.high_hz)

    def can_hear(self, sample_rate: int) -> bool:
        return len(self.grid.frequencies(sample_rate)) >= _FEWEST_ROWS

    def _segment(self, samples: np.ndarray, sample_rate: int) -> RegionSegmentation:
        grid = self.grid
        level = whiten(samples, sample_rate, grid)
        cells = _find_regions(level, self.threshold_db)
        return RegionSegmentation(
            samples, sample_rate, _boxes(cells, grid), grid=grid, level=level, cells=cells
        )


def _find_regions(level: np.ndarray, threshold_db: float) -> SoundCells:
    """Return the connected regions that rise ``threshold_db`` above the noise, in order of onset."""
    nearby_peak = scipy.ndimage.maximum_filter(level, _NEIGHBOURHOOD_CELLS)
    mask = level > np.maximum(nearby_peak - _SKIRT_DB, _EDGE_SHARE * threshold_db)
    places, region = connected(mask)
    time, row = np.divmod(places, mask.shape[1])
    keep = np.bincount(region) >= _FEWEST_CELLS
    keep &= np.bincount(region[level[time, row] > threshold_db], minlength=len(keep)) > 0
    cells = np.flatnonzero(keep[region])
    cells = cells[np.argsort(region[cells], kind="stable")]
    sound = (np.cumsum(keep) - 1)[region[cells]]
    return SoundCells.of(sound, time[cells], row[cells], mask)


def _boxes(cells: SoundCells, grid: LinearGrid) -> np.ndarray:
    """Return the box around each sound's cells, in seconds and Hz."""
    first, frames = cells.extent(cells.time)
    bottom, rows = cells.extent(cells.row)
    low_hz = grid.hz(bottom - 0.5)
    high_hz = low_hz + rows * grid.row_hz
    return np.column_stack(
        [first * grid.hop_s, (first + frames) * grid.hop_s, np.maximum(low_hz, 0), high_hz]
    )
