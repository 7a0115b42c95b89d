"""A model records its encoder by content: it finds the same file anywhere, and refuses any other."""

import json
import pickle
import shutil

import numpy as np
import pytest

from earmark.engine.catalogue import choose_method
from earmark.engine.core.errors import InputError
from earmark.engine.formats.models.model_file import load_model, pack_model
from earmark.engine.instances.birdnet_model import WINDOW_FRAMES, BirdNet
from earmark.engine.instances.encoders.adding import add_encoder
from earmark.engine.instances.encoders.choice import MissingEncoder
from earmark.engine.instances.encoders.published import BIRDNET
from earmark.engine.instances.encoders.quick_birdnet import QuickBirdNet
from earmark.engine.sources.instance_cache import InstanceCache
from earmark.engine.workflows.learning.learn_rules import learn
from earmark.engine.workflows.season.scanning.run import scan
from support.commands import run
from support.encoders import write_encoder
from support.scans import calls, in_process, tables
from support.sounds import PITCHES, recording, write
from support.tasks import Log, read_csv

LOW_AND_HIGH = {("Low", 0.2), ("High", 1.4)}


@pytest.fixture
def path(tmp_path):
    return write_encoder(tmp_path / "models" / "bands.onnx", ("batch", 32_000))


@pytest.fixture
def new(tmp_path):
    """A folder with one recording, which holds `LOW_AND_HIGH`."""
    notes = [(0.2, 0.5, PITCHES["Low"]), (1.4, 1.7, PITCHES["High"])]
    return write(tmp_path / "new" / "a.wav", notes, seed=99).parent


def found(out):
    return {(row["label"], round(float(row["start"]), 1)) for row in read_csv(out / "detections.csv")}


def test_an_onnx_model_is_learnt_with_lost_refused_and_found_again(project, path, new, tmp_path):
    run("learn", project.folder, "--encoder", path)
    run("scan", project.folder, new, "--out", tmp_path / "first", "--jobs", 1)
    assert found(tmp_path / "first") == LOW_AND_HIGH
    rules = run("rules", project.folder).stdout

    elsewhere = path.rename(tmp_path / "elsewhere.bin")
    assert run("rules", project.folder).stdout == rules
    message = run("scan", project.folder, new, "--out", tmp_path / "second", status=1).stderr
    assert f"is not at {path}" in message and "earmark encoders --add FILE" in message
    write_encoder(path, ("batch", 32_000), gain=2)
    message = run("scan", project.folder, new, "--out", tmp_path / "second", status=1).stderr
    assert f"{path} is not the encoder that was recorded" in message
    assert not (tmp_path / "second" / "detections.csv").exists()

    run("encoders", "--add", elsewhere)
    run("scan", project.folder, new, "--out", tmp_path / "second", "--jobs", 1)
    assert tables(tmp_path / "second") == tables(tmp_path / "first")


def test_evaluate_takes_an_encoder_and_leaves_the_rules_alone(project, path):
    rules = run("rules", project.folder).stdout
    result = json.loads(run("evaluate", project.folder, "--encoder", path, "--folds", 3, "--json").stdout)
    assert f"--encoder {path}" in result["options"] and result["methods"]["rules"]["macro_f1"] > 0.9
    assert run("rules", project.folder).stdout == rules


def test_a_renamed_file_is_found_beside_its_old_name(path):
    method = choose_method(settings={"encoder": path})
    renamed = path.rename(path.with_name("bands (1).onnx"))
    write_encoder(path, ("batch", 32_000), gain=2)
    assert method.encoder.file() == renamed


def test_instances_are_cached_by_content_and_not_by_path(path, tmp_path):
    def folder(method):
        return InstanceCache(tmp_path, method)._folder

    first = choose_method(settings={"encoder": path})
    moved = choose_method(settings={"encoder": shutil.copy(path, tmp_path / "copy.onnx")})
    assert folder(moved) == folder(first) and moved.finds_like(first) and moved.measures_like(first)
    for other in (
        first.changed({"encoder_peak": 0.25}),
        first.changed({"encoder": write_encoder(path, ("batch", 32_000), gain=2)}),
    ):
        assert folder(other) != folder(first) and not other.measures_like(first)


