"""A spectrogram whose rows widen with pitch, on a grid that does not depend on the sample rate."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from ...media import kernels
from ...media.spectrograms.spectrogram import fast_size, frame_power

_GROWTH = 0.028  # Each row is this much wider than the one below.
_KNEE_BINS = 29  # Below this many FFT bins the rows are about evenly spaced; above, about logarithmically.


@dataclass(frozen=True)
class WarpedGrid:
    """The frames and rows of a spectrogram whose rows widen with pitch.

    At the default window, rows are 75 Hz apart for a dove, 180 Hz for a warbler and 500 Hz for a cricket.
    Every length in time and frequency follows the window, so a tenth of it suits sounds ten times as fast
    and as high.
    """

    window_s: float
    low_hz: float
    high_hz: float

    @property
    def hop_s(self) -> float:
        """The time from one frame to the next."""
        return self.window_s / 2

    @cached_property
    def rows(self) -> int:
        """How many rows the whole band has."""
        return int((self._warped(self.high_hz) - self._warped(self.low_hz)) / _GROWTH) + 1

    def hz(self, row: np.ndarray) -> np.ndarray:
        """Return the frequency at a row, which may be fractional."""
        knee_hz = _KNEE_BINS / self.window_s
        return np.maximum((self.low_hz + knee_hz) * np.exp(_GROWTH * row) - knee_hz, 0)

    def rows_at(self, sample_rate: int) -> int:
        """Return how many rows a recording at this rate can fill."""
        return int(np.count_nonzero(self._edges_hz[1:] < sample_rate / 2))

    def bins_per_row(self, rows: int) -> np.ndarray:
        """Return how many independent FFT bins each row averages. The more, the steadier its noise."""
        return self._bins_per_row[:rows]

    def power(self, samples: np.ndarray, sample_rate: int) -> np.ndarray:
        """Return a clip's power as float32 (frames, rows).

        Frame ``t`` spans ``hop_s`` from ``t * hop_s``, and their number is even.
        """
        hop = self.hop_s * sample_rate
        frames = 2 * max(1, int(len(samples) / hop / 2))
        centres = np.rint((np.arange(frames) + 0.5) * hop).astype(np.intp)
        window = max(2, round(self.window_s * sample_rate))
        fft_size = fast_size(window)
        filters = _filters(self, sample_rate, fft_size)
        return frame_power(samples, centres, window, fft_size, bands=filters, offset=_mean(samples))

    @cached_property
    def _edges_hz(self) -> np.ndarray:
        return self.hz(np.arange(self.rows + 1) - 0.5)

    @cached_property
    def _bins_per_row(self) -> np.ndarray:
        return np.maximum(np.diff(self._edges_hz) * self.window_s, 1).astype(np.float32)

    def _warped(self, hz: float) -> float:
        return float(np.log(hz + _KNEE_BINS / self.window_s))


def _mean(samples: np.ndarray) -> float:
    if not kernels.accepts(samples):
        return samples.mean()
    kernels.call("add_up", samples, len(samples), total := np.empty(1, np.float32))
    return float(np.float32(total.item() / len(samples)))


@lru_cache(16)
def _filters(grid: WarpedGrid, sample_rate: int, fft_size: int) -> np.ndarray:
    """Return (bins, rows) triangles that each sum to 1."""
    rows = grid.rows_at(sample_rate)
    centres = grid.hz(np.arange(rows))
    widths = grid.bins_per_row(rows) / grid.window_s
    bins_hz = np.fft.rfftfreq(fft_size, 1 / sample_rate)
    bins_hz = bins_hz[bins_hz < centres[-1] + widths[-1]]
    triangles = np.maximum(1 - np.abs(bins_hz[:, None] - centres) / widths, 0)
    return (triangles / triangles.sum(axis=0)).astype(np.float32)
