"""Finding where the whole background changes at once: a splice, a change of gain, or a gap of silence.

Measured across one, the louder side masks a second of the quieter, and the step is boxed as a sound.
"""

from functools import cache

import numpy as np

from ..media.spectrograms.spectrogram import SILENCE, frame_power
from .filters import opening

_BANDS = 16
_SMOOTHED_STEPS = 3  # Each step, and one on either side.
_HELD_STEPS = 107  # As long as a level must hold to be background, so that no call is taken for a scene.
_SHORTEST_STEPS = 21
_CHANGED_SHARE, _CHANGE_DB = 0.3, 2.0  # So many of the bands must change by so much.
_NEAR_STEPS, _FINER = 4, 8  # A change is then placed within so many steps, on a grid so much finer.


def scene_changes(samples: np.ndarray, step: int) -> list[int]:
    """Return the frames at which a new scene starts. ``step`` is the frames in two analysis windows."""
    size = 1 << max(3, int(np.log2(step / 3)))
    if len(samples) // step <= 2 * _SHORTEST_STEPS:
        return []
    bands = _bands(size)
    centres = np.arange(len(samples) // step) * step + step // 2
    power = frame_power(samples, centres, window=size, fft_size=size, bands=bands)
    padded = np.concatenate([power[:1], power, power[-1:]])
    smooth = (padded[:-2] + padded[1:-1] + padded[2:]) / _SMOOTHED_STEPS
    held = opening(smooth, (_HELD_STEPS // 2, 0))
    held = np.maximum(held, np.float32(max(SILENCE, 1e-9 * held.max())))
    level = np.log(held) * np.float32(10 / np.log(10))
    reach = _SMOOTHED_STEPS - 1
    change = np.abs(level[2 * reach :] - level[: -2 * reach])
    changed = np.bincount(np.flatnonzero(change > _CHANGE_DB) // level.shape[1])
    enough = np.flatnonzero(changed >= _CHANGED_SHARE * level.shape[1])
    score = np.zeros(len(level), np.float32)
    score[enough + reach] = change[enough].sum(axis=1)
    score[:_SHORTEST_STEPS] = score[-_SHORTEST_STEPS:] = 0
    changes = []
    while score.any():
        at = int(score.argmax())
        score[max(0, at - _SHORTEST_STEPS) : at + _SHORTEST_STEPS] = 0
        centres = (at * _FINER + np.arange(-_NEAR_STEPS * _FINER, _NEAR_STEPS * _FINER)) * step // _FINER
        around = samples[centres[0] - size : centres[-1] + size]
        near = frame_power(around, centres - centres[0] + size, window=size, fft_size=size, bands=bands)
        changes.append(int(centres[_likeliest_change(near, held[at - 2 * reach], held[at + 2 * reach])]))
    return sorted(changes)


def _likeliest_change(power: np.ndarray, before: np.ndarray, after: np.ndarray) -> int:
    """Return the row of (frames, bands) from which on ``after`` is the nearer spectrum."""
    level = np.log(np.maximum(power, np.minimum(before, after) / 4))
    lean = np.abs(level - np.log(after)) - np.abs(level - np.log(before))
    return int(np.cumsum(lean.sum(axis=1)).argmax())


@cache
def _bands(size: int) -> np.ndarray:
    """Return (bins, bands) weights that sum the bins into bands, which widen with pitch."""
    edges = np.unique(np.geomspace(1, size // 2, _BANDS + 1).round().astype(int))
    bins = np.arange(size // 2)[:, None]
    return ((edges[:-1] <= bins) & (bins < edges[1:])).astype(np.float32)
