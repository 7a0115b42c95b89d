"""A loaded encoder, whatever runs it."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Encoder:
    """A pretrained model that turns a window of sound into an embedding."""

    sample_rate: int
    window_frames: int
    width: int
    run: Callable[[np.ndarray], np.ndarray]
    """Turns (windows, frames) float32 samples into (windows, width) embeddings. Any thread may call it."""
    peak: float | None = None
    """What each window's peak is scaled to, if the model expects that."""
    output: str = ""
    """The name of the output that is read, where the model has a choice."""

    @property
    def window_s(self) -> float:
        """The length of its window."""
        return self.window_frames / self.sample_rate
