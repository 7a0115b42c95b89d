"""Making a clip sound like another bird further off, or like another species.

Cached copies hold this recipe's output, so raise `RECIPE` whenever that changes.
"""

import math

import numpy as np
import scipy

from ..spikes import mend_samples

RECIPE = 1

# Each pair is the range of a uniform draw.
_ECHO_S = (0.2, 1.0)  # For the echoes to fall by 60 dB.
_ECHO_DB = (-8.0, 6.0)  # All the echoes together, against the direct sound.
_DULLING_DB_PER_KHZ = (0.0, 1.5)
_NOISE_SLOPE = (0.0, 1.5)  # 0 is white and 1 is pink.
_NOISE_DB = (17.0, 33.0)  # Under the sound that stands out most.
_LOG_SPEED = (-0.12, 0.12)
_STRANGE_LOG_SPEED = (math.log(1.3), math.log(1.8))  # Faster or slower.

_NOISE_KNEE_HZ = 1000.0  # The noise is white below this.
_NOISE_BLOCK = 4096  # Samples that are drawn together. The noise is too near white for the joins to click.
_PIECES = 8  # Several short transforms at once are three times as quick as one long one.
_UNITS = 16  # In each piece's transform.
_SMALLEST_UNIT = 512  # Smaller sizes that are quick lie too far apart to give a choice of speeds.
_HALF_WAY_DOWN = 0.985  # To the quick size below, so that rounding up favours no speed.
_FRAME_S = 0.012
_RUMBLE_HZ = 200.0
_STEADY_TIMES_MEDIAN = 5  # What steady noise reaches by chance, which is no sound.
_MEDIAN_FRAMES = 64
_PER_DB = math.log(10) / 20  # Turns decibels into the log of an amplitude.


def from_afar(samples: np.ndarray, rate: float, random: np.random.Generator) -> tuple[np.ndarray, float]:
    """Return a clip that is echoing, duller, noisier and a little faster or slower, and that speed."""
    samples, peak = _normalised(samples)
    echoes = _echoes(rate, random)
    dulling_db = random.uniform(*_DULLING_DB_PER_KHZ) * rate / 2000
    heard, speed = _filtered(samples, echoes, dulling_db, speed=math.exp(random.uniform(*_LOG_SPEED)))
    heard += _noise_for(heard, rate, random)
    heard *= peak
    return heard, speed


