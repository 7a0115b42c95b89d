import re
from pathlib import Path

import numpy as np
import pytest
import soundfile
from scipy import ndimage, signal

from earmark.engine.instances.filters import spread_maximum
from earmark.engine.instances.pattern_extractor import PatternExtractor
from earmark.engine.instances.shape_extractor import ShapeExtractor
from earmark.engine.instances.sound_words import TRAITS, describe_sounds
from support.sounds import recording
from support.tasks import Log

PATTERN = PatternExtractor()
RATE = 22_050


def hiss(seconds, band_hz, level, pulse_hz=0):
    time = np.arange(round(seconds * RATE)) / RATE
    noise = np.random.default_rng(1).standard_normal(len(time))
    noise = signal.sosfilt(signal.butter(6, band_hz, "bandpass", fs=RATE, output="sos"), noise)
    return (level * noise * (1 + 0.8 * np.sin(2 * np.pi * pulse_hz * time))).astype(np.float32)


def boxed(samples, time_s, hz, rate=RATE):
    """The boxes around a point."""
    boxes = PATTERN.measure(samples, rate).boxes
    return boxes[(boxes[:, 0] < time_s) & (time_s < boxes[:, 1]) & (boxes[:, 2] < hz) & (hz < boxes[:, 3])]


def likeness(first, second):
    return first[:-2] @ second[:-2] / np.linalg.norm(first[:-2]) / np.linalg.norm(second[:-2])


def loudest(sounds):
    return sounds.features[np.argmax(sounds.boxes[:, 1] - sounds.boxes[:, 0])]


@pytest.mark.parametrize("rate", [16_000, 44_100, 48_000, 250_000])
def test_boxes_and_patterns_do_not_depend_on_the_sample_rate(rate):
    notes = [(0.5, 0.8, 4000, 5500)]
    (box,) = boxed(recording(notes, rate=rate), 0.65, 4750, rate)
    assert box[:2] == pytest.approx([0.5, 0.8], abs=0.03) and box[2:] == pytest.approx([4000, 5500], abs=550)
    here, reference = (loudest(PATTERN.measure(recording(notes, rate=r), r)) for r in (rate, RATE))
    other = loudest(PATTERN.measure(recording([(0.5, 0.8, 5500, 4000)]), RATE))
    assert 1 - likeness(here, reference) < (1 - likeness(other, reference)) / 2


@pytest.mark.parametrize("shape", [(1, 1), (3, 40), (50, 20)])
def test_the_fast_maximum_filter_equals_scipys(shape):
    values = np.random.default_rng(0).random(shape)
    assert np.array_equal(spread_maximum(values, (7, 4)), ndimage.maximum_filter(values, (15, 9)))


def sampler():
    return recording([(0.3, 0.5, 2000, 4000), (0.9, 1.0, 5000), (1.2, 1.3, 5000)]) + hiss(
        2, (7500, 9000), 0.05, 20
    )


def test_the_features_are_those_that_saved_models_were_learnt_on():
    """The saved array is never regenerated. A changed recipe needs a new name."""
    saved = np.load(Path(__file__).parent / "saved" / "pattern.npy")
    assert PATTERN.measure(sampler(), RATE).features == pytest.approx(saved, abs=2e-3)


def test_a_faint_note_is_mostly_found_where_the_published_boxes_mostly_miss_it():
    found = published = 0
    for seed in range(20):
        noise = recording([], seed=seed)
        samples = noise + 0.011 * (recording([(0.8, 0.95, 6000)], seed=seed) - noise)
        found += len(boxed(samples, 0.87, 6000)) > 0
        published += len(ShapeExtractor().measure(samples, RATE).boxes) > 0
    assert found >= 15 and published <= 5


def test_two_birds_that_a_third_joins_into_one_blob_are_boxed_apart():
    samples = recording([(0.5, 0.9, 3000), (0.6, 1.0, 8000)])
    samples[15_000:16_500] += hiss(1, (2500, 8500), 0.12)[:1500]
    (low,), (high,) = boxed(samples, 0.55, 3000), boxed(samples, 0.95, 8000)
    assert low[3] < 7000 and high[2] > 4000 and len(ShapeExtractor().measure(samples, RATE).boxes) == 1


