"""Where a recording's band really ends."""

import math

import numpy as np
import pytest
import soundfile

from earmark.engine.instances.pattern_extractor import PatternExtractor
from support.sounds import recording
from support.tasks import Log

RATE = 44_100
CALLS = [(0.5, 0.8, 2500), (2.4, 2.7, 3000)]


def top_hz(path, samples, **options):
    soundfile.write(path, samples, RATE, **options)
    bags, info = PatternExtractor(clip_s=2).extract(path, Log())
    return bags.bag(0, info.top_hz).top_hz


def shaped(gain_at, notes=CALLS):
    samples = recording(notes, 4, RATE)
    return np.fft.irfft(np.fft.rfft(samples) * gain_at(np.fft.rfftfreq(len(samples), 1 / RATE)))


@pytest.mark.parametrize("cliff_hz", [4000, 11_000, 16_000])
def test_a_filtered_recording_ends_at_its_cliff(tmp_path, cliff_hz):
    samples = shaped(lambda hz: hz < cliff_hz)
    assert top_hz(tmp_path / "a.wav", samples) == pytest.approx(cliff_hz, abs=300)
    assert top_hz(tmp_path / "a.wav", np.append(samples, np.zeros(2 * RATE))) < cliff_hz + 300


def test_a_thin_mp3_ends_below_half_its_rate(tmp_path):
    options = {"bitrate_mode": "CONSTANT", "compression_level": 0.99}
    assert 5000 < top_hz(tmp_path / "a.mp3", recording(CALLS, 4, RATE), **options) < 12_000


WHOLE = {
    "quiet": lambda: recording(CALLS, 4, RATE) / 300,
    "silent": lambda: np.zeros(4 * RATE),
    "dull": lambda: shaped(lambda hz: 1 / (1 + (hz / 3000) ** 4)),
    "rumble": lambda: shaped(lambda hz: np.where(hz < 1500, 10, 0.1)),
    "cicada": lambda: shaped(lambda hz: np.where(abs(hz - 6000) < 2500, 10, 0.1)),
    "one whole clip": lambda: np.append(shaped(lambda hz: hz < 8000), recording([], 2, RATE)),
    "a call above the cliff": lambda: (
        shaped(lambda hz: hz < 8000) + recording([(1, 1.2, 11_000)], 4, RATE) - recording([], 4, RATE)
    ),
}


@pytest.mark.parametrize("kind", WHOLE)
def test_other_recordings_keep_their_whole_band(tmp_path, kind):
    assert math.isclose(top_hz(tmp_path / "a.wav", WHOLE[kind]()), RATE / 2)
