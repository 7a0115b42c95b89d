"""The ``shape`` features: whiten, box and describe."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from ..core.errors import SettingError
from ..parameters.setting import NumberSetting
from .extractor import BAND_SETTINGS, LENGTH_SETTINGS, Extractor, Sounds
from .segments import find_segments
from .shape import FEATURES, measure_boxes, measure_shapes
from .spikes import mend_samples
from .traits import measure_traits, repetition_rates
from .whitening import Grid, whiten

_FEWEST_ROWS = 4
_SMEAR_CELLS = 4  # How much longer the smoothing makes a sound.
_TONE_ROWS = 1.2


@dataclass(frozen=True)
class ShapeExtractor(Extractor):
    clip_s: float = 10.0
    low_hz: float = 200.0
    high_hz: float = 16_000.0
    window_s: float = 0.01
    threshold_db: float = 6.0
    shortest_s: float = 0.0
    longest_s: float = 90.0

    features: ClassVar = FEATURES
    settings: ClassVar = (
        *BAND_SETTINGS,
        NumberSetting(
            "threshold_db", "Threshold", "Height above the noise. Lower finds fainter sounds.", 3, 40, "dB"
        ),
        *LENGTH_SETTINGS,
    )

    def __post_init__(self) -> None:
        self.check_lengths()
        narrowest = _FEWEST_ROWS / self.window_s
        if self.high_hz - self.low_hz < narrowest:
            raise SettingError(f"high_hz must be at least {narrowest:g} Hz above low_hz at this window_s")

    @property
    def grid(self) -> Grid:
        return Grid(self.window_s, self.low_hz, self.high_hz)

    def can_hear(self, sample_rate: int) -> bool:
        return len(self.grid.frequencies(sample_rate)) >= _FEWEST_ROWS

    def measure(self, samples: np.ndarray, sample_rate: int, *, described: bool = True) -> Sounds:
        grid = self.grid
        level = whiten(mend_samples(samples), sample_rate, grid)
        segments = find_segments(level, self.threshold_db)
        if not len(segments):
            return Sounds.none(len(FEATURES))
        boxes = measure_boxes(segments, grid)
        features = measure_shapes(level, segments, boxes, grid)
        if not described:
            return Sounds.undescribed(boxes, features)
        peak = np.lexsort((-level[segments.time, segments.row], segments.sound))[segments.starts]
        rate_hz = repetition_rates(level, segments.time[peak], segments.row[peak], grid.hop_s)
        length_s = np.maximum(boxes[:, 1] - boxes[:, 0] - _SMEAR_CELLS * grid.hop_s, grid.hop_s)
        traits = measure_traits(
            level, segments, lambda row: grid.low_hz + row * grid.row_hz, length_s, rate_hz, _TONE_ROWS
        )
        return Sounds(boxes, features, traits)
