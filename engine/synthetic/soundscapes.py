"""Invented birds, for the built-in example."""

from collections.abc import Callable, Sequence

import numpy as np
import scipy
from numpy.random import Generator

SAMPLE_RATE = 22_050


def _note(
    seconds: float, contour_hz: Sequence[float], overtone: float = 0.01, buzz_hz: float = 0
) -> np.ndarray:
    """Return a tone that glides through ``contour_hz``, with a fast waver if ``buzz_hz`` is set."""
    time = np.arange(round(seconds * SAMPLE_RATE)) / SAMPLE_RATE
    curve = np.polyfit(np.linspace(0, seconds, len(contour_hz)), contour_hz, len(contour_hz) - 1)
    pitch = np.polyval(curve, time) * (1 + 0.11 * np.sin(2 * np.pi * buzz_hz * time))
    phase = 2 * np.pi * np.cumsum(pitch) / SAMPLE_RATE
    harmonic = overtone * np.sin(2 * phase) if 2 * pitch.max() < SAMPLE_RATE / 2 else 0
    return (np.sin(phase) + harmonic) * scipy.signal.windows.tukey(len(time), 0.35)


def _in_a_row(notes: Sequence[np.ndarray], pause_s: float) -> np.ndarray:
    """Join notes, with a pause after each."""
    pause = np.zeros(round(pause_s * SAMPLE_RATE))
    return np.concatenate([piece for note in notes for piece in (note, pause)])


def _whistler(random: Generator, pitch: float) -> np.ndarray:
    contour = [4300 * pitch, 3500 * pitch, 3200 * pitch]
    return _in_a_row([_note(random.uniform(0.36, 0.44), contour) for _ in range(random.integers(2, 4))], 0.3)


def _triller(random: Generator, pitch: float) -> np.ndarray:
    trill = _in_a_row([_note(0.028, [8600 * pitch, 7000 * pitch])] * int(random.integers(18, 26)), 0.008)
    return trill * scipy.signal.windows.tukey(len(trill), 0.2)


def _sweeper(random: Generator, pitch: float) -> np.ndarray:
    contour = [2500 * pitch, 3700 * pitch, 6200 * pitch]
    return _in_a_row([_note(random.uniform(0.11, 0.13), contour) for _ in range(random.integers(3, 6))], 0.24)


def _bunting(random: Generator, pitch: float) -> np.ndarray:
    opening = [_note(0.1, [1750 * pitch, 2350 * pitch, 1850 * pitch])] * int(random.integers(2, 4))
    buzz = _note(random.uniform(0.5, 0.6), [5600 * pitch, 5400 * pitch], buzz_hz=70)
    return _in_a_row([*opening, buzz], 0.17)


def _dove(random: Generator, pitch: float) -> np.ndarray:
    contour = [620 * pitch, 760 * pitch, 640 * pitch]
    return _in_a_row([_note(random.uniform(0.3, 0.4), contour, overtone=0.04) for _ in range(3)], 0.22)


SPECIES: dict[str, Callable[[Generator, float], np.ndarray]] = {
    "Falling Whistler": _whistler,
    "Silver Triller": _triller,
    "Rising Sweeper": _sweeper,
    "Two-part Bunting": _bunting,
    "Hollow Dove": _dove,
}
"""Each bird's name, and the function that makes one song at a pitch relative to its usual one."""


def soundscape(species: Sequence[str], seconds: float, random: Generator) -> np.ndarray:
    """Return an invented recording of some of `SPECIES`, as float32 at `SAMPLE_RATE`.

    Each species sings once or twice, at its own pitch and distance, over wind, echo and stray ticks.
    """
    frames = round(seconds * SAMPLE_RATE)
    birds = np.zeros(frames)

    def place(sound: np.ndarray, loudness: float, earliest: int, latest: int) -> None:
        start = int(random.integers(earliest, max(earliest + 1, latest - len(sound))))
        birds[start : start + len(sound)] += loudness * sound[: frames - start]

    for name in species:
        pitch = random.normal(1, 0.025)
        loudness = 10 ** (random.uniform(-31, -20) / 20)
        songs = int(random.integers(1, 3))
        for song in range(songs):
            sound = SPECIES[name](random, pitch)
            place(sound, loudness, earliest=frames * song // songs, latest=frames * (song + 1) // songs)
    for _ in range(random.integers(0, 3)):
        tick_hz = random.uniform(1500, 9000)
        place(_note(0.025, [tick_hz, 0.93 * tick_hz]), loudness=0.03, earliest=0, latest=frames)
    time = np.arange(SAMPLE_RATE // 4) / SAMPLE_RATE
    echo = 0.012 * random.standard_normal(len(time)) * np.exp(-time / 0.04)
    echo[0] = 1
    hz = np.fft.rfftfreq(frames, 1 / SAMPLE_RATE)
    wind = np.fft.irfft(np.fft.rfft(random.standard_normal(frames)) / np.sqrt(hz + 150), frames)
    wind *= random.uniform(0.008, 0.014) / wind.std()
    return (scipy.signal.fftconvolve(birds, echo)[:frames] + wind).astype(np.float32)
