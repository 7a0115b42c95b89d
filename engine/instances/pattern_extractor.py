"""The ``pattern`` features: notes and steady sounds, each with the spectrogram around it."""

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np

from ..core.errors import SettingError
from ..core.feature_layout import FeatureLayout
from ..parameters.setting import NumberSetting
from .background import Levels, separate
from .drones import Drones, find_drones
from .extractor import BAND_SETTINGS, LENGTH_SETTINGS, Extractor, Sounds
from .notes import Notes, find_notes
from .pattern import BLOCKS, drone_patterns, note_patterns
from .spikes import mend_samples
from .traits import measure_traits, repetition_rates
from .warped_grid import WarpedGrid

_FEWEST_ROWS = 4
_PITCH_STEP = 0.3  # Of log frequency: a call this much higher is hardly the same call.
_PITCH_KNEE_BINS = 11.6  # Low calls vary by more than their share.
_STEADY_STEP = 1.5
_SMEAR_STEPS = 3  # How much longer the smoothing makes a note.
_TONE_ROWS = 1.05


@dataclass(frozen=True)
class PatternExtractor(Extractor):
    clip_s: float = 10.0
    low_hz: float = 150.0
    high_hz: float = 22_000.0
    window_s: float = 0.0116
    threshold_db: float = 4.5
    shortest_s: float = 0.0
    longest_s: float = 90.0

    features: ClassVar = (
        *((f"{name}_{index}", "") for name, (size, _) in BLOCKS.items() for index in range(size)),
        ("steady", "0 or one large step"),
        ("pitch", "steps of log frequency"),
    )
    layout: ClassVar = FeatureLayout(comparable=True, coordinates=2)
    settings: ClassVar = (
        *BAND_SETTINGS,
        NumberSetting(
            "threshold_db", "Threshold", "Height above the noise. Lower finds fainter sounds.", 2, 40, "dB"
        ),
        *LENGTH_SETTINGS,
    )

    def __post_init__(self) -> None:
        self.check_lengths()
        if self.high_hz <= self.low_hz or self.grid.rows < _FEWEST_ROWS:
            lowest_hz = np.ceil(self.grid.hz(np.array(_FEWEST_ROWS)))
            raise SettingError(f"high_hz must be at least {lowest_hz:g} Hz at this low_hz and window_s")

    @cached_property
    def grid(self) -> WarpedGrid:
        return WarpedGrid(self.window_s, self.low_hz, self.high_hz)

    def can_hear(self, sample_rate: int) -> bool:
        return self.grid.rows_at(sample_rate) >= _FEWEST_ROWS

    def measure(self, samples: np.ndarray, sample_rate: int, *, described: bool = True) -> Sounds:
        grid = self.grid
        levels = separate(grid.power(mend_samples(samples), sample_rate))
        # Wide rows average more of the noise away, so a fainter sound stands out in them.
        notes = find_notes(levels.smooth, self.threshold_db / grid.bins_per_row(levels.fine.shape[1]) ** 0.3)
        drones = find_drones(levels)
        parts = [Sounds.none(len(PatternExtractor.features))]
        if len(notes.row):
            parts.append(self._notes(levels, notes, grid, described))
        if len(drones.row):
            parts.append(self._drones(levels, drones, grid, described))
        boxes, features, traits = (np.concatenate(column) for column in zip(*parts, strict=True))
        boxes[:, 1] = np.minimum(boxes[:, 1], len(samples) / sample_rate)
        order = np.argsort(boxes[:, 0], kind="stable")
        return Sounds(boxes[order], features[order], traits[order])

    def _notes(self, levels: Levels, notes: Notes, grid: WarpedGrid, described: bool) -> Sounds:
        cells = notes.cells
        (first, steps), (bottom, rows) = cells.extent(cells.time), cells.extent(cells.row)
        boxes = _boxes(np.column_stack([first, first + steps, bottom, bottom + rows]), grid)
        features = self._placed(note_patterns(levels, notes), grid.hz(notes.row), steady=False)
        if not described:
            return Sounds.undescribed(boxes, features)
        length_s = np.maximum(steps - _SMEAR_STEPS, 1) * 2 * grid.hop_s
        rate_hz = repetition_rates(np.maximum(levels.fine - 3, 0), 2 * notes.step, notes.row, grid.hop_s)
        return Sounds(
            boxes, features, measure_traits(levels.smooth, cells, grid.hz, length_s, rate_hz, _TONE_ROWS)
        )

    def _drones(self, levels: Levels, drones: Drones, grid: WarpedGrid, described: bool) -> Sounds:
        boxes, hz, extent = _boxes(drones.extent, grid), grid.hz(drones.row), drones.extent
        features = self._placed(drone_patterns(levels, drones), hz, steady=True)
        if not described:
            return Sounds.undescribed(boxes, features)
        rate_hz = repetition_rates(levels.fine, extent[:, 0] + extent[:, 1], drones.row, grid.hop_s)
        breadth = (extent[:, 3] - extent[:, 2]) / (3 * _TONE_ROWS)
        traits = np.column_stack([hz, hz, hz, boxes[:, 1] - boxes[:, 0], breadth, rate_hz, np.ones(len(hz))])
        return Sounds(boxes, features, traits.astype(np.float32))

    def _placed(self, patterns: np.ndarray, hz: np.ndarray, *, steady: bool) -> np.ndarray:
        pitch = np.log((hz * self.window_s + _PITCH_KNEE_BINS) / (5 * _PITCH_KNEE_BINS)) / _PITCH_STEP
        return np.column_stack([patterns, np.full(len(hz), steady * _STEADY_STEP), pitch]).astype(np.float32)


def _boxes(extent: np.ndarray, grid: WarpedGrid) -> np.ndarray:
    return np.hstack([extent[:, :2] * 2 * grid.hop_s, grid.hz(extent[:, 2:] - 0.5)])
