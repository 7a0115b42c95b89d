"""Telling what comes and goes in a clip from what stays."""

from dataclasses import dataclass

import numpy as np

from ...media import kernels
from ...media.spectrograms.spectrogram import SILENCE
from ..filters import blur, opening, spread_maximum

BLOCK_STEPS = 40  # About half a second.
_LONGEST_BLOCKS = 5  # A level that holds for longer than this is background.
_NOISE_QUANTILE = 0.3  # Below the median, so that a bird may sing through most of a block.
_SAME_DB = 2.5
_DEEPEST_ROW_DB = 25  # Under the typical row. Lossy codecs leave empty bands whose artefacts are not sounds.
_DYNAMIC_RANGE_DB = 70
_SILENCE_DB = np.float32(10 * np.log10(SILENCE))  # A float64 would turn all the levels into float64.


@dataclass(frozen=True, eq=False)
class Levels:
    """A clip's spectrogram and its background, in decibels, as float32 (time, rows). A step is two frames."""

    fine: np.ndarray
    """Above the background, frame by frame."""
    smooth: np.ndarray
    """Above the background, step by step, and smoothed until faint sounds stand out of the noise."""
    background: np.ndarray
    """One spectrum for each block of `BLOCK_STEPS`. The last block runs to the end of the clip."""


def separate_background(power: np.ndarray) -> Levels:
    """Split (frames, rows) of power, an even number of frames, into the background and the levels above it.

    The background follows a gust, a cicada that starts, or the join between two recordings.
    """
    if kernels.accepts(power):
        steps, rows = len(power) // 2, power.shape[1]
        shapes = ((2 * steps, rows), (steps, rows), (max(1, steps // BLOCK_STEPS), rows))
        fine, smooth, background = (np.empty(shape, np.float32) for shape in shapes)
        kernels.call("blur_power", power, steps, rows, fine, smooth)
        logs = (np.log(blurred, out=blurred) for blurred in (fine, smooth))
        kernels.call("subtract_background", *logs, steps, rows, background)
        return Levels(fine, smooth, background)
    fine = _decibels(blur(blur(power, 0.17, axis=0), 0.04, axis=1))
    smooth = power[::2] + power[1::2]
    for share, axis in ((0.3, 0), (0.3, 0), (0.25, 1), (0.2, 1)):
        smooth = blur(smooth, share, axis)
    smooth /= 2
    smooth = _decibels(smooth)
    background = _background(smooth)
    block = np.minimum(np.arange(len(smooth)) // BLOCK_STEPS, len(background) - 1)
    fine -= background.take(np.repeat(block, 2), axis=0)
    smooth -= background.take(block, axis=0)
    return Levels(fine, smooth, background)


def _decibels(power: np.ndarray) -> np.ndarray:
    """Turn power into dB, in place. NumPy's natural log is vectorised on more processors than its log10."""
    power += np.float32(SILENCE)
    level = np.log(power, out=power)
    level *= np.float32(10 / np.log(10))
    return level


def _background(level: np.ndarray) -> np.ndarray:
    """Return, as (blocks, rows), the level that each row holds for longer than any call lasts."""
    length = min(BLOCK_STEPS, len(level))
    starts = np.arange(len(level) // length) * length
    starts[-1] = len(level) - length
    blocks = level.take(starts[:, None] + np.arange(0, length, 2), axis=0).transpose(2, 0, 1).copy()
    blocks.sort(axis=2)
    quiet = blocks[:, :, int(_NOISE_QUANTILE * blocks.shape[2])].T
    held = opening(quiet, (_LONGEST_BLOCKS // 2, 0))
    # The block in which the level changes takes the louder side, or the change would be boxed as a sound.
    held = spread_maximum(held, (1, 0))
    # The least of several noisy estimates is too low, so average all the blocks that are at about that level.
    alike = np.abs(quiet - held[:, None]) < _SAME_DB
    held = np.maximum(held, ((alike * quiet).sum(axis=1) + held) / (alike.sum(axis=1, dtype=np.float32) + 1))
    held = np.maximum(held, blur(held, 0.3, axis=1))
    lowest = max(level.max() - _DYNAMIC_RANGE_DB, _SILENCE_DB)
    ranked = np.sort(held, axis=1)
    rows = held.shape[1]
    median = (ranked[:, (rows - 1) // 2, None] + ranked[:, rows // 2, None]) / 2
    return np.maximum(held, np.maximum(median - _DEEPEST_ROW_DB, lowest))
