"""Bell-shaped weights that blur and sample a spectrogram."""

from functools import cache

import numpy as np


@cache
def spaced_taps(length: int, count: int, spacing: float, *, tapered: bool = True) -> np.ndarray:
    """Return (count, length) weights that blur and sample about the middle, and count far samples less."""
    offsets = (np.arange(count) - count // 2) * spacing
    taps = bell(np.arange(length) - length // 2 - offsets[:, None], 0.55 * spacing)
    return taps * bell(offsets, count * spacing / 3)[:, None] if tapered else taps


def bell(offsets: np.ndarray, width: float) -> np.ndarray:
    """Return a Gaussian, cut off since the tiny numbers in its tail make matrix products very slow."""
    squared = np.square(offsets.astype(np.float32) / np.float32(width))
    return np.where(squared < 16, np.exp(-0.5 * np.minimum(squared, 16)), np.float32(0))
