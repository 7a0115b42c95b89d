"""A spectrogram in decibels above the noise, on a grid that does not depend on the sample rate."""

from dataclasses import dataclass

import numpy as np
import scipy

from ...media.spectrograms.spectrogram import SILENCE, decibels, fast_size, frame_power

_SMOOTHING_CELLS = (3.0, 1.5)  # Time, frequency.
_NOISE_QUANTILE = 0.3  # Below the median, so that a bird may sing through most of a clip.
_DEEPEST_ROW_DB = 25  # Under the typical row. Lossy codecs leave empty bands whose artefacts are not sounds.
_DYNAMIC_RANGE_DB = 70


@dataclass(frozen=True)
class LinearGrid:
    """The frames and evenly spaced rows of a spectrogram.

    Cell (t, f) spans ``hop_s`` from ``t * hop_s``, and ``row_hz`` around ``low_hz + f * row_hz``.
    """

    window_s: float
    low_hz: float
    high_hz: float

    @property
    def hop_s(self) -> float:
        """The time from one frame to the next."""
        return self.window_s / 2

    @property
    def row_hz(self) -> float:
        """The height of a row."""
        return 1 / self.window_s

    def hz(self, row: np.ndarray) -> np.ndarray:
        """Return the frequency at a row, which may be fractional."""
        return self.low_hz + row * self.row_hz

    def frequencies(self, sample_rate: int) -> np.ndarray:
        """Return the centres of the rows that a recording at this rate can fill."""
        top = min(self.high_hz, (sample_rate - self.row_hz) / 2)
        return self.hz(np.arange(int((top - self.low_hz) // self.row_hz) + 1))


def whiten(samples: np.ndarray, sample_rate: int, grid: LinearGrid) -> np.ndarray:
    """Return the smoothed level above each row's own noise floor, in dB, as float32 (time, frequency)."""
    power = _grid_power(samples - samples.mean(), sample_rate, grid)
    # Stretches of digital silence would drag the floor down and turn ordinary noise into a sound.
    audible = power.max(axis=1) > 1e-9 * power.max() + SILENCE
    if not audible.any():
        return np.zeros_like(power)
    level = 2 * decibels(scipy.ndimage.gaussian_filter(np.sqrt(power), _SMOOTHING_CELLS, truncate=2.5))
    ranked = np.sort(level[audible][::2].T, axis=1)
    floor = ranked[:, int(_NOISE_QUANTILE * ranked.shape[1])]
    lowest = max(np.median(floor) - _DEEPEST_ROW_DB, level.max() - _DYNAMIC_RANGE_DB)
    level -= np.maximum(floor, lowest)
    return np.maximum(level, 0, out=level)


def _grid_power(samples: np.ndarray, sample_rate: int, grid: LinearGrid) -> np.ndarray:
    """Return the power in each cell, interpolated between the bins of the transform."""
    hop = grid.hop_s * sample_rate
    centres = np.rint((np.arange(max(1, int(len(samples) / hop))) + 0.5) * hop).astype(np.intp)
    window = max(2, round(grid.window_s * sample_rate))
    fft_size = fast_size(window)
    power = frame_power(samples, centres, window, fft_size)
    bins = grid.frequencies(sample_rate) * fft_size / sample_rate
    below = np.floor(bins + 1e-6).astype(np.intp)
    share = np.maximum(bins - below, 0).astype(np.float32)
    if share.max() < 1e-4:
        return power[:, below[0] : below[-1] + 1]
    above = np.minimum(below + 1, power.shape[1] - 1)
    return power.take(below, axis=1) * (1 - share) + power.take(above, axis=1) * share
