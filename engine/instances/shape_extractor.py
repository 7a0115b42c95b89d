"""The ``shape`` features: whiten, box and describe."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from ..core.errors import SettingError
from ..core.setting import Setting
from .extractor import Extractor
from .segments import find_segments
from .shape import FEATURES, measure_boxes, measure_shapes
from .whitening import Grid, whiten

_FEWEST_ROWS = 4


@dataclass(frozen=True)
class ShapeExtractor(Extractor):
    clip_s: float = 10.0
    low_hz: float = 200.0
    high_hz: float = 16_000.0
    window_s: float = 0.01
    threshold_db: float = 6.0

    features: ClassVar = FEATURES
    settings: ClassVar = (
        Setting("clip_s", "Clip length", "A rule's sounds must all fall within one clip.", 0.5, 60, "s"),
        Setting("low_hz", "Lowest frequency", "Raise it to ignore wind and traffic.", 0, 250_000, "Hz"),
        Setting("high_hz", "Highest frequency", "Sounds above it are ignored.", 100, 250_000, "Hz"),
        Setting(
            "window_s", "Window", "Longer separates close pitches; shorter, fast notes.", 0.001, 0.2, "s"
        ),
        Setting(
            "threshold_db", "Threshold", "Height above the noise. Lower finds fainter sounds.", 3, 40, "dB"
        ),
    )

    def __post_init__(self) -> None:
        narrowest = _FEWEST_ROWS / self.window_s
        if self.high_hz - self.low_hz < narrowest:
            raise SettingError(f"high_hz must be at least {narrowest:g} Hz above low_hz at this window_s")

    @property
    def grid(self) -> Grid:
        return Grid(self.window_s, self.low_hz, self.high_hz)

    def objection(self, sample_rate: int) -> str | None:
        if len(self.grid.frequencies(sample_rate)) >= _FEWEST_ROWS:
            return None
        return f"its sample rate of {sample_rate} Hz is too low for sounds above {self.low_hz:g} Hz"

    def measure(self, samples: np.ndarray, sample_rate: int) -> tuple[np.ndarray, np.ndarray]:
        level = whiten(samples, sample_rate, self.grid)
        segments = find_segments(level, self.threshold_db)
        if not len(segments):
            return np.zeros((0, 4)), np.zeros((0, len(FEATURES)), np.float32)
        boxes = measure_boxes(segments, self.grid)
        return boxes, measure_shapes(level, segments, boxes, self.grid)
