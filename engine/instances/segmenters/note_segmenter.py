"""Boxing notes and steady sounds against a background that may change through the clip."""

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np

from ...core.errors import SettingError
from .background import Levels, separate_background
from .drones import Drones, find_drones
from .notes import Notes, find_notes
from .segmenter import Segmentation, Segmenter, segmenter_settings
from .traits import count_pulses, measure_traits, repetition_rates
from .warped_grid import WarpedGrid

_FEWEST_ROWS = 4
_SMEAR_STEPS = 3  # How much longer the smoothing makes a note.
_TONE_ROWS = 1.05  # The standard deviation of a pure tone's power across the rows.


@dataclass(frozen=True, eq=False)
class NoteSegmentation(Segmentation):
    """A clip's notes and drones, with the spectrogram that they were found in."""

    grid: WarpedGrid
    levels: Levels
    notes: Notes
    drones: Drones
    order: np.ndarray
    """Puts rows for all the notes and then all the drones into the order of ``boxes``."""

    def loudness_db(self) -> np.ndarray:
        peaks_db = self.levels.smooth[self.notes.step, self.notes.row]
        return np.append(peaks_db, np.zeros(len(self.drones), np.float32))[self.order]

    def traits(self) -> np.ndarray:
        parts = []
        if len(self.notes):
            parts.append(self._note_traits())
        if len(self.drones):
            parts.append(self._drone_traits())
        return np.concatenate(parts)[self.order]

    def _note_traits(self) -> np.ndarray:
        grid, levels, notes = self.grid, self.levels, self.notes
        first, steps = notes.cells.extent(notes.cells.time)
        return measure_traits(
            levels.smooth,
            notes.cells,
            hz_at=grid.hz,
            length_s=np.maximum(steps - _SMEAR_STEPS, 1) * 2 * grid.hop_s,
            rate_hz=repetition_rates(np.maximum(levels.fine - 3, 0), 2 * notes.step, notes.row, grid.hop_s),
            pulses=count_pulses(np.maximum(levels.fine, 0), 2 * first, 2 * steps, notes.row),
            tone_rows=_TONE_ROWS,
        )

    def _drone_traits(self) -> np.ndarray:
        grid, drones = self.grid, self.drones
        hz = grid.hz(drones.row)
        start_s, end_s, _, _ = _boxes(drones.extent, grid).T
        breadth = (drones.extent[:, 3] - drones.extent[:, 2]) / (3 * _TONE_ROWS)
        rate_hz = repetition_rates(self.levels.fine, drones.middle_frame, drones.row, grid.hop_s)
        steady, pulses, loudness_db = np.ones(len(hz)), np.ones(len(hz)), np.zeros(len(hz))
        traits = [hz, hz, hz, end_s - start_s, breadth, rate_hz, steady, pulses, loudness_db]
        return np.column_stack(traits).astype(np.float32)


@dataclass(frozen=True)
class NoteSegmenter(Segmenter):
    """Boxes each peak of the spectrogram as a note, and each hump of its background as a drone."""

    low_hz: float = 150.0
    high_hz: float = 22_000.0
    window_s: float = 0.0116
    threshold_db: float = 4.5

    settings: ClassVar = segmenter_settings(lowest_threshold_db=2)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.high_hz <= self.low_hz or self.grid.rows < _FEWEST_ROWS:
            lowest_hz = np.ceil(self.grid.hz(np.array(_FEWEST_ROWS)))
            raise SettingError(f"high_hz must be at least {lowest_hz:g} Hz at this low_hz and window_s")

    @cached_property
    def grid(self) -> WarpedGrid:
        """The frames and rows of its spectrogram."""
        return WarpedGrid(self.window_s, self.low_hz, self.high_hz)

    def can_hear(self, sample_rate: int) -> bool:
        return self.grid.rows_at(sample_rate) >= _FEWEST_ROWS

    def _segment(self, samples: np.ndarray, sample_rate: int) -> NoteSegmentation:
        grid = self.grid
        levels = separate_background(grid.power(samples, sample_rate))
        # Wide rows average more of the noise away, so a fainter sound stands out in them.
        thresholds_db = self.threshold_db / grid.bins_per_row(levels.fine.shape[1]) ** 0.3
        notes = find_notes(levels.smooth, thresholds_db)
        drones = find_drones(levels)
        boxes = _boxes(np.concatenate([notes.extent, drones.extent]), grid)
        boxes[:, 1] = np.minimum(boxes[:, 1], len(samples) / sample_rate)
        order = np.argsort(boxes[:, 0], kind="stable")
        return NoteSegmentation(
            samples,
            sample_rate,
            boxes[order],
            grid=grid,
            levels=levels,
            notes=notes,
            drones=drones,
            order=order,
        )


def _boxes(extent: np.ndarray, grid: WarpedGrid) -> np.ndarray:
    """Turn extents in steps and rows into boxes in seconds and Hz."""
    return np.hstack([extent[:, :2] * 2 * grid.hop_s, grid.hz(extent[:, 2:] - 0.5)])
