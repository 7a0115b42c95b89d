import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from earmark.engine.catalogue import entries_for
from earmark.engine.core.errors import InputError
from earmark.engine.core.medium import Medium
from earmark.engine.instances.clips import clip_around, cut_clips
from earmark.engine.instances.shape_extractor import ShapeExtractor
from support.sounds import recording, write
from support.tasks import Log

SHAPE = ShapeExtractor()
NAMES = [name for name, _ in SHAPE.feature_names]


@pytest.mark.parametrize("rate", [16_000, 22_050, 44_100, 48_000, 250_000])
def test_boxes_and_features_do_not_depend_on_the_sample_rate(rate):
    notes = [(0.3, 0.6, 3000), (1.0, 1.4, 4000, 6000)]
    boxes, features, _ = SHAPE.measure(recording(notes, rate=rate), rate)
    assert boxes[:, :2] == pytest.approx(np.array([[0.3, 0.6], [1.0, 1.4]]), abs=0.025)
    assert boxes[:, 2:] == pytest.approx(np.array([[3000, 3000], [4000, 6000]]), abs=450)
    reference = SHAPE.measure(recording(notes), 22_050)[1]
    peak = NAMES.index("frequency_peak")
    features[1, peak] = reference[1, peak]  # A sweep has none.
    assert features == pytest.approx(reference, rel=0.05, abs=0.06)


def test_features_measure_what_they_are_named_for():
    notes = [(0.1, 0.4, 3000), (0.7, 0.9, 2000, 6000), (1.3, 1.5, 6000, 2000)]
    steady, rising, falling = (
        dict(zip(NAMES, row, strict=True)) for row in SHAPE.measure(recording(notes), 22_050)[1]
    )
    assert 700 * (10 ** (steady["frequency_50"] / 2595) - 1) == pytest.approx(3000, abs=20)
    assert 700 * (10 ** (rising["frequency_25"] / 2595) - 1) == pytest.approx(3000, abs=150)
    assert 10 ** steady["duration"] == pytest.approx(0.3, abs=0.04)
    assert steady["gradient_90"] > 0.7 and steady["rectangularity"] > 0.85 > 0.5 > rising["rectangularity"]
    assert rising["gradient_135"] > 0.5 and falling["gradient_45"] > 0.5


def test_whitening_finds_a_note_beside_a_louder_steady_hum():
    samples = recording([(0.8, 1.1, 5000)]) + 0.5 * np.sin(2 * np.pi * 1000 * np.arange(44_100) / 22_050)
    boxes, _, _ = SHAPE.measure(samples.astype(np.float32), 22_050)
    (box,) = boxes[boxes[:, 1] - boxes[:, 0] > 0.1]
    assert box[2] < 5000 < box[3]


@pytest.mark.parametrize("entry", entries_for("features", Medium.AUDIO).values())
@pytest.mark.parametrize(
    "samples", [np.zeros(22_050), np.zeros(1), np.full(5000, 0.5), recording([], 10), recording([], 0.01)]
)
def test_silence_and_plain_noise_give_an_empty_bag(entry, samples):
    boxes, features, _ = entry.factory().measure(samples.astype(np.float32), 22_050)
    assert (boxes.shape, features.shape, features.dtype) == (
        (0, 4),
        (0, entry.factory().width),
        np.float32,
    )


def test_a_stretch_of_digital_silence_does_not_turn_noise_into_a_sound():
    samples = np.concatenate([np.zeros(66_150, np.float32), recording([(1, 1.3, 3000)])])
    assert SHAPE.measure(samples, 22_050)[0][:, 0] == pytest.approx([4.0], abs=0.03)


@pytest.mark.parametrize(("seconds", "edges"), [(4, [0, 4]), (24.9, [0, 10, 24.9]), (25, [0, 10, 20, 25])])
def test_long_recordings_are_cut_into_clips_and_timed_from_the_start_of_the_file(tmp_path, seconds, edges):
    path = write(tmp_path / "a.wav", [(seconds - 1, seconds - 0.7, 3000)], seconds)
    bags, _ = SHAPE.extract(path, Log(), jobs=2)
    assert bags.edges_s == pytest.approx(edges)
    assert clip_around(seconds - 1, seconds, 10) == pytest.approx(edges[-2:])
    assert [len(bag) for bag in bags.as_list()] == [0] * (len(edges) - 2) + [1]
    assert bags.box(0).start_s == pytest.approx(seconds - 1, abs=0.025)


@given(st.lists(st.integers(1, 50), min_size=1, max_size=12), st.integers(1, 30))
def test_clips_hold_every_sample_once(sizes, clip):
    samples = np.arange(sum(sizes))
    clips = list(cut_clips(np.split(samples, np.cumsum(sizes)[:-1]), clip))
    assert np.array_equal(np.concatenate([part for _, part in clips]), samples)
    assert all(start == part[0] == number * clip for number, (start, part) in enumerate(clips))
    assert min(len(samples), clip / 2) <= len(clips[-1][1]) < 1.5 * clip


def test_a_rate_too_low_for_the_band_is_an_error_not_an_empty_bag(tmp_path):
    with pytest.raises(InputError, match=r"a\.wav.*8000 Hz is too low"):
        ShapeExtractor(low_hz=6000).extract(write(tmp_path / "a.wav", rate=8000), Log())
