"""Preparing a sound to be heard: slowing, band filtering, gain and the playhead."""

import numpy as np
import pytest

from earmark.engine.core.box import Box
from earmark.engine.media.listening import OUTPUT_RATE, ListeningOptions, prepare_playback
from earmark.engine.media.spectrograms.fragments import Fragment
from support.sounds import pitch, strength_at, write

BOX = Box(0.5, 1.0, 2800, 3200)


@pytest.fixture
def fragment(tmp_path):
    return Fragment(write(tmp_path / "a.wav", [(0.5, 1.0, 3000), (0.5, 1.0, 6000)]), BOX)


@pytest.mark.parametrize(
    ("rate", "hz", "slowdown"), [(22_050, 3000, 1), (44_100, 8000, 4), (384_000, 45_000, 10)]
)
def test_slowing_lowers_the_pitch_and_lengthens_the_sound(tmp_path, rate, hz, slowdown):
    fragment = Fragment(write(tmp_path / "a.wav", [(0.5, 1.0, hz)], rate=rate), BOX)
    samples = prepare_playback([fragment], ListeningOptions(slowdown)).samples
    assert pitch(samples, OUTPUT_RATE) == pytest.approx(hz / slowdown, rel=0.002)
    assert len(samples) / OUTPUT_RATE == pytest.approx(0.5 * slowdown, rel=0.002)


def test_ultrasound_does_not_alias_into_hearing(tmp_path):
    fragment = Fragment(write(tmp_path / "a.wav", [(0.5, 1.0, 45_000)], rate=384_000), BOX)
    heard, slowed = (prepare_playback([fragment], ListeningOptions(times)).samples for times in (1, 10))
    assert strength_at(heard, OUTPUT_RATE, 3000) / len(heard) < 0.01 * strength_at(
        slowed, OUTPUT_RATE, 4500
    ) / len(slowed)


def test_band_only_removes_what_lies_outside_the_box(fragment):
    whole, band = (
        prepare_playback([fragment], ListeningOptions(band_only=only)).samples for only in (False, True)
    )
    assert strength_at(whole, OUTPUT_RATE, 6000) > 0.5 * strength_at(whole, OUTPUT_RATE, 3000)
    assert strength_at(band, OUTPUT_RATE, 6000) < 0.001 * strength_at(band, OUTPUT_RATE, 3000)


def test_gain_is_in_decibels_and_never_exceeds_full_scale(fragment):
    plain, quiet, loud = (
        np.abs(prepare_playback([fragment], ListeningOptions(gain_db=db)).samples).max()
        for db in (0, -20, 40)
    )
    assert (quiet / plain, loud) == (pytest.approx(0.1), 1)


def test_the_playhead_follows_context_speed_and_order(fragment):
    sound = prepare_playback(
        [fragment, Fragment(fragment.path, Box(0.1, 0.3, 0, 100))], ListeningOptions(2, context_s=0.25)
    )
    assert sound.locate(OUTPUT_RATE) == (0, pytest.approx(0.75))
    assert sound.locate(sound.spans[1].first) == (1, 0)
    assert sound.locate(len(sound.samples)) == (1, pytest.approx(0.55, abs=0.001))
