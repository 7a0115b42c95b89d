"""Measuring the pitch, length, breadth and repetition of sounds, for their descriptions."""

from collections.abc import Callable
from typing import Any

import numpy as np
import scipy

from .cells import SoundCells
from .sweeps import find_sweeps

_PITCH_PARTS = 7  # A pitch is averaged over about one of so many parts of the sound.
_FOLLOWED_SHARE = 0.85  # Of a sweep. If the pitch was followed through less, the sweep's own ends are taken.
_FEWEST_SWEPT_ROWS = 5
_PULSE_DB, _DIP_DB = 7, 11  # Under a sound's peak: what each pulse reaches, and what parts it from the next.
_PULSE_ROWS = 2
_ENVELOPE_FRAMES = 512
_LEAST_CORRELATION, _LEAST_RISE = 0.2, 0.15


def measure_traits(
    level: np.ndarray,
    cells: SoundCells,
    *,
    hz_at: Callable[[np.ndarray], np.ndarray],
    length_s: np.ndarray,
    rate_hz: np.ndarray,
    pulses: np.ndarray,
    tone_rows: float,
) -> np.ndarray:
    """Return (sounds, `TRAITS`), measuring pitch and breadth, and taking the others as given.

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
    rows = []
    for centre in (0, 0.5, 1):
        nearness = np.exp(-np.square((share - centre) * _PITCH_PARTS))
        rows.append(np.bincount(sound, nearness * moment_1) / np.bincount(sound, nearness * total))
    first_row, last_row = find_sweeps(level, cells, tone_rows)
    swept = last_row - first_row
    missed = (np.abs(swept) >= _FEWEST_SWEPT_ROWS) & (
        (rows[2] - rows[0]) * swept < _FOLLOWED_SHARE * swept**2
    )
    missed &= pulses <= 2  # A run of notes can drift through its rows in order too.
    up, down = rows[1] - rows[0], rows[1] - rows[2]
    missed &= (up * down <= 0) | (3 * np.minimum(np.abs(up), np.abs(down)) < np.abs(swept))  # Not an arch.
    pitches = hz_at(np.where(missed, [first_row, first_row + swept / 2, last_row], rows))
    steady = np.zeros(len(cells))
    loudness_db = np.maximum.reduceat(level[cells.time, cells.row], cells.starts)
    return np.column_stack([*pitches, length_s, breadth, rate_hz, steady, pulses, loudness_db]).astype(
        np.float32
    )


def count_pulses(level: np.ndarray, first: np.ndarray, frames: np.ndarray, row: np.ndarray) -> np.ndarray:
    """Return how many times each sound swells and dies away around a row, over some frames from ``first``.

    That is how many notes a person would count in its box, since the notes of a quick run touch.
    """
    starts = np.cumsum(frames) - frames
    sound = np.repeat(np.arange(len(row)), frames)
    frame = (np.arange(len(sound)) + (first - starts)[sound]).clip(0, len(level) - 1)
    around = (row[sound, None] + np.arange(-_PULSE_ROWS, _PULSE_ROWS + 1)).clip(0, level.shape[1] - 1)
    envelope = 10 * np.log10(np.power(10, level[frame[:, None], around].astype(float) / 10).mean(axis=1))
    under = np.maximum.reduceat(envelope, starts)[sound] - envelope
    clear = (under < _PULSE_DB) | (under > _DIP_DB)
    on = np.where(under < _PULSE_DB, sound, -1)[clear]
    return np.bincount(on[(on >= 0) & (on != np.append(-1, on[:-1]))], minlength=len(row))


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
