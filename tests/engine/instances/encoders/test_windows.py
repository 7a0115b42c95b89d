"""Which window each sound gets, in clips and in a scan's stretches."""

from dataclasses import replace

import numpy as np
import pytest

from earmark.engine.catalogue import choose_method
from earmark.engine.instances.encoders.choice import EncoderChoice
from earmark.engine.instances.encoders.loading import load_encoder
from earmark.engine.instances.encoders.windows import embed_sounds, window_starts
from earmark.engine.instances.stretches import Stretches
from earmark.engine.workflows.learning.learn_rules import learn
from earmark.engine.workflows.season.scanning.run import scan
from support.encoders import BANDS, FRAMES, RATE, band_of, write_encoder
from support.scans import in_process, tables
from support.sounds import pitch, recording, run_of, write
from support.tasks import Log


@pytest.fixture
def path(tmp_path):
    """An encoder with BirdNET's window."""
    return write_encoder(tmp_path / "a.onnx", ("batch", 3 * FRAMES))


@pytest.fixture
def extractor(path):
    return choose_method(settings={"encoder": path}).extractor()


@pytest.fixture
def windows_run(monkeypatch):
    """Every window that an encoder is given."""
    seen, load = [], EncoderChoice.load

    def watched(choice):
        encoder = load(choice)
        return replace(encoder, run=lambda windows: seen.extend(windows) or encoder.run(windows))

    monkeypatch.setattr(EncoderChoice, "load", watched)
    return seen


@pytest.mark.parametrize(
    ("frames", "starts"), [(1000, [0, 233, 467, 700]), (600, [0, 300]), (603, [0, 303]), (301, [0]), (7, [0])]
)
def test_the_fewest_windows_are_spread_evenly(frames, starts):
    assert window_starts(range(50, 50 + frames), 300).tolist() == [50 + start for start in starts]


@pytest.mark.parametrize("rate", [16_000, 22_050, 96_000])
def test_a_note_has_its_windows_embedding_and_then_its_pattern(extractor, windows_run, rate):
    samples = recording([(0.5, 0.8, 1500), (1.5, 1.8, 1500), (8.5, 8.8, 7000)], 10, rate)
    boxes, features, traits = extractor.sounds(samples, rate, 30)
    own = choose_method().extractor().sounds(samples, rate, 30)
    assert np.array_equal(boxes, own.boxes) and np.array_equal(traits, own.traits)
    assert np.array_equal(features[:, BANDS:], own.features)
    assert extractor.layout.own_features == own.features.shape[1]
    first, second, last = features[:, :BANDS]
    assert np.array_equal(first, second) and np.linalg.norm(first) == pytest.approx(1)
    assert (first.argmax(), last.argmax()) == (band_of(1500), band_of(7000))
    assert [round(pitch(window, RATE), -1) for window in windows_run] == [1500, 7000]
    assert np.array_equal(extractor.measure(samples, rate).features, features)


def test_the_square_root_keeps_its_sign(tmp_path):
    encoder = load_encoder(write_encoder(tmp_path / "a.onnx", outputs=[("embedding", "negative")]))
    samples = recording([(0.2, 0.8, 4000)], 1, RATE)
    roots = np.sqrt(-encoder.run(samples[None]))
    embedded = embed_sounds(encoder, samples, RATE, np.array([0.5]), range(FRAMES))
    assert np.allclose(embedded, -roots / np.linalg.norm(roots), atol=1e-6)


def test_a_short_clip_is_centred_on_zero_scaled_and_filled_out(path, windows_run):
    extractor = choose_method(settings={"encoder": path, "encoder_peak": 0.25}).extractor()
    extractor.sounds(0.01 * recording([(0.2, 0.5, 4000)], 1, RATE) + 0.002, RATE, 0)
    (window,) = windows_run
    assert np.abs(window).max() == pytest.approx(0.25) and abs(window.mean()) < 1e-4
    assert not window[FRAMES:].any()


def test_a_stretch_runs_seven_windows_whatever_its_scenes_and_none_where_it_is_empty(extractor, windows_run):
    samples = recording([(at, at + 0.2, 4000) for at in np.arange(0.2, 41, 0.7)], 80, RATE)
    samples[27 * RATE : 33 * RATE] *= 10
    samples[42 * RATE :] = 0
    stretches = Stretches.of(extractor, 80, RATE)
    counts = []
    for index, piece in enumerate(stretches.cut(iter([samples]), range(stretches.count))):
        windows_run.clear()
        stretches.measure(extractor, index, piece)
        counts.append(len(windows_run))
    assert counts == [7, 7, 1, 0]


def test_a_scan_in_two_blocks_runs_again_only_what_both_of_them_judge(
    project, path, windows_run, tmp_path, monkeypatch
):
    monkeypatch.setattr("earmark.engine.workflows.season.scanning.run.ProcessPool", in_process)
    model = learn(project, choose_method(settings={"encoder": path}), Log()).model
    busy = write(tmp_path / "busy.wav", run_of(170, 0.2, 0.7, 0.2, 4000), 120, RATE)
    counts = []
    for out, block_s in (("whole", 120), ("halves", 60)):
        windows_run.clear()
        scan(model, busy, tmp_path / out, Log(), block_frames=block_s * RATE)
        counts.append((len(windows_run), len({window.tobytes() for window in windows_run})))
    assert counts == [(42, 42), (43, 42)]
    assert tables(tmp_path / "whole") == tables(tmp_path / "halves")


def test_a_file_of_one_clip_is_scanned_just_as_it_is_learnt(extractor):
    samples = recording([(at, at + 0.2, 1000 + 400 * at) for at in np.arange(0.1, 13, 0.9)], 14, 22_050)
    scanned = Stretches.of(extractor, 14, 22_050).measure(extractor, 0, samples)
    assert len(scanned.boxes) > 10
    assert np.array_equal(scanned.features, extractor.sounds(samples, 22_050, 0).features)
