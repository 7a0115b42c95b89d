"""Short-time power spectra."""

from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import fft

SILENCE = 1e-20
"""The least power that is taken a logarithm of, so that silence gives no -inf."""


def frame_power(samples: np.ndarray, centres: np.ndarray, window: int, fft_size: int) -> np.ndarray:
    """Hann-windowed power around each of ``centres`` (in samples), as float32 (frames, fft_size // 2 + 1).

    A full-scale sine gives a peak of 1 whatever the window's length.
    """
    # Mirrored ends, since padding with zeros would draw a click wherever there is rumble or a DC offset.
    padded = np.pad(samples, (window // 2, window), mode="reflect")
    frames = sliding_window_view(padded, window)[np.clip(centres, 0, len(samples))]
    taper = np.hanning(window + 2)[1:-1].astype(np.float32)
    frames *= taper * (2 / taper.sum())
    spectrum: Any = fft.rfft(frames, fft_size, overwrite_x=True)
    power = np.square(spectrum.real)
    power += np.square(spectrum.imag)
    return power


def decibels(power: np.ndarray) -> np.ndarray:
    return 10 * np.log10(np.maximum(power, np.float32(SILENCE)))