def estranged(samples: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Return a clip at so different a speed, and half the time backwards, that it is no longer its bird."""
    samples, peak = _normalised(samples)
    speed = math.exp(random.uniform(*_STRANGE_LOG_SPEED) * random.choice([-1, 1]))
    changed = _filtered(samples, np.ones(1, np.float32), dulling_db=0, speed=speed)[0][: len(samples)]
    return peak * (changed[::-1] if random.random() < 0.5 else changed)


def _normalised(samples: np.ndarray) -> tuple[np.ndarray, np.float32]:
    """Return samples whose power cannot overflow, with no offset to echo, and what they were divided by."""
    samples = mend_samples(samples)
    peak = np.abs(samples).max() or np.float32(1)
    samples = samples / peak
    samples -= samples.mean()
    return samples, peak


def _fast_size(least: float) -> int:
    return scipy.fft.next_fast_len(math.ceil(least), real=True)


def _bins_hz(size: int, rate: float) -> np.ndarray:
    return np.arange(size // 2 + 1, dtype=np.float32) * (rate / size)


def _echoes(rate: float, random: np.random.Generator) -> np.ndarray:
    """Return how a wood answers a click: the click itself, and then noise that dies away."""
    length = max(2, round(random.uniform(*_ECHO_S) * rate))
    response = random.standard_normal(length, np.float32)
    response *= np.exp(np.linspace(0, -60 * _PER_DB, length, dtype=np.float32))
    response *= math.exp(random.uniform(*_ECHO_DB) * _PER_DB) / math.sqrt(np.square(response).sum())
    response[0] = 1
    return response


def _filtered(
    samples: np.ndarray, response: np.ndarray, dulling_db: float, speed: float
) -> tuple[np.ndarray, float]:
    """Return samples with the echoes of a response, dulled and at about some speed, and the exact speed.

    ``dulling_db`` is the loss at the top of the band. All three are done in one overlap-add, since
    transforming back to another size resamples at no cost. Lengths are whole units, so that the pieces still
    meet after that, and a spare unit at each end takes what spreads from a piece's edges.
    """
    unit = _fast_size(max(_SMALLEST_UNIT, (len(samples) / _PIECES + len(response)) / (_UNITS - 3)))
    hop = math.ceil(len(samples) / _PIECES / unit)
    new_unit = _fast_size(unit / speed * _HALF_WAY_DOWN)
    speed = unit / new_unit

    pieces = np.zeros((_PIECES, _UNITS * unit), np.float32)
    for row, first in enumerate(range(0, len(samples), hop * unit)):
        piece = samples[first : first + hop * unit]
        pieces[row, unit : unit + len(piece)] = piece
    spectra = scipy.fft.rfft(pieces)
    gains = np.exp(np.linspace(0, -dulling_db * _PER_DB, spectra.shape[1], dtype=np.float32)) / speed
    spectra *= scipy.fft.rfft(response, _UNITS * unit) * gains
    joined = np.zeros((_PIECES * hop + _UNITS) * new_unit, np.float32)
    for row, piece in enumerate(scipy.fft.irfft(spectra, _UNITS * new_unit)):
        joined[row * hop * new_unit :][: len(piece)] += piece
    return joined[new_unit:][: math.ceil(len(samples) / speed)], speed


def _noise_for(samples: np.ndarray, rate: float, random: np.random.Generator) -> np.ndarray:
    """Return steady noise that leaves the clip's clearest sound `_NOISE_DB` above it."""
    slope = random.uniform(*_NOISE_SLOPE)
    hz, power = _passing_power(samples, rate)
    clearest = (power / np.square(_noise_shape(hz, slope)))[hz > _RUMBLE_HZ].max(initial=0)
    level = math.sqrt(clearest) * math.exp(-random.uniform(*_NOISE_DB) * _PER_DB)
    # Uniform numbers are the quickest to draw, and the transform sums so many that the noise is Gaussian.
    parts = random.random((-(-len(samples) // _NOISE_BLOCK), _NOISE_BLOCK + 2), np.float32)
    parts -= 0.5
    spectra = parts.view(np.complex64)
    spectra *= _noise_shape(_bins_hz(_NOISE_BLOCK, rate), slope) * (level * math.sqrt(6 * _NOISE_BLOCK))
    return scipy.fft.irfft(spectra).ravel()[: len(samples)]


def _noise_shape(hz: np.ndarray, slope: float) -> np.ndarray:
    """Return the noise's amplitude at some frequencies, where that at 0 Hz is 1."""
    return np.exp(np.log(1 + hz / _NOISE_KNEE_HZ) * (-slope / 2))


def _passing_power(samples: np.ndarray, rate: float) -> tuple[np.ndarray, np.ndarray]:
    """Return some frequencies, and the most power that comes and goes at each, in units of variance."""
    size = max(4, 2 ** round(math.log2(rate * _FRAME_S)))
    frames = len(samples) // size
    hz = _bins_hz(size, rate)[1:]
    if frames < 2:
        return hz, np.zeros_like(hz)
    window = np.hanning(size).astype(np.float32)
    window /= 2 * np.linalg.norm(window)  # The 2 makes each sum of four cells their mean.
    power = np.square(np.abs(scipy.fft.rfft(samples[: frames * size].reshape(frames, size) * window)))
    power = power[1:] + power[:-1]
    power = power[:, 1:] + power[:, :-1]
    steady = np.median(power[:: max(1, frames // _MEDIAN_FRAMES)], axis=0)
    return hz, power.max(axis=0) - _STEADY_TIMES_MEDIAN * steady