def test_a_scan_is_the_same_in_any_blocks_and_under_any_path(project, path, tmp_path, monkeypatch):
    monkeypatch.setattr("earmark.engine.workflows.season.scanning.run.ProcessPool", in_process)
    model = learn(project, choose_method(settings={"encoder": path}), Log()).model
    season = calls(tmp_path / "season" / "a.wav", [3, 19.85, 40.1, 59, 80.2], 95).parent
    scan(model, season, tmp_path / "whole", Log())
    scan(model, season, tmp_path / "cut", Log(), block_frames=1)
    assert tables(tmp_path / "whole") == tables(tmp_path / "cut")
    assert len(found(tmp_path / "whole")) == 5
    path.rename(path.with_name("renamed.onnx"))
    assert scan(model, season, tmp_path / "whole", Log()).reused


def test_the_options_that_describe_a_method_name_its_encoder(path):
    assert choose_method("encoder").describe().startswith("--encoder birdnet-2.4 --concepts calltypes")
    assert "--set" not in choose_method(settings={"encoder": "Perch-2"}).describe()
    own = choose_method(settings={"encoder": path}).describe()
    assert f"--encoder {path}" in own and "encoder_rate=16000" in own and "encoder_id" not in own


def test_a_missing_encoder_says_how_to_get_it_and_marks_no_recording_as_bad(project, encoder_folder):
    before = project.recordings()
    message = run("learn", project.folder, "--encoder", "birdnet-2.4", status=1).stderr
    assert "earmark encoders --download birdnet-2.4" in message and "77 MB" in message
    assert "non-commercial" in message and project.recordings() == before and not encoder_folder.exists()
    run("learn", project.folder, "--encoder", "perch-2", "--features", "shape", status=2)


def test_a_missing_encoder_can_be_reported_by_a_worker():
    with pytest.raises(MissingEncoder) as raised:
        choose_method("encoder").encoder.load()
    copy = pickle.loads(pickle.dumps(raised.value))
    assert (str(copy), copy.choice) == (str(raised.value), raised.value.choice)


def test_a_birdnet_model_travels_to_wherever_the_same_file_is(birdnet, project, new, tmp_path, monkeypatch):
    monkeypatch.setenv("EARMARK_BIRDNET", str(birdnet))
    log = Log()
    pack_model(learn(project, choose_method("encoder"), log).model, tmp_path / "model")
    assert "non-commercial" in log.text

    altered = bytearray(birdnet.read_bytes())
    altered[len(altered) // 2] ^= 1
    (tmp_path / "other.tflite").write_bytes(altered)
    monkeypatch.setenv("EARMARK_BIRDNET", str(tmp_path / "other.tflite"))
    model = load_model(tmp_path / "model")
    assert model.method.encoder.id == BIRDNET.id != choose_method("encoder").encoder.id
    with pytest.raises(MissingEncoder, match=r"other\.tflite is not the encoder that was recorded"):
        scan(model, new, tmp_path / "out", Log())
    with pytest.raises(InputError, match="is not the encoder that was recorded"):
        add_encoder(tmp_path / "other.tflite", Log(), model.method.encoder)

    add_encoder(birdnet, Log(), model.method.encoder)
    scan(model, new, tmp_path / "out", Log(), 1)
    assert found(tmp_path / "out") == LOW_AND_HIGH


def test_birdnet_gives_the_same_embeddings_from_spectra_that_are_made_outside_it(birdnet):
    song = recording([(0.5, 0.9, 2000, 7000), (1.5, 2.5, 600)], 3, 48_000)
    narrow = 0.1 * np.sin(np.arange(WINDOW_FRAMES, dtype=np.float32) / 4)
    windows = np.stack([song, narrow, np.zeros_like(song)])
    assert np.allclose(QuickBirdNet(birdnet).embed(windows), BirdNet(birdnet).embed(windows), atol=1e-3)
