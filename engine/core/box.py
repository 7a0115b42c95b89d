"""A region of a recording, or of an image."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Box:
    """A rectangle on a spectrogram, in seconds from the start of the file and in Hz.

    A box whose ``high_hz`` is 0 has no band. The repr goes into digests that saved projects hold, so the
    names of the class and its fields must not change.
    """

    start_s: float
    end_s: float
    low_hz: float
    high_hz: float

    @property
    def duration_s(self) -> float:
        """Its length in seconds."""
        return self.end_s - self.start_s

    @property
    def middle_s(self) -> float:
        """The time halfway through it."""
        return (self.start_s + self.end_s) / 2

    @property
    def area(self) -> float:
        """Its duration times its bandwidth."""
        return self.duration_s * (self.high_hz - self.low_hz)

    def with_band(self, top_hz: float) -> "Box":
        """Return the box itself if it has a band, or else one that reaches from 0 to ``top_hz``."""
        return self if self.high_hz else Box(self.start_s, self.end_s, 0.0, top_hz)

    def overlaps(self, boxes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return its intersection over union with each of (n, 4) boxes, and the share of each inside it."""
        start_s, end_s, low_hz, high_hz = boxes.T
        shared = np.maximum(np.minimum(end_s, self.end_s) - np.maximum(start_s, self.start_s), 0)
        shared *= np.maximum(np.minimum(high_hz, self.high_hz) - np.maximum(low_hz, self.low_hz), 0)
        areas = np.maximum((end_s - start_s) * (high_hz - low_hz), 1e-12)
        return shared / (areas + self.area - shared), shared / areas

    def describe(self) -> str:
        """Return the band and the length as text, such as ``4.3–6.1 kHz, 120 ms``."""
        length = self.describe_length()
        return f"{self.describe_band()}, {length}" if self.high_hz else length

    def describe_length(self) -> str:
        """Return the length as text, such as ``120 ms`` or ``1.5 s``."""
        return f"{self.duration_s:.1f} s" if self.duration_s >= 1 else f"{self.duration_s * 1000:.0f} ms"

    def describe_band(self) -> str:
        """Return the band as text, such as ``4.3–6.1 kHz``."""
        return f"{self.low_hz / 1000:.1f}–{self.high_hz / 1000:.1f} kHz"


@dataclass(frozen=True)
class PixelBox:
    """A rectangle in an image, in pixels from the top left corner."""

    left: float
    right: float
    top: float
    bottom: float

    @property
    def area(self) -> float:
        """Its width times its height."""
        return (self.right - self.left) * (self.bottom - self.top)

    def describe(self) -> str:
        """Return the size and the place as text, such as ``8 × 8 px at 4, 12``."""
        size = f"{self.right - self.left:.0f} × {self.bottom - self.top:.0f}"
        return f"{size} px at {self.left:.0f}, {self.top:.0f}"
