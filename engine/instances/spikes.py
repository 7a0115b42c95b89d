"""Mending samples that no microphone gave, which only a file of floating-point numbers can hold.

Sounds are only looked for within 70 dB of the loudest, so one absurd sample would hide all those around it.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..media import kernels

_FULL_SCALE = 1.0
_MOST_SPIKES = 64  # In one clip. Any more samples of that size are a sound.
_SPIKE_RATIO = 100  # Spread over a window, a smaller spike is no louder than the clip's loudest sound.
_SCALED_SPIKE_RATIO = 1000  # In audio that is itself beyond full scale, whose true limit is unknown.
_LONGEST_SPIKE = 8  # Samples. A real click rings for longer.
_PREDICTOR_ORDER, _PREDICTOR_REACH = 16, 256  # Samples.
_LARGEST_SAMPLE = 2.0**60  # Not far above this, power overflows float32.


def mend_samples(samples: np.ndarray) -> np.ndarray:
    """Return float32 samples that are safe to analyse, without changing the array that is given.

    Spikes are replaced by what the samples around them predict, and audio so large that its power would
    overflow is scaled down. Anything else comes back as it is, also if it is scaled beyond ±1.
    """
    samples = np.asarray(samples, np.float32)
    peak = _peak(samples)
    if peak <= _FULL_SCALE:
        return samples
    if not np.isfinite(peak):  # Mixing down channels can overflow.
        samples = np.nan_to_num(samples)
    spikes = _find_spikes(samples)
    if len(spikes):
        samples = _interpolated(samples, spikes)
    peak = _peak(samples)
    return samples / np.float32(peak) if peak > _LARGEST_SAMPLE else samples


def _peak(samples: np.ndarray) -> float:
    if kernels.accepts(samples):
        kernels.call("largest_size", samples, samples.size, size := np.empty(1, np.float32))
        return size.item()
    return float(max(samples.max(initial=0), -samples.min(initial=0)))


def _find_spikes(samples: np.ndarray) -> np.ndarray:
    """Return the places of the samples beyond full scale that dwarf both the clip and their neighbours."""
    sizes = np.abs(samples)
    if len(sizes) <= _MOST_SPIKES or np.count_nonzero(sizes > sizes.max() / _SPIKE_RATIO) > _MOST_SPIKES:
        return np.zeros(0, np.intp)
    usual_peak = float(np.partition(sizes, -_MOST_SPIKES - 1)[-_MOST_SPIKES - 1])
    ratio = _SPIKE_RATIO if usual_peak <= _FULL_SCALE else _SCALED_SPIKE_RATIO
    places = np.flatnonzero(sizes > np.float64(max(_FULL_SCALE, ratio * usual_peak)))
    neighbours = sliding_window_view(np.pad(sizes, _LONGEST_SPIKE), 2 * _LONGEST_SPIKE + 1)[places]
    return places[sizes[places] / _SPIKE_RATIO > np.median(neighbours, axis=1)]


def _interpolated(samples: np.ndarray, spikes: np.ndarray) -> np.ndarray:
    """Return a copy with the spikes filled in. A zero or a straight line would leave a click in a call."""
    mended, unknown = samples.copy(), np.zeros(len(samples), bool)
    mended[spikes] = 0
    unknown[spikes] = True
    for place in spikes.tolist():
        if unknown[place]:
            near = slice(max(0, place - _PREDICTOR_REACH), place + _PREDICTOR_REACH)
            mended[near][unknown[near]] = _predicted(mended[near].astype(float), unknown[near])
            unknown[near] = False
    return mended


def _predicted(samples: np.ndarray, unknown: np.ndarray) -> np.ndarray:
    """Return the values for the unknown samples, given as 0, that best fit a linear predictor of the rest."""
    runs = sliding_window_view(samples, _PREDICTOR_ORDER + 1)
    known_runs = runs[~sliding_window_view(unknown, _PREDICTOR_ORDER + 1).any(axis=1)]
    weights = np.linalg.lstsq(known_runs[:, :-1], known_runs[:, -1])[0]
    error_filter = np.append(-weights, 1)
    # A row for each unknown sample: what one unit of it adds to the error of each prediction.
    units = np.arange(len(samples)) == np.flatnonzero(unknown)[:, None]
    effects = sliding_window_view(units, _PREDICTOR_ORDER + 1, axis=1) @ error_filter
    values = np.linalg.lstsq(effects.T, -(runs @ error_filter))[0]
    return values.clip(samples.min(), samples.max())
