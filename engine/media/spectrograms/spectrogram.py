"""Short-time power spectra."""

from collections.abc import Callable
from functools import lru_cache
from itertools import count
from typing import Any

import numpy as np
import scipy
from numpy.lib.stride_tricks import as_strided

from .. import kernels

SILENCE = 1e-20
"""The least power that is taken a logarithm of, so that silence gives no -inf."""
WINDOWS: dict[str, Callable[[int], np.ndarray]] = {
    "Hann": lambda size: np.hanning(size + 2)[1:-1],
    "Hamming": np.hamming,
    "Blackman": lambda size: np.blackman(size + 2)[1:-1],
    "Kaiser": lambda size: np.kaiser(size, 12),
    "Triangular": lambda size: np.bartlett(size + 2)[1:-1],
    "Rectangular": np.ones,
}
"""The shapes that a frame can be tapered with, by name."""
_CACHED_SAMPLES = 1 << 16  # Frames are transformed so few at a time that they stay in the processor's cache.


def frame_power(
    samples: np.ndarray,
    centres: np.ndarray,
    window: int,
    fft_size: int,
    bands: np.ndarray | None = None,
    offset: float = 0.0,
    shape: str = "Hann",
) -> np.ndarray:
    """Return the power spectrum around each of ``centres``, as float32 (frames, fft_size // 2 + 1).

    ``centres`` and the length of the ``window`` are in samples. A full-scale sine gives a peak of 1
    whatever that length. ``bands`` are (bins, rows) weights that sum the lowest bins into fewer rows.
    ``offset`` is taken off every sample, and ``shape`` is one of `WINDOWS`.
    """
    starts = np.minimum(np.maximum(centres, 0), len(samples)) - window // 2
    taper = _taper(window, shape)
    if bands is not None and kernels.accepts(samples) and window <= fft_size == fast_size(fft_size):
        power = np.empty((len(starts), bands.shape[1]), np.float32)
        bands = bands[: fft_size // 2 + 1]
        frames = (samples, len(samples), float(offset), starts.astype(np.int64), len(starts), taper, window)
        weights = (bands.astype(np.float32, copy=False), *bands.shape)
        kernels.call("band_power", *frames, twiddle_factors(fft_size), fft_size, *weights, power)
        return power
    if offset:
        samples = samples - np.float32(offset)
    if not len(starts) or starts.min() < 0 or starts.max() + window > len(samples):
        # Mirrored, since padding with zeros would draw a click wherever there is rumble or a DC offset.
        samples = np.pad(samples, (window // 2, window), mode="reflect")
        starts = starts + window // 2
    windows = as_strided(samples, (len(samples) - window + 1, window), samples.strides * 2, writeable=False)
    rows = fft_size // 2 + 1 if bands is None else bands.shape[1]
    power = np.empty((len(centres), rows), np.float32)
    step = max(1, _CACHED_SAMPLES // fft_size)
    for first in range(0, len(centres), step):
        frames = windows[starts[first : first + step]].astype(np.float32, copy=False)
        frames *= taper
        spectrum: Any = scipy.fft.rfft(frames, fft_size, overwrite_x=True)
        parts = spectrum.reshape(-1).view(np.float32)  # Real and imaginary, in turn.
        parts *= parts
        bins = (parts[::2] + parts[1::2]).reshape(spectrum.shape)
        power[first : first + step] = bins if bands is None else bins[:, : len(bands)] @ bands
    return power


@lru_cache(16)
def fast_size(window: int) -> int:
    """Return the least FFT size from ``window`` on that has no prime factor above 11.

    SciPy's ``next_fast_len`` gives the same, but the native kernel depends on exactly these factors.
    """
    multiple_of_all = (2 * 3 * 5 * 7 * 11) ** 32
    return next(size for size in count(window) if multiple_of_all % size == 0)


@lru_cache(16)
def twiddle_factors(size: int) -> np.ndarray:
    """Return the roots of 1 that a kernel needs for a Fourier transform."""
    return np.exp(-2j * np.pi * np.arange(size) / size).astype(np.complex64)


@lru_cache(16)
def _taper(window: int, shape: str = "Hann") -> np.ndarray:
    """Return a window, scaled so that a full-scale sine has a peak of 1."""
    taper = WINDOWS[shape](window).astype(np.float32)
    return taper * (2 / taper.sum())


def decibels(power: np.ndarray) -> np.ndarray:
    """Convert power to dB. Silence gives -200 dB, not -inf."""
    return 10 * np.log10(np.maximum(power, np.float32(SILENCE)))
