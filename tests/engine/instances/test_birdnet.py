import shutil
import sys
from pathlib import Path

import numpy as np
import pytest

from earmark.engine.catalogue import choose_method
from earmark.engine.core.errors import EarmarkError, InputError
from earmark.engine.formats.models.model_file import load_model, pack_model
from earmark.engine.instances.birdnet_model import WINDOW_FRAMES, BirdNet, load_birdnet
from earmark.engine.instances.descriptors.birdnet import MODEL_VARIABLE
from earmark.engine.workflows.learning.learn_rules import learn
from earmark.engine.workflows.season.scanning.run import scan
from support.sounds import PITCHES, recording, write
from support.tasks import Log, read_csv


@pytest.fixture(autouse=True)
def no_variable(monkeypatch):
    monkeypatch.delenv(MODEL_VARIABLE, raising=False)


def test_the_embedding_is_the_layer_before_the_species(birdnet):
    from ai_edge_litert.interpreter import Interpreter

    window = recording([(1, 1.3, 3000, 5000)], 3, 48_000)[:WINDOW_FRAMES]
    with pytest.warns(UserWarning, match="debugging"):
        whole = Interpreter(str(birdnet), experimental_preserve_all_tensors=True)
    whole.allocate_tensors()
    whole.set_tensor(whole.get_input_details()[0]["index"], window[None])
    whole.invoke()
    expected = whole.get_tensor(whole.get_output_details()[0]["index"] - 1)
    assert np.allclose(BirdNet(birdnet).embed(window[None]), expected, atol=1e-3) and expected.any()


def test_the_features_are_those_that_released_models_were_learnt_on(birdnet):
    """The sums, over each quarter of the embedding, are from release 0.1.0. They are never regenerated."""
    samples = recording([(0.5, 0.8, 2000, 4000), (4.2, 4.4, 6000)], 5)
    method = choose_method("birdnet", settings={"birdnet_model": birdnet})
    features = method.extractor().sounds(samples, 22_050, 0).features
    released = np.array([[4.619, 5.094, 4.764, 5.004], [5.021, 5.412, 4.778, 4.975]])
    assert features[:, :1024].reshape(2, 4, -1).sum(axis=2) == pytest.approx(released, abs=0.01)
    assert np.array_equal(features[:, 1024:], choose_method().extractor().sounds(samples, 22_050, 0).features)


def test_rules_over_embeddings_point_at_boxes_and_travel(birdnet, project, tmp_path, monkeypatch):
    copy = Path(shutil.copy(birdnet, tmp_path / "birdnet.tflite"))
    log = Log()
    model = learn(project, choose_method("birdnet", settings={"birdnet_model": copy}), log).model
    assert "non-commercial" in log.text
    pack_model(model, tmp_path / "model")
    assert (tmp_path / "model").stat().st_size < birdnet.stat().st_size / 10
    copy.unlink()
    load_birdnet.cache_clear()
    write(tmp_path / "new" / "a.wav", [(0.2, 0.5, PITCHES["Low"]), (1.4, 1.7, PITCHES["High"])], seed=99)
    with pytest.raises(InputError, match=r"birdnet\.tflite"):
        scan(load_model(tmp_path / "model"), tmp_path / "new", tmp_path / "out", Log())
    monkeypatch.setenv(MODEL_VARIABLE, str(birdnet))
    scan(load_model(tmp_path / "model"), tmp_path / "new", tmp_path / "out", Log())
    found = {
        (row["label"], round(float(row["start"]), 1)) for row in read_csv(tmp_path / "out" / "detections.csv")
    }
    assert found == {("Low", 0.2), ("High", 1.4)}


def test_another_kind_of_file_is_named(birdnet, project, tmp_path):
    (tmp_path / "half.tflite").write_bytes(birdnet.read_bytes()[:5000])
    for path in (tmp_path / "half.tflite", *birdnet.parent.glob("*MData*.tflite")):
        with pytest.raises(InputError, match=rf"{path.name}: is damaged, or is not BirdNET"):
            learn(project, choose_method("birdnet", settings={"birdnet_model": path}), Log())


def test_a_missing_file_or_extra_is_said_once_and_marks_no_recording_as_bad(project, tmp_path, monkeypatch):
    before = project.recordings()
    with pytest.raises(EarmarkError, match="--set birdnet_model=PATH"):
        learn(project, choose_method("birdnet"), Log())
    monkeypatch.setitem(sys.modules, "ai_edge_litert.interpreter", None)
    with pytest.raises(EarmarkError, match="birdnet extra"):
        learn(project, choose_method("birdnet", settings={"birdnet_model": tmp_path / "x.tflite"}), Log())
    assert project.recordings() == before
