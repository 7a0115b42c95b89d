"""A whole recording's spectrogram at a glance, from short excerpts, so that its length hardly matters."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from ...core.errors import InputError
from ..decoding.audio import AudioFile
from ..library import Track
from .spectrogram import decibels, frame_power

_FFT_SIZE = 128
_EXCERPT_S = 0.5
_TOP_HZ = 12_000


@dataclass(frozen=True)
class OverviewPart:
    """A run of an overview's columns to draw, for a recording that lasts ``seconds``.

    Parts are short, so that turning to another file need not wait.
    """

    path: Track
    sample_rate: int
    seconds: float
    columns: range
    total: int
    """How many columns the whole overview has."""


def draw_overview_part(part: OverviewPart) -> np.ndarray:
    """Return the part's levels in dB, as (frequency, columns).

    A column has the loudest levels in its middle half second, or NaN if that cannot be read.
    """
    rate = part.sample_rate
    excerpt_s = min(_EXCERPT_S, part.seconds / part.total)
    rows = _FFT_SIZE // 2 if rate > 96_000 else min(_FFT_SIZE // 2, round(_TOP_HZ / rate * _FFT_SIZE))
    level = np.full((rows, len(part.columns)), np.nan, np.float32)
    # One opening for all, since an MP3 decoder has to walk from wherever it stands.
    with suppress(InputError), AudioFile(part.path) as audio:
        for at, column in enumerate(part.columns):
            start_s = max(0, (column + 0.5) * part.seconds / part.total - excerpt_s / 2)
            samples = audio.read(start_s, start_s + excerpt_s)
            centres = np.arange(_FFT_SIZE // 2, len(samples) - _FFT_SIZE // 2 + 1, _FFT_SIZE)
            if len(centres):
                power = frame_power(samples, centres, window=_FFT_SIZE, fft_size=_FFT_SIZE)
                level[:, at] = decibels(power[:, 1 : rows + 1].max(axis=0))
    return level
