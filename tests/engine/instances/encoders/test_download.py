"""Getting an encoder: from a server that the test runs, or from a file."""

import threading
import zipfile

import pytest

from earmark.engine.catalogue import choose_method
from earmark.engine.core.errors import Cancelled, InputError
from earmark.engine.instances.encoders.adding import add_encoder
from earmark.engine.instances.encoders.choice import EncoderChoice, MissingEncoder
from earmark.engine.instances.encoders.download import DownloadError, download_encoder
from earmark.engine.instances.encoders.published import BIRDNET, PUBLISHED
from support.commands import run
from support.encoders import BANDS, files_in, publishing, write_encoder
from support.tasks import Log


@pytest.fixture
def model(tmp_path):
    return write_encoder(tmp_path / "bands.onnx")


@pytest.fixture(params=[False, True], ids=["plain", "zipped"])
def server(request, model, monkeypatch):
    with publishing(model, monkeypatch, zipped=request.param) as server:
        yield server


def test_it_is_downloaded_once_and_only_when_asked(server, model, project, encoder_folder):
    assert "Not here: earmark encoders --download perch-2" in run("encoders").stdout
    run("learn", project.folder, "--encoder", "perch-2", status=1)
    assert not server.requests
    assert "Apache-2.0" in run("encoders", "--download", "perch-2").stderr
    run("encoders", "--download", "perch-2")
    (kept,) = encoder_folder.iterdir()
    assert server.requests == 1 and kept.read_bytes() == model.read_bytes()
    assert f"At {kept}" in run("encoders").stdout
    assert choose_method(settings={"encoder": "perch-2"}).encoder.load().peak == 0.25


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("gone", "its server answered 404"),
        ("cut short", "the connection broke off"),
        ("cut short unannounced", "incomplete"),
        ("corrupt", "not the published file"),
        ("endless", "not the published file"),
        ("a login page", "not the published file"),
    ],
)
def test_a_failed_download_leaves_nothing_and_says_what_to_do(server, encoder_folder, fault, cause):
    server.fault = fault
    message = run("encoders", "--download", "perch-2", status=1).stderr
    assert cause in message and PUBLISHED["perch-2"].url in message and "--add FILE" in message
    assert files_in(encoder_folder) == []


def test_with_no_connection_it_says_so(server, encoder_folder):
    server.shutdown()
    server.server_close()
    with pytest.raises(DownloadError, match=r"seems to be offline.* with a browser"):
        download_encoder(PUBLISHED["perch-2"], Log())
    assert files_in(encoder_folder) == []


def test_cancelling_does_not_wait_for_a_stalled_server(server, encoder_folder):
    server.fault, log = "stall", Log()
    threading.Thread(target=lambda: server.stalled.wait(60) and log.cancel()).start()
    with pytest.raises(Cancelled):
        download_encoder(PUBLISHED["perch-2"], log)
    assert any(thread.name == "earmark-download" for thread in threading.enumerate())
    assert files_in(encoder_folder) == []


def test_cancelling_while_it_is_saved_leaves_nothing(server, encoder_folder):
    with pytest.raises(Cancelled):
        download_encoder(PUBLISHED["perch-2"], Log(cancel_at="Saving the encoder"))
    assert files_in(encoder_folder) == []


def test_a_download_that_has_since_been_damaged_is_refused_and_can_be_fetched_again(server):
    kept = download_encoder(PUBLISHED["perch-2"], Log())
    content = bytearray(kept.read_bytes())
    content[len(content) // 2] ^= 1
    kept.write_bytes(content)
    choice = choose_method(settings={"encoder": "perch-2"}).encoder
    with pytest.raises(MissingEncoder, match="--download perch-2"):
        choice.load()
    download_encoder(PUBLISHED["perch-2"], Log())
    assert choice.load().width == BANDS


def test_a_folder_that_cannot_be_written_is_named_before_anything_is_fetched(server, encoder_folder):
    encoder_folder.touch()
    assert "cannot be written" in run("encoders", "--download", "perch-2", status=1).stderr
    assert not server.requests


def test_another_export_may_stand_for_a_name_if_it_has_the_same_shape(server, tmp_path):
    wanted = EncoderChoice("perch-2")
    with pytest.raises(InputError, match="takes 8,000 samples"):
        add_encoder(write_encoder(tmp_path / "short.onnx", ("batch", 8000)), Log(), wanted)
    with pytest.raises(InputError, match=r"is not Perch 2\.0, since it gives 3 numbers"):
        add_encoder(write_encoder(tmp_path / "narrow.onnx", outputs=[("z", "scores")]), Log(), wanted)
    kept = add_encoder(write_encoder(tmp_path / "other.onnx", outputs=[("z", "mean")]), Log(), wanted)
    choice = choose_method(settings={"encoder": "perch-2"}).encoder
    assert (choice.file(), choice.output, choice.peak) == (kept, "z", 0.25)


def test_the_zip_file_that_birdnet_is_published_in_can_be_added(birdnet, tmp_path):
    with zipfile.ZipFile(tmp_path / "BirdNET.zip", "w") as archive:
        archive.writestr("labels/en_uk.txt", "Wren")
        archive.write(birdnet, "audio-model.tflite")
    run("encoders", "--add", tmp_path / "BirdNET.zip")
    assert BIRDNET.id.is_of(choose_method("encoder").encoder.file())


def test_a_file_that_is_no_encoder_is_not_added(model, tmp_path, encoder_folder):
    with zipfile.ZipFile(tmp_path / "photos.zip", "w") as archive:
        archive.writestr("wren.jpg", "")
    (tmp_path / "half.zip").write_bytes((tmp_path / "photos.zip").read_bytes()[:40])
    (tmp_path / "half.onnx").write_bytes(model.read_bytes()[:5000])
    for name in ("photos.zip", "half.zip", "half.onnx", "absent.onnx"):
        assert f"{name}: is " in run("encoders", "--add", tmp_path / name, status=1).stderr
    assert files_in(encoder_folder) == []
    run("encoders", "--download", "sparrow-9", status=2)
