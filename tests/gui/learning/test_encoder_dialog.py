"""Choosing an encoder in the window, and getting it by download or from a file."""

from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QDialogButtonBox

from earmark.engine.catalogue import choose_method
from earmark.engine.instances.encoders.download import download_encoder
from earmark.engine.instances.encoders.published import PUBLISHED
from earmark.engine.workflows.learning.learn_rules import learn
from earmark.gui.learning.encoder_dialog import EncoderDialog
from earmark.gui.learning.settings_dialog import LearningSettingsDialog
from support.encoders import RATE, files_in, publishing, write_encoder
from support.tasks import Log, read_csv
from support.user import CONTROL


@pytest.fixture
def path(tmp_path):
    return write_encoder(tmp_path / "models" / "bands.onnx")


@pytest.fixture
def server(path, monkeypatch):
    with publishing(path, monkeypatch) as server:
        yield server


def choose_features(user, project, title):
    """Open the learning settings and pick some features."""
    user.open(project)
    user.menu("Rules", "Learning settings")
    settings = user.dialog(LearningSettingsDialog)
    user.choose(settings.choosers["features"], title)
    return settings


def press_ok(user, settings):
    user.click(settings.buttons.button(QDialogButtonBox.StandardButton.Ok))


def back_at_window(user):
    user.wait(lambda: QApplication.activeModalWidget() is None)
    user.return_to_window()
    user.settle()


def test_it_is_offered_with_size_and_licence_downloaded_once_and_learnt_with(user, project, server):
    settings = choose_features(user, project, "Perch")
    assert "Needs one download" in settings.encoder_status.text.text()
    press_ok(user, settings)
    offer = user.dialog(EncoderDialog)
    assert "Apache-2.0" in offer.offer.text() and PUBLISHED["perch-2"].download_size in offer.offer.text()
    assert not server.requests
    user.click(offer.download_button)
    back_at_window(user)
    user.key(Qt.Key.Key_L, CONTROL)
    assert user.window.state.model.method.encoder.id == PUBLISHED["perch-2"].id

    user.menu("Rules", "Learning settings")
    settings = user.dialog(LearningSettingsDialog)
    assert settings.choosers["features"].currentText().startswith("Perch")
    assert not settings.encoder_status.get_button.isVisible()
    press_ok(user, settings)
    back_at_window(user)
    assert server.requests == 1


def test_a_download_shows_its_progress_and_can_be_cancelled(user, project, server, encoder_folder):
    server.fault, server.content = "stall", bytes(1 << 18)
    PUBLISHED["perch-2"] = replace(PUBLISHED["perch-2"], download_bytes=len(server.content))
    settings = choose_features(user, project, "Perch")
    user.click(settings.encoder_status.get_button)
    offer = user.dialog(EncoderDialog)
    user.click(offer.download_button)
    user.wait(lambda: offer.bar.maximum() and offer.bar.value() / offer.bar.maximum() == 0.5)
    assert offer.bar.isVisible() and "Downloading Perch 2.0" in offer.stage.text()
    user.click(offer.cancel_button)
    assert user.dialog(LearningSettingsDialog).encoder_status.get_button.isVisible()
    assert files_in(encoder_folder) == [] and user.window.state.method.encoder is None


def test_offline_it_says_what_to_do_and_takes_the_file(user, project, server, path):
    server.shutdown()
    server.server_close()
    settings = choose_features(user, project, "Perch")
    user.click(settings.encoder_status.get_button)
    offer = user.dialog(EncoderDialog)
    user.click(offer.download_button)
    user.wait(lambda: offer.problem.text() and offer.file_button.isEnabled())
    assert all(part in offer.problem.text() for part in ("offline", PUBLISHED["perch-2"].url, "Use a file"))
    user.click(offer.file_button)
    user.answer_file_dialog(path)
    user.wait(lambda: "On this computer" in settings.encoder_status.text.text())


def test_any_onnx_model_is_taken_once_its_rate_is_given(user, project, tmp_path):
    path = write_encoder(tmp_path / "mine.onnx", stated_rate=None)
    settings = choose_features(user, project, "Another pretrained encoder")
    user.type(settings.fields["encoder"], path)
    press_ok(user, settings)
    user.wait(lambda: "does not state its sample rate" in settings.problem.text())
    user.type(settings.fields["encoder_rate"], RATE)
    press_ok(user, settings)
    back_at_window(user)
    user.key(Qt.Key.Key_L, CONTROL)
    encoder = user.window.state.model.method.encoder
    assert (encoder.file(), encoder.rate, encoder.window_s) == (path, RATE, 1)


def test_the_settings_stay_on_the_screen_as_they_grow(user, project):
    settings = choose_features(user, project, "BirdNET 2.4")
    room = settings.screen().availableGeometry()
    settings.move(room.center())
    user.choose(settings.choosers["features"], "Another pretrained encoder")
    user.wait(lambda: room.contains(settings.frameGeometry()), seconds=10)


def test_a_project_asks_for_its_own_encoder_and_then_opens(user, project, path, tmp_path):
    learn(project, choose_method(settings={"encoder": path}), Log())
    moved = path.rename(tmp_path / "moved.onnx")
    user.open(project)
    offer, state = user.dialog(EncoderDialog), user.window.state
    assert state.model.rules.for_label("Low") and not state.findings and not offer.download_button.isVisible()
    user.click(offer.file_button)
    user.answer_file_dialog(write_encoder(tmp_path / "other.onnx", gain=2))
    user.wait(lambda: "is not the encoder that was recorded" in offer.problem.text())
    user.click(offer.file_button)
    user.answer_file_dialog(moved)
    user.wait(lambda: state.findings)


def test_a_scan_goes_on_once_its_encoder_is_downloaded_again(user, project, server, survey, tmp_path):
    kept = download_encoder(PUBLISHED["perch-2"], Log())
    learn(project, choose_method(settings={"encoder": "perch-2"}), Log())
    user.open(project)
    kept.unlink()
    panel, detections = user.window.scan, tmp_path / "out" / "detections.csv"
    user.window.commands.scan.trigger()
    user.type(panel.source, survey / "audio" / "01.wav")
    user.type(panel.out, detections.parent)
    user.click(panel.start_button)
    offer = user.dialog(EncoderDialog)
    assert server.requests == 1
    user.click(offer.download_button)
    user.wait(lambda: detections.exists() and not panel.worker.busy)
    assert {row["label"] for row in read_csv(detections)} == {"Low"}
