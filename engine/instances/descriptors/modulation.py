"""How the spectrogram around some places ripples and pulses, wherever in a patch that falls."""

from functools import cache

import numpy as np

from ...media import kernels
from ...media.spectrograms.spectrogram import twiddle_factors
from .patches import cut
from .taps import bell, spaced_taps

RHYTHM_RATES, RHYTHM_BANDS = 20, 3
_RHYTHM_FRAMES, _RHYTHM_ROWS = 256, 21
_RIPPLE_ROWS = 24
_LANES = 8  # The kernels work on so many floats at once.


def ripple(
    image: np.ndarray, time: np.ndarray, row: np.ndarray, length: int, in_time: int, in_frequency: int
) -> np.ndarray:
    """Return (places, in_time, in_frequency) of the 2-D magnitude spectrum: sweeps, trills and stacked tones.

    ``length`` is a power of 2 from 4 up, and ``in_frequency`` at most 8.
    """
    taps = spaced_taps(length, in_time, 0.75 * length / in_time, tapered=False)
    if kernels.accepts(image):
        pooled = np.empty((len(time), in_time, _LANES), np.float32)
        patches = (image, *image.shape, time, row, len(time))
        transform = (_waves_in_lanes(), _RIPPLE_ROWS, _window(length), twiddle_factors(length))
        kernels.call("ripples", *patches, *transform, taps, *taps.shape, pooled)
        return pooled[:, :, :in_frequency]
    rows = cut(image, time, row, length, _RIPPLE_ROWS).reshape(-1, _RIPPLE_ROWS)
    # Real and imaginary parts alternate, so a real product does for a complex one if it stays in float32.
    waves = _waves(_RIPPLE_ROWS, 0, in_frequency).view(np.float32)
    across = np.matmul(rows, waves, dtype=np.float32).view(np.complex64)
    across = across.reshape(len(time), length, -1).transpose(0, 2, 1).reshape(-1, length)
    sizes = np.abs(across @ _waves(length, -length // 2, length // 2)) @ taps.T
    return sizes.reshape(len(time), in_frequency, in_time).transpose(0, 2, 1)


def rhythm(
    image: np.ndarray, frame: np.ndarray, row: np.ndarray, usual: np.ndarray | None = None
) -> np.ndarray:
    """Return (places, rates, bands): how strongly each band pulses, from under 1 to over 80 times a second.

    ``usual`` has a level for each row, which is taken off the image.
    """
    taps, filters = spaced_taps(_RHYTHM_ROWS, RHYTHM_BANDS, 5), _rate_filters()
    if kernels.accepts(image) and image.shape[1] >= 3 * _LANES:
        pooled = np.empty((len(frame), RHYTHM_RATES, RHYTHM_BANDS), np.float32)
        patches = (image, *image.shape, frame, row, len(frame))
        bands = (np.zeros(image.shape[1], np.float32) if usual is None else usual, taps, _RHYTHM_ROWS)
        transform = (_window(_RHYTHM_FRAMES), twiddle_factors(_RHYTHM_FRAMES))
        kernels.call("rhythms", *patches, *bands, *transform, filters, RHYTHM_RATES, _RHYTHM_FRAMES, pooled)
        return np.sqrt(pooled)
    bands = cut(image if usual is None else image - usual, frame, row, _RHYTHM_FRAMES, _RHYTHM_ROWS) @ taps.T
    waves = _waves(_RHYTHM_FRAMES, 0, _RHYTHM_FRAMES // 2 + 1).view(np.float32)
    parts = np.square(bands.transpose(0, 2, 1).reshape(-1, _RHYTHM_FRAMES) @ waves)
    pooled = parts @ filters.repeat(2, axis=0)  # Each bin has a real and an imaginary part.
    return np.sqrt(pooled).reshape(len(bands), -1, RHYTHM_RATES).transpose(0, 2, 1)


@cache
def _waves(length: int, first: int, stop: int) -> np.ndarray:
    """Return these bins of a windowed Fourier transform as columns. A product beats so short an FFT."""
    turns = np.outer(np.arange(length), np.arange(first, stop)) / length
    return (_window(length)[:, None] * np.exp(-2j * np.pi * turns)).astype(np.complex64)


@cache
def _window(length: int) -> np.ndarray:
    return bell(np.arange(length) - length / 2, length / 4)


@cache
def _waves_in_lanes() -> np.ndarray:
    """Return the `_waves` of a ripple's rows as (rows, 2, lanes): the real parts, then the imaginary."""
    waves = _waves(_RIPPLE_ROWS, 0, _LANES)
    return np.stack([np.real(waves), np.imag(waves)], axis=1)


@cache
def _rate_filters() -> np.ndarray:
    """Return (bins, rates) weights that pool the bins by rate."""
    bins = _RHYTHM_FRAMES // 2 + 1
    centres = np.geomspace(3, bins + 2, RHYTHM_RATES) - 3
    filters = [np.interp(np.arange(bins), centres, unit) for unit in np.eye(RHYTHM_RATES)]
    return np.column_stack(filters).astype(np.float32)
