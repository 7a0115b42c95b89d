"""Measuring the pitch, length, breadth and repetition of sounds, for their descriptions."""

from collections.abc import Callable
from typing import Any

import numpy as np
import scipy

from .cells import SoundCells

_PITCH_PARTS = 7  # A pitch is averaged over about one of so many parts of the sound.
_ENVELOPE_FRAMES = 512
_LEAST_CORRELATION, _LEAST_RISE = 0.2, 0.15


def measure_traits(
    level: np.ndarray,
    cells: SoundCells,
    *,
    hz_at: Callable[[np.ndarray], np.ndarray],
    length_s: np.ndarray,
    rate_hz: np.ndarray,
    tone_rows: float,
) -> np.ndarray:
    """Return (sounds, `TRAITS`), measuring pitch and breadth, and taking length and rate as given.

    ``hz_at`` gives the frequency of a row, and ``tone_rows`` is the standard deviation of a pure tone's power
    across the rows.
    """
    power = 10 ** (level[cells.time, cells.row].astype(float) / 10)
    first, steps = cells.extent(cells.time)
    # The steps of all the sounds lie end to end, and each gets the moments of its power over the rows.
    starts = np.cumsum(steps) - steps
    place = (starts - first)[cells.sound] + cells.time
    total, moment_1, moment_2 = (np.bincount(place, power * cells.row**n, int(steps.sum())) for n in range(3))
    sound = np.repeat(np.arange(len(cells)), steps)
    scatter = np.maximum(moment_2 - moment_1**2 / np.maximum(total, 1e-9), 0)
    breadth = np.sqrt(np.bincount(sound, scatter) / np.bincount(sound, total)) / tone_rows
    share = (np.arange(len(sound)) - starts[sound] + 0.5) / steps[sound]
    pitches = []
    for centre in (0, 0.5, 1):
        nearness = np.exp(-np.square((share - centre) * _PITCH_PARTS))
        pitches.append(hz_at(np.bincount(sound, nearness * moment_1) / np.bincount(sound, nearness * total)))
    return np.column_stack([*pitches, length_s, breadth, rate_hz, np.zeros(len(cells))]).astype(np.float32)


def repetition_rates(level: np.ndarray, frame: np.ndarray, row: np.ndarray, frame_s: float) -> np.ndarray:
    """Return how many times a second the level pulses around each (frame, row), or 0 if it has no beat."""
    frames = frame[:, None] + np.arange(_ENVELOPE_FRAMES) - _ENVELOPE_FRAMES // 2
    inside = (frames >= 0) & (frames < len(level))
    envelope = level[frames.clip(0, len(level) - 1), row[:, None]] * inside
    envelope = (envelope - envelope.sum(axis=1, keepdims=True) / inside.sum(axis=1, keepdims=True)) * inside
    spectrum: Any = scipy.fft.rfft(envelope.astype(np.float32), 2 * _ENVELOPE_FRAMES)
    lagged: Any = scipy.fft.irfft(np.square(np.abs(spectrum)))
    correlation = lagged[:, : _ENVELOPE_FRAMES // 2] / np.maximum(lagged[:, :1], 1e-9)
    middle = correlation[:, 1:-1]
    peaks = (middle > correlation[:, :-2]) & (middle >= correlation[:, 2:]) & (middle > _LEAST_CORRELATION)
    peaks &= middle - np.minimum.accumulate(middle, axis=1) > _LEAST_RISE
    # A multiple of the period peaks too, so take the first peak that is nearly as high as any.
    peaks &= middle >= 0.75 * (middle * peaks).max(axis=1, keepdims=True)
    return np.where(peaks.any(axis=1), 1 / ((peaks.argmax(axis=1) + 1) * frame_s), 0)
