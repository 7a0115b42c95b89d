"""Working out how to call a user's ONNX model."""

import sys

import numpy as np
import pytest

from earmark.engine.catalogue import choose_method
from earmark.engine.core.errors import EarmarkError, InputError, SettingError
from earmark.engine.instances.encoders.loading import load_encoder
from support.encoders import BANDS, FRAMES, RATE, band_of, write_encoder
from support.sounds import recording

TONES = np.stack([recording([(0.1, 0.9, hz)], 1, RATE) for hz in (1500, 4000, 7000)])


def recorded(path, **settings):
    return choose_method(settings={"encoder": path, **settings}).encoder


@pytest.mark.parametrize(
    "shape",
    [
        *(("batch", FRAMES), (1, FRAMES), (4, FRAMES), (FRAMES,), ("batch", "frames"), (None, None)),
        *(("batch", 1, FRAMES), ("batch", FRAMES, 1), (1, 1, "frames")),
    ],
)
def test_any_layout_of_mono_samples_is_taken(tmp_path, shape):
    encoder = load_encoder(write_encoder(tmp_path / "a.onnx", shape), window_s=1)
    assert (encoder.sample_rate, encoder.window_frames, encoder.width) == (RATE, FRAMES, BANDS)
    assert encoder.run(TONES).argmax(axis=1).tolist() == [band_of(hz) for hz in (1500, 4000, 7000)]


@pytest.mark.parametrize(
    ("outputs", "chosen"),
    [
        ({"logits": "scores", "embeddings": "mean"}, "embeddings"),
        ({"spatial_embedding": "spatial", "embedding": "mean", "label": "scores"}, "embedding"),
        ({"predictions": "scores", "z": "mean"}, "z"),
        ({"last_hidden_state": "spatial", "pooler_output": "mean"}, "pooler_output"),
    ],
)
def test_the_embedding_is_found_among_the_outputs(tmp_path, outputs, chosen):
    choice = recorded(write_encoder(tmp_path / "a.onnx", outputs=outputs.items()))
    assert (choice.output, choice.width) == (chosen, BANDS)


@pytest.mark.parametrize("kind", ["spatial", "by_time"])
def test_an_embedding_with_time_steps_is_pooled(tmp_path, kind):
    short = ("batch", 1000)  # So that there are fewer steps than bands, as in real encoders.
    pooled = load_encoder(write_encoder(tmp_path / "a.onnx", short, [("features", kind)]))
    mean = load_encoder(write_encoder(tmp_path / "b.onnx", short))
    assert np.allclose(pooled.run(TONES[:, 4000:5000]), mean.run(TONES[:, 4000:5000]), rtol=1e-4)


def test_unclear_outputs_are_asked_about(tmp_path):
    path = write_encoder(tmp_path / "a.onnx", outputs=[("one", "scores"), ("two", "mean")])
    with pytest.raises(InputError, match=r"a\.onnx: has several outputs; set encoder_output .* one, two"):
        recorded(path)
    with pytest.raises(InputError, match="no output called 'three'; it has: one, two"):
        recorded(path, encoder_output="three")
    assert recorded(path, encoder_output="two").width == BANDS
    with pytest.raises(InputError, match=r"only scores for classes \(logits\)"):
        recorded(write_encoder(tmp_path / "b.onnx", outputs=[("logits", "scores")]))


def test_what_a_model_does_not_state_is_asked_for(tmp_path):
    fixed = write_encoder(tmp_path / "fixed.onnx", stated_rate=None)
    free = write_encoder(tmp_path / "free.onnx", ("batch", "frames"), stated_rate=None)
    with pytest.raises(InputError, match=r"does not state its sample rate; .* --set encoder_rate=HZ$"):
        recorded(fixed)
    with pytest.raises(InputError, match=r"its sample rate or its window; .*encoder_window_s=SECONDS"):
        recorded(free)
    assert recorded(fixed, encoder_rate=32_000).window_s == 0.5
    assert recorded(fixed, encoder_window_s=2).rate == 8000
    assert recorded(free, encoder_rate=RATE, encoder_window_s=2.5).load().window_frames == 40_000


def test_settings_that_contradict_the_model_are_refused(tmp_path):
    path = write_encoder(tmp_path / "a.onnx")
    with pytest.raises(InputError, match="takes sound at 16000 Hz, but encoder_rate is 32000"):
        recorded(path, encoder_rate=32_000)
    with pytest.raises(InputError, match="takes 16,000 samples, which last 1 s"):
        recorded(path, encoder_window_s=5)
    with pytest.raises(SettingError, match=r"BirdNET 2\.4 takes 3 s at 48000 Hz"):
        recorded("birdnet-2.4", encoder_rate=32_000)


def test_an_export_of_perch_is_known_by_its_outputs(tmp_path):
    outputs = [("embedding", "mean"), ("spatial_embedding", "spatial")]
    choice = recorded(write_encoder(tmp_path / "a.onnx", ("batch", 160_000), outputs, stated_rate=None))
    assert (choice.rate, choice.window_s, choice.peak, choice.output) == (32_000, 5, 0.25, "embedding")


def test_a_file_that_is_no_encoder_is_named_with_the_cause(tmp_path):
    import onnx

    whole = write_encoder(tmp_path / "whole.onnx")
    (tmp_path / "half.onnx").write_bytes(whole.read_bytes()[:5000])
    (tmp_path / "text.onnx").write_text("version https://git-lfs.github.com/spec/v1\n")
    (tmp_path / "empty.onnx").touch()
    write_encoder(tmp_path / "picture.onnx", ("batch", 3, 224, 224))
    write_encoder(tmp_path / "stereo.onnx", ("batch", 2, FRAMES))
    write_encoder(tmp_path / "dead.onnx", gain=0)
    write_encoder(tmp_path / "short.onnx", ("batch", "frames"), stated_rate=1000)
    onnx.save(onnx.load(whole), tmp_path / "split.onnx", save_as_external_data=True)
    causes = {
        **dict.fromkeys(("half", "text", "empty"), "is damaged, or is not an ONNX model"),
        **dict.fromkeys(("picture", "stereo"), "takes audio .* only a window of mono samples"),
        "dead": "gives nothing but zeros",
        "short": "fails on a window of 10 samples",
        "split": "keeps its weights in another file",
        "absent": "is not a file; an encoder is birdnet-2.4, perch-2 or",
    }
    for name, cause in causes.items():
        with pytest.raises(InputError, match=rf"{name}\.onnx: {cause}"):
            recorded(tmp_path / f"{name}.onnx", encoder_window_s=0.01 if name == "short" else None)


def test_a_missing_runtime_names_its_extra(tmp_path, monkeypatch):
    path = write_encoder(tmp_path / "a.onnx")
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    with pytest.raises(EarmarkError, match=r"needs the onnx extra: pip install '\.\[onnx\]'"):
        recorded(path)
