"""A region of a recording, or of an image."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Box:
    """Seconds from the start of the file, and Hz."""

    start_s: float
    end_s: float
    low_hz: float
    high_hz: float

    @property
    def duration_s(self) -> float:
        return self.end_s - self.start_s

    @property
    def middle_s(self) -> float:
        return (self.start_s + self.end_s) / 2

    @property
    def area(self) -> float:
        return self.duration_s * (self.high_hz - self.low_hz)

    def with_band(self, top_hz: float) -> "Box":
        """Itself, or the whole band up to there if it has none."""
        return self if self.high_hz else Box(self.start_s, self.end_s, 0.0, top_hz)

    def overlaps(self, boxes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The area shared with each of (n, 4) boxes: as a share of their union, and of that box."""
        start_s, end_s, low_hz, high_hz = boxes.T
        shared = np.maximum(np.minimum(end_s, self.end_s) - np.maximum(start_s, self.start_s), 0)
        shared *= np.maximum(np.minimum(high_hz, self.high_hz) - np.maximum(low_hz, self.low_hz), 0)
        areas = np.maximum((end_s - start_s) * (high_hz - low_hz), 1e-12)
        return shared / (areas + self.area - shared), shared / areas

    def describe(self) -> str:
        """The band and length, such as ``4.3–6.1 kHz, 120 ms``."""
        return f"{self.describe_band()}, " * bool(self.high_hz) + self.describe_length()

    def describe_length(self) -> str:
        return f"{self.duration_s:.1f} s" if self.duration_s >= 1 else f"{self.duration_s * 1000:.0f} ms"

    def describe_band(self) -> str:
        return f"{self.low_hz / 1000:.1f}–{self.high_hz / 1000:.1f} kHz"


@dataclass(frozen=True)
class PixelBox:
    """Pixels from an image's top left corner."""

    left: float
    right: float
    top: float
    bottom: float

    @property
    def area(self) -> float:
        return (self.right - self.left) * (self.bottom - self.top)

    def describe(self) -> str:
        size = f"{self.right - self.left:.0f} × {self.bottom - self.top:.0f}"
        return f"{size} px at {self.left:.0f}, {self.top:.0f}"