def test_a_broadband_rasp_is_boxed():
    samples = recording([])
    samples[RATE : RATE + RATE // 5] += hiss(0.2, (2000, 8000), 0.05)
    assert all(len(boxed(samples, 1.1, hz)) for hz in (2500, 5000, 7500))


def test_an_insect_that_never_stops_is_boxed_and_does_not_hide_a_bird():
    samples = recording([(2, 2.3, 3000)], 5) + hiss(5, (7000, 9000), 0.05, pulse_hz=30)
    boxes, _, traits = PATTERN.measure(samples, RATE)
    steady = traits[:, TRAITS.index("steady")] > 0
    assert (boxes[steady, 1] - boxes[steady, 0]).sum() == pytest.approx(5, abs=0.05)
    assert boxes[steady, 2:] == pytest.approx(np.array([[7000, 9000]] * 2), abs=700)
    assert re.fullmatch(
        r"steady \w+, .* kHz, pulsing about 30 times a second", describe_sounds(boxes[steady], traits[steady])
    )
    assert len(boxed(samples, 2.15, 3000)) == 1


@pytest.mark.parametrize("join_s", [3.0, 4.27, 6.5])
def test_a_step_in_the_background_is_no_sound_and_hides_none(join_s):
    samples = recording([(1, 1.3, 3000), (8, 8.3, 5000)], 10)
    samples[round(join_s * RATE) :] += (
        0.02 * np.random.default_rng(1).standard_normal(10 * RATE)[round(join_s * RATE) :]
    )
    boxes = PATTERN.measure(samples, RATE).boxes
    assert boxes[boxes[:, 1] - boxes[:, 0] > 0.15, :2] == pytest.approx(
        np.array([[1, 1.3], [8, 8.3]]), abs=0.04
    )


def test_a_loud_mp3_gives_the_same_sounds_as_a_quiet_wav(tmp_path):
    notes = [(0.5 + n, 0.7 + n, 6000, 4000) for n in range(3)]
    quiet, noise = recording(notes, 4, 44_100), recording([], 4, 44_100)
    soundfile.write(tmp_path / "loud.mp3", 8 * (quiet - noise) + 0.03 * noise, 44_100)
    loud, _ = PATTERN.extract(tmp_path / "loud.mp3", Log())
    reference = PATTERN.measure(quiet, 44_100)
    for start_s, end_s, *_ in notes:
        here, there = (
            np.flatnonzero(
                (b[:, 0] < start_s + 0.1) & (b[:, 1] > end_s - 0.1) & (b[:, 2] < 5000) & (b[:, 3] > 5000)
            )[0]
            for b in (loud.boxes, reference.boxes)
        )
        assert likeness(loud.features[here], reference.features[there]) > 0.9
    assert len(loud.boxes) <= 2 * len(reference.boxes)


def repeated(count, period_s, length_s, *hz):
    return recording([(0.4 + n * period_s, 0.4 + n * period_s + length_s, *hz) for n in range(count)], 3)


@pytest.mark.parametrize("extractor", [PATTERN, ShapeExtractor()], ids=["pattern", "shape"])
@pytest.mark.parametrize(
    ("samples", "words", "numbers"),
    [
        (
            repeated(8, 0.25, 0.12, 6100, 4300),
            "falling whistle, # to # kHz, # ms, repeated about # times a second",
            (6.1, 4.3, 120, 4),
        ),
        (repeated(1, 0, 0.3, 2000, 3000), "rising whistle, # to # kHz, # ms", (2, 3, 300)),
        (repeated(3, 0.8, 0.3, 3000), "level whistle, # kHz, # ms, repeated about every # s", (3, 300, 0.8)),
        (
            recording([(0.5, 0.61, 3000, 4000), (0.6, 0.71, 4000, 3000)]),
            "arched whistle, # to # to # kHz, # ms",
            (3, 4, 3, 210),
        ),
    ],
    ids=["falling", "rising", "level", "arched"],
)
def test_a_description_says_what_was_planted(extractor, samples, words, numbers):
    boxes, _, traits = extractor.measure(samples, RATE)
    text = describe_sounds(boxes, traits)
    assert re.sub(r"[\d.]+", "#", text) == words
    assert [float(number) for number in re.findall(r"[\d.]+", text)] == pytest.approx(numbers, rel=0.15)


def test_a_trill_and_a_click_are_called_so():
    boxes, _, traits = PATTERN.measure(repeated(30, 0.04, 0.025, 7000), RATE)
    assert re.fullmatch(r"trill, .* pulsing about 25 times a second", describe_sounds(boxes, traits))
    click = recording([])
    click[RATE : RATE + 100] += hiss(1, (2000, 9000), 0.3)[500:600]
    boxes, _, traits = PATTERN.measure(click, RATE)
    assert describe_sounds(boxes, traits).startswith("click, ")
