"""Measuring the boxes of one file."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from ...core.box import Box
from ...core.errors import DataError, InputError
from ...runtime.progress import Progress
from ..decoding.audio import AudioFile
from ..library import Track, file_name
from ..spectrograms.spectrogram import decibels
from .background import Background
from .cells import BoxCells, Unmeasurable
from .frames import USUAL_SETTINGS, Frames, SpectrumSettings
from .measurement import Measurement


def measure_boxes(
    track: Track,
    boxes: Sequence[Box],
    settings: SpectrumSettings = USUAL_SETTINGS,
    progress: Progress | None = None,
) -> list[Measurement]:
    """Measure boxes in one file, which is opened once, and return the results in the boxes' order.

    A box with no band is measured over all frequencies. A box's result does not depend on the others. If the
    file cannot be read, each result has only its duration and the cause. ``progress`` is only checked.
    """
    check = (progress or Progress()).check
    results: dict[int, Measurement] = {}
    try:
        with AudioFile(track) as audio, np.errstate(over="ignore", invalid="ignore"):
            frames = Frames(audio, settings)
            background = Background(frames)
            for number in sorted(range(len(boxes)), key=lambda each: boxes[each].start_s):
                results[number] = _measure(frames, background, boxes[number], check)
    except InputError as error:
        return [unmeasured(box, f"{file_name(track)}: {error.cause}") for box in boxes]
    return [results[number] for number in range(len(boxes))]


def unmeasured(box: Box, problem: str) -> Measurement:
    """Return the result for a box whose audio cannot be measured."""
    return Measurement(box.duration_s, problem=problem)


def power_spectrum(
    track: Track, box: Box, settings: SpectrumSettings = USUAL_SETTINGS
) -> tuple[np.ndarray, np.ndarray]:
    """Return the frequencies in a box's band, and its mean level at each in dB re a full-scale sine.

    It raises `InputError` if the file cannot be read, and `DataError` if the box holds nothing.
    """
    with AudioFile(track) as audio, np.errstate(over="ignore", invalid="ignore"):
        try:
            cells = BoxCells(Frames(audio, settings), box, lambda: None)
        except Unmeasurable as error:
            raise DataError(f"there is no spectrum, since {error}") from error
    return cells.hz, decibels(cells.spectrum)


def _measure(frames: Frames, background: Background, box: Box, check: Callable[[], object]) -> Measurement:
    try:
        cells = BoxCells(frames, box, check)
    except Unmeasurable as error:
        return unmeasured(box, str(error))
    except InputError as error:
        return unmeasured(box, f"the file {error.cause}")
    problems = cells.left_out
    power = float(cells.spectrum.sum())
    shares = cells.spectrum / power
    low_hz, centre_hz, high_hz = cells.hz[np.searchsorted(shares.cumsum(), (0.05, 0.5, 0.95))].tolist()
    shares = shares[shares > 0]
    has_spread = len(cells.hz) > 1
    if not has_spread:
        problems.append("the box is too narrow for a bandwidth or an entropy: use a longer window")
    has_course = cells.last - cells.first >= frames.window and len(cells.envelope) > 1
    if not has_course:
        problems.append("the box is too short for a 90% duration: use a shorter window")
    noise = background.power(cells.first, cells.last, cells.bins)
    if noise is None:
        problems.append("no SNR, since there is too little audio beside the box")
    elif not noise:
        problems.append("no SNR, since the background is digital silence")
    return Measurement(
        duration_s=box.duration_s,
        peak_hz=cells.peak_hz,
        centre_hz=centre_hz,
        freq_5_hz=low_hz if has_spread else None,
        freq_95_hz=high_hz if has_spread else None,
        bandwidth_90_hz=high_hz - low_hz if has_spread else None,
        duration_90_s=_middle_90(cells.envelope) * cells.seconds if has_course else None,
        peak_db=10 * math.log10(cells.peak_power),
        energy_db=10 * math.log10(power / frames.tone_bins * cells.seconds),
        snr_db=10 * math.log10(power / noise) if noise else None,
        entropy_bits=float(-(shares * np.log2(shares)).sum()) if has_spread else None,
        contour_hz=cells.contour_hz,
        problem="; ".join(problems),
    )


def _middle_90(envelope: np.ndarray) -> float:
    """Return the share of the time between the moments by which 5% and 95% of the energy have come."""
    so_far = np.concatenate([[0], envelope.cumsum()])
    early, late = np.interp((0.05 * so_far[-1], 0.95 * so_far[-1]), so_far, np.arange(len(so_far)))
    return float(late - early) / len(envelope)
