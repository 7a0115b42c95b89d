"""The instances of one recording, one bag per clip."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from .box import Box


@dataclass(frozen=True, eq=False)
class Bags:
    """Instances are numbered through the recording, clip after clip. A clip may have none."""

    boxes: np.ndarray
    """(instances, 4): start_s, end_s, low_hz, high_hz."""
    features: np.ndarray
    """(instances, features), float32."""
    offsets: np.ndarray
    """(clips + 1,): clip ``c`` holds instances ``offsets[c]:offsets[c + 1]``."""
    edges_s: np.ndarray
    """(clips + 1,): where each clip starts, then where the last one ends."""

    @property
    def n_clips(self) -> int:
        return len(self.offsets) - 1

    @property
    def seconds(self) -> float:
        return float(self.edges_s[-1])

    def bag(self, clip: int) -> np.ndarray:
        return self.features[self.offsets[clip] : self.offsets[clip + 1]]

    def as_list(self) -> list[np.ndarray]:
        return [self.features[start:end] for start, end in pairwise(self.offsets)]

    def box(self, instance: int) -> Box:
        return Box(*self.boxes[instance].tolist())

    def clip_at(self, time_s: float) -> int:
        """The clip that holds a moment, or the nearest one."""
        return int(np.searchsorted(self.edges_s[1:-1], time_s, side="right"))
