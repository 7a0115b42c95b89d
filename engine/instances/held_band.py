"""Telling where a recording's band really ends, if a lossy codec or a resampler has emptied the top of it."""

import math
from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np

SILENT = -1.0
"""Stands for the top of the band of audio that holds no sound at all, as from a dead microphone."""
_BIN_HZ = 100  # Roughly.
_FRAMES = 32  # Of each clip, evenly spread. That costs a small share of finding its sounds.
_LOWEST_HZ = 3000  # Wind and traffic can end steeply, but lower than this.
_CLIFF_HZ = 800  # Noise that fades more slowly is only that of a quiet place.
_CLIFF_DB = 25
_QUIET_QUANTILE = 0.1  # Of the band below. The edge of a cicada's drone falls no lower than the rest of that.
_BRINK = 1.1  # The noise flickers at a cliff, and boxes of that reach a little past it.
_CUT_S = 0.03  # The cut at either end of a clip is a click, in the whole band.
_taper = cache(np.blackman)


def clip_top_hz(samples: np.ndarray, rate: int) -> float:
    """Return where a clip's steady noise falls off a cliff, never to rise again.

    That is infinite if it does not, and 0 if the clip is too short or too silent to tell.
    """
    size = 2 ** max(4, round(math.log2(rate / _BIN_HZ)))
    if len(samples) < _FRAMES * size // 4:
        return 0.0
    starts = np.linspace(0, len(samples) - size, _FRAMES).astype(np.intp)
    frames = np.array([samples[start : start + size] for start in starts.tolist()])
    frames = frames[(frames != frames[:, :1]).any(axis=1)]
    if 2 * len(frames) < _FRAMES:
        return 0.0
    spectra = np.abs(np.fft.rfft(frames * _taper(size)))
    spectra.sort(axis=0)
    sizes = spectra[len(frames) // 2]
    bin_hz = rate / size
    width, lowest = math.ceil(_CLIFF_HZ / bin_hz), math.ceil(_LOWEST_HZ / bin_hz)
    # For each bin, the level that would be a cliff's height above everything from a little higher up.
    brinks = np.maximum.accumulate(sizes[::-1])[::-1][width:-1] * 10 ** (_CLIFF_DB / 20)
    for edge in np.flatnonzero(sizes[: len(brinks)] > brinks)[::-1].tolist():
        if edge >= lowest and np.sort(sizes[:edge])[int(_QUIET_QUANTILE * edge)] > brinks[edge]:
            return edge * bin_hz
    return math.inf


def held_top_hz(clip_tops_hz: Iterable[float], boxes: np.ndarray, edges_s: Sequence[float]) -> float:
    """Return the top of a recording's band, from each `clip_top_hz` and its sounds' boxes and clips' edges.

    Some codecs open the band only when something sounds there, so one sound above the cliff disproves it.
    """
    top_hz = max(clip_tops_hz, default=0.0)
    if not top_hz:
        return math.inf
    above_s = boxes[boxes[:, 2:].mean(axis=1) > _BRINK * top_hz, :2]
    at_a_cut = (np.abs(above_s[:, :, None] - np.array(edges_s)) < _CUT_S).any(axis=(1, 2))
    return top_hz if at_a_cut.all() else math.inf


def stretch_top_hz(samples: np.ndarray, rate: int, start_s: float, boxes: np.ndarray) -> float:
    """Return the top of the band that one stretch holds, given the boxes of its sounds.

    That is `SILENT` if its samples are all the same, and otherwise as for `clip_top_hz`. So the highest value
    among a file's stretches is that of the file.
    """
    if not len(boxes) and not np.ptp(samples):
        return SILENT
    top_hz = clip_top_hz(samples, rate)
    return held_top_hz([top_hz], boxes, [start_s, start_s + len(samples) / rate]) if top_hz else 0.0
