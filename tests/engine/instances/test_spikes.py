import numpy as np
import pytest
import soundfile

from earmark.engine.catalogue import choose_method
from earmark.engine.instances.spikes import mend_samples
from support.sounds import recording
from support.tasks import Log

RATE = 22_050
NOTES = [(0.5, 0.8, 3000), (1.5, 1.8, 7000), (2.4, 2.7, 4000, 6000)]


def extracted(features, samples, path):
    soundfile.write(path, samples, RATE, "FLOAT")
    return choose_method(features).extractor().extract(path, Log())[0]


@pytest.mark.parametrize("features", ["pattern", "shape"])
@pytest.mark.parametrize("size", [50, 1e5, -3e38])
@pytest.mark.parametrize(
    "places",
    [[0], [RATE], [36_001], [3 * RATE - 1], [RATE, RATE + 1, RATE + 2, RATE + 90, 2 * RATE]],
    ids=["first", "between calls", "in a call", "last", "several"],
)
def test_the_sounds_around_a_spike_are_those_of_the_clean_file(tmp_path, features, size, places):
    samples = recording(NOTES, 3)
    clean = extracted(features, samples, tmp_path / "clean.wav")
    samples[places] = size
    spiked = extracted(features, samples, tmp_path / "spiked.wav")
    assert len(clean.boxes) >= 3 and np.array_equal(spiked.boxes, clean.boxes)
    assert spiked.features == pytest.approx(clean.features, rel=0.01, abs=0.02)


@pytest.mark.parametrize("scale", [1, 200, 2**15, 2**31])
def test_ordinary_audio_is_left_alone_at_any_scale(scale):
    ticking, knocking = recording([], 3), recording([], 3) / 1000
    ticking[RATE] = 1
    knocking[RATE : RATE + 40] += np.cos(np.arange(40)) * np.geomspace(1, 0.01, 40)
    for samples in (recording(NOTES, 3), ticking, knocking):
        scaled = samples * np.float32(scale)
        assert mend_samples(scaled) is scaled


def test_a_spike_is_mended_in_audio_that_is_scaled_throughout_and_the_original_is_kept():
    samples = recording(NOTES, 3) * 2**15
    samples[RATE] = 1e9
    assert np.abs(mend_samples(samples)).max() < 2**15 and samples[RATE] == 1e9


def test_audio_too_large_to_square_gives_the_boxes_of_its_ordinary_self(tmp_path):
    ordinary, huge = (
        extracted("pattern", recording(NOTES, 3) * np.float32(scale), tmp_path / "a.wav")
        for scale in (1, 1e37)
    )
    assert np.array_equal(huge.boxes, ordinary.boxes)


@pytest.mark.parametrize("value", [np.inf, -np.inf, np.nan])
def test_what_is_not_a_number_is_mended_too(value):
    samples = recording(NOTES, 3)
    samples[RATE] = value
    assert np.abs(mend_samples(samples)).max() < 1
