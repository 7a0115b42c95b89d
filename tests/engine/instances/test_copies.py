"""Degrading a clip, and following its sounds into the copy."""

import numpy as np
import pytest

from earmark.engine.catalogue import choose_method
from earmark.engine.core.bags import Bag, Copy
from earmark.engine.instances.copies.copying import STRANGER, copy_numbers, make_copy
from earmark.engine.instances.copies.degrading import estranged, from_afar
from earmark.engine.instances.descriptors.pattern import pitch_hz
from earmark.engine.instances.extractor import HeardClip
from earmark.engine.instances.pattern_extractor import PatternExtractor
from support.sounds import pitch, recording

RATE = 22_050
NOTES = [(0.5, 0.7, 1500), (0.5, 0.7, 3000), (4.0, 4.2, 3000), (7.5, 7.7, 2000)]


def heard(extractor, samples, rate=RATE, start_s=0.0):
    return HeardClip(samples, rate, start_s, extractor.sounds(samples, rate, start_s))


def power(samples, start_s, end_s):
    return np.square(samples[round(start_s * RATE) : round(end_s * RATE)]).mean()


def test_a_copy_echoes_is_noisier_and_plays_at_the_speed_that_it_states():
    samples = recording([(1.0, 1.3, 3000)], 3)
    speeds, echoes, noises = [], [], []
    for seed in range(20):
        copy, speed = from_afar(samples, RATE, np.random.default_rng(seed))
        assert len(copy) == pytest.approx(len(samples) / speed, abs=1)
        assert pitch(copy, RATE) == pytest.approx(3000 * speed, abs=10)
        speeds.append(speed)
        echoes.append(power(copy, 1.3 / speed, 1.35 / speed) / power(copy, 0, 0.8))
        noises.append(power(copy, 0, 0.8) / power(copy, 1 / speed, 1.3 / speed))
    assert 0.86 < min(speeds) < 0.95 and 1.05 < max(speeds) < 1.16
    assert np.median(echoes) > 1.3
    assert np.median(noises) > 10 * power(samples, 0, 0.8) / power(samples, 1, 1.3)


def test_a_stranger_is_far_higher_or_lower_and_sometimes_backwards():
    samples = recording([(0.1, 0.4, 3000)], 3)
    strangers = [estranged(samples, np.random.default_rng(seed)) for seed in range(20)]
    steps = np.log([pitch(np.pad(each, RATE), RATE) / 3000 for each in strangers])
    assert (abs(steps) > 0.22).all() and (abs(steps) < 0.63).all() and steps.min() < 0 < steps.max()
    assert {np.abs(each).argmax() < len(each) / 2 for each in strangers} == {True, False}


@pytest.mark.parametrize("features", ["pattern", "shape"])
def test_every_note_is_followed_into_its_copies(features):
    extractor = choose_method(features).extractor()
    clip = heard(extractor, recording(NOTES, 8), start_s=30.0)
    assert len(clip.sounds.boxes) == len(NOTES)
    copies = [make_copy(extractor, clip, number) for number in range(1, 9)]
    found = np.array([np.isin(range(len(NOTES)), copy.origins) for copy in copies])
    assert found.mean(axis=0).min() >= 0.75
    if features == "pattern":
        window_s = extractor.segmenter.window_s
        own_hz = pitch_hz(clip.sounds.features[:, -1], window_s)
        shifts = [
            np.log(pitch_hz(copy.features[:, -1], window_s) / own_hz[copy.origins])[copy.origins >= 0]
            for copy in copies
        ]
        assert 0.05 < np.abs(np.concatenate(shifts)).max() < 0.25  # The features stay as they were measured.


def test_only_the_samples_and_the_number_decide_a_copy():
    extractor, samples = PatternExtractor(), recording(NOTES[:2])
    first = make_copy(extractor, heard(extractor, samples), 1)
    again = make_copy(extractor, heard(extractor, samples.copy(), start_s=50.0), 1)
    assert np.array_equal(first.features, again.features) and np.array_equal(first.origins, again.origins)
    assert not np.array_equal(first.features, make_copy(extractor, heard(extractor, samples), 2).features)


def test_a_stranger_has_no_origins_and_the_built_in_features_have_none():
    extractor = PatternExtractor()
    stranger = make_copy(extractor, heard(extractor, recording(NOTES[:2])), STRANGER)
    assert stranger.stranger and set(stranger.origins) == {-1}
    assert copy_numbers(extractor, 2) == [1, 2]
    assert copy_numbers(choose_method("encoder").extractor(), 2) == [1, 2, STRANGER]


def test_ultrasound_is_not_dulled_away():
    extractor = PatternExtractor(low_hz=15_000, high_hz=120_000, window_s=0.002)
    clip = heard(extractor, recording([(0.1, 0.15, 30_000), (0.3, 0.35, 60_000)], 0.5, 256_000), 256_000)
    high = clip.sounds.boxes[:, 2] > 50_000
    copies = [make_copy(extractor, clip, number) for number in range(1, 9)]
    assert sum(high[copy.origins[copy.origins >= 0]].any() for copy in copies) >= 6


def column(*values):
    return np.array(values, np.float32)[:, None]


def told(bag):
    return [(copy.features.ravel().tolist(), copy.origins.tolist(), copy.stranger) for copy in bag.copies]


def test_copies_follow_their_sounds_when_a_bag_is_thinned():
    copy = Copy(column(20, 90, 10, 21, 0), np.array([2, -1, 1, 2, 0]))
    bag = Bag(column(0, 1, 2), copies=(copy, Copy(column(91, 92), np.array([-1, -1]), stranger=True)))
    stranger = ([91, 92], [-1, -1], True)
    thinned = bag.without(np.array([False, True, False]))
    assert told(thinned) == [([20, 90, 21, 0], [1, -1, 1, 0], False), stranger]
    assert told(bag.without(np.ones(3, bool))) == [([90], [-1], False), stranger]
    assert told(bag.only(2)) == [([20, 21], [0, 0], False)]
