"""That a steep note is said to go as far as its picture shows."""

import re

import numpy as np
import pytest
import scipy

from earmark.engine.instances.pattern_extractor import PatternExtractor
from earmark.engine.instances.shape_extractor import ShapeExtractor
from earmark.engine.instances.sound_words import TRAITS, describe_sounds
from support.sounds import recording, run_of

RATE = 22_050


def in_a_wood(samples):
    """Return the samples with an echo, and with the pitches around 4.4 kHz far louder than the others."""
    time_s = np.arange(RATE // 3) / RATE
    echo = 0.02 * np.random.default_rng(1).standard_normal(len(time_s)) * np.exp(-time_s / 0.06)
    echo[0] = 1
    clean = samples - recording([], len(samples) / RATE)
    knee = scipy.signal.lfilter(*scipy.signal.iirpeak(4400, 6, RATE), clean)
    coloured = scipy.signal.fftconvolve(0.5 * clean + 2 * knee, echo)[: len(samples)]
    return (coloured + samples - clean).astype(np.float32)


@pytest.mark.parametrize("extractor", [PatternExtractor(), ShapeExtractor()], ids=["pattern", "shape"])
@pytest.mark.parametrize(
    ("contour", "first_hz", "last_hz"), [("falling", 8000, 2500), ("rising", 2500, 8000)]
)
def test_an_echo_and_a_loud_middle_do_not_shorten_a_sweep(extractor, contour, first_hz, last_hz):
    samples = in_a_wood(recording(run_of(5, 0.3, 0.5, 0.08, first_hz, last_hz), 3))
    boxes, _, traits = extractor.measure(samples, RATE)
    notes = boxes[:, 3] > 6000  # Not the ends of the echoes.
    said = re.match(rf"{contour} \w+, ([\d.]+) to ([\d.]+) kHz", describe_sounds(boxes[notes], traits[notes]))
    # The first and last 700 Hz fade in and out.
    assert said and [1000 * float(khz) for khz in said.groups()] == pytest.approx(
        [first_hz, last_hz], abs=700
    )


def test_each_piece_of_a_note_that_is_boxed_in_two_has_the_pitches_of_the_whole():
    samples = recording([(0.5, 0.55, 8000, 7000), (0.53, 0.56, 7000, 3500), (0.545, 0.6, 3500, 2500)])
    boxes, _, traits = PatternExtractor().measure(samples, RATE)
    assert len(boxes) > 1
    assert traits[:, [0, 2]] == pytest.approx(np.tile([8000, 2500], (len(boxes), 1)), rel=0.15)


def test_a_level_whistle_with_an_echo_stays_level():
    boxes, _, traits = PatternExtractor().measure(in_a_wood(recording([(0.5, 0.8, 4400)])), RATE)
    assert describe_sounds(boxes[:1], traits[:1]).startswith("level whistle, 4.4 kHz")


def test_the_notes_of_a_quick_run_are_counted_although_they_share_a_box():
    boxes, _, traits = PatternExtractor().measure(recording(run_of(10, 0.5, 0.05, 0.03, 5000)), RATE)
    assert len(boxes) < 4 and traits[:, TRAITS.index("pulses")].sum() == 10
