"""Short-time power spectra."""

from functools import lru_cache
from itertools import count
from typing import Any

import numpy as np
import scipy
from numpy.lib.stride_tricks import as_strided

from .. import kernels

SILENCE = 1e-20
"""The least power that is taken a logarithm of, so that silence gives no -inf."""
_CACHED_SAMPLES = 1 << 16  # Frames are transformed so few at a time that they stay in the processor's cache.


def frame_power(
    samples: np.ndarray,
    centres: np.ndarray,
    window: int,
    fft_size: int,
    bands: np.ndarray | None = None,
    offset: float = 0.0,
) -> np.ndarray:
    """Hann-windowed power around each of ``centres`` (in samples), as float32 (frames, fft_size // 2 + 1).

    A full-scale sine gives a peak of 1 whatever the window's length. ``bands`` are (bins, rows) weights
    that sum the lowest bins into fewer rows. ``offset`` is taken off every sample.
    """
    # Mirrored ends, since padding with zeros would draw a click wherever there is rumble or a DC offset.
    starts, taper = centres.clip(0, len(samples)) - window // 2, _taper(window)
    if bands is not None and kernels.take(samples) and window <= fft_size == fast_size(fft_size):
        power, bands = np.empty((len(starts), bands.shape[1]), np.float32), bands[: fft_size // 2 + 1]
        frames = (samples, len(samples), float(offset), starts.astype(np.int64), len(starts), taper, window)
        weights = (bands.astype(np.float32, copy=False), *bands.shape)
        kernels.call("band_power", *frames, _turns(fft_size), fft_size, *weights, power)
        return power
    samples = samples - np.float32(offset) if offset else samples
    if not len(starts) or starts.min() < 0 or starts.max() + window > len(samples):
        samples, starts = np.pad(samples, (window // 2, window), mode="reflect"), starts + window // 2
    windows = as_strided(samples, (len(samples) - window + 1, window), samples.strides * 2, writeable=False)
    power = np.empty((len(centres), fft_size // 2 + 1 if bands is None else bands.shape[1]), np.float32)
    step = max(1, _CACHED_SAMPLES // fft_size)
    for first in range(0, len(centres), step):
        frames = windows[starts[first : first + step]].astype(np.float32, copy=False)
        frames *= taper
        spectrum: Any = scipy.fft.rfft(frames, fft_size, overwrite_x=True)
        parts = spectrum.reshape(-1).view(np.float32)
        parts *= parts
        bins = (parts[::2] + parts[1::2]).reshape(spectrum.shape)
        power[first : first + step] = bins if bands is None else bins[:, : len(bands)] @ bands
    return power


@lru_cache(16)
def fast_size(window: int) -> int:
    """The least size from here on whose prime factors are at most 11, as SciPy's ``next_fast_len`` gives."""
    return next(size for size in count(window) if (2 * 3 * 5 * 7 * 11) ** 32 % size == 0)


@lru_cache(16)
def _turns(size: int) -> np.ndarray:
    return np.exp(-2j * np.pi * np.arange(size) / size).astype(np.complex64)


@lru_cache(16)
def _taper(window: int) -> np.ndarray:
    taper = np.hanning(window + 2)[1:-1].astype(np.float32)
    return taper * (2 / taper.sum())


def decibels(power: np.ndarray) -> np.ndarray:
    return 10 * np.log10(np.maximum(power, np.float32(SILENCE)))
