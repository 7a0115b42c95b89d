"""Annotating one audio file with no project, and carrying its boxes into one."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialogButtonBox, QLineEdit, QMessageBox

from earmark.engine.project.project_folder import ProjectFolder
from earmark.gui.widgets.form import FormDialog
from support.sounds import write


def test_a_dropped_file_is_boxed_at_once_and_its_boxes_come_back(user, tmp_path):
    window, card = user.window, tmp_path / "card"
    file = write(card / "dawn.wav", [(1.0, 1.5, 3000)], seconds=40)
    write(card / "other.wav", seed=1)
    user.drop(file)
    user.wait(lambda: window.state.snapshot)
    user.settle()
    assert user.listed == ["dawn.wav"] and window.windowTitle() == "dawn.wav – Earmark"
    plot = window.spectrogram.plot
    assert window.spectrogram.overview.isVisible() and window.selections.isVisible()
    for height in (768, 700):  # The whole screen, and what a desktop's bars leave of it.
        window.resize(1366, height)
        user.settle()
        assert window.size().toTuple() == (1366, height)
        assert plot.viewport().width() * plot.viewport().height() >= 1366 * height / 2
        assert window.selections.mapTo(window, window.selections.rect().topLeft()).y() > plot.height()

    user.drag((0.9, 2600), (1.6, 3400))
    user.type(window.spectrogram.bar.label, "Wren")
    user.key(Qt.Key.Key_Return)
    (box,) = window.state.recording.annotations
    assert box.label == "Wren" and box.start_s == pytest.approx(0.9, abs=0.12)
    user.key(Qt.Key.Key_F5)
    assert user.listed == ["dawn.wav"]
    user.menu("File", "Export", "Annotations")
    user.fill_in()
    (tmp_path / "tables").mkdir()
    user.answer_file_dialog(tmp_path / "tables")
    assert any("Wren" in table.read_text("utf-8") for table in tmp_path.rglob("*.txt"))
    assert sorted(each.name for each in card.iterdir()) == ["dawn.wav", "other.wav"]

    user.menu("File", "Close project")
    moved = file.rename(card / "renamed.wav")
    user.click_row(window.welcome.recent, window.welcome.recent.model().index(0, 0))
    assert user.dialog(QMessageBox).text().endswith("dawn.wav: no such file")
    user.dialog(QMessageBox).accept()
    user.return_to_window()
    user.menu("File", "Open a sound file")
    user.answer_file_dialog(moved)
    assert user.listed == ["renamed.wav"] and window.state.recording.annotations == (box,)

    user.click(window.status.kept_button)
    message = user.dialog(QMessageBox)
    assert str(window.state.snapshot.project.folder) in message.text()
    user.click(next(button for button in message.buttons() if button.text().startswith("Make a project")))
    form = user.dialog(FormDialog)
    user.type(form.findChild(QLineEdit), tmp_path / "survey.earmark")
    form.fields["Recordings"].click()
    user.click(form.buttons.button(QDialogButtonBox.StandardButton.Ok))
    user.return_to_window()
    user.settle()
    assert window.state.snapshot.project == ProjectFolder.open(tmp_path / "survey.earmark")
    assert user.listed == ["other.wav", "renamed.wav"] and window.recordings.isVisible()
    assert window.state.recording.annotations == (box,) and not window.status.kept_button.isVisible()

    user.drop(card / "other.wav")
    user.wait(lambda: window.state.recording.path == "other.wav")
    assert not window.state.single_file
