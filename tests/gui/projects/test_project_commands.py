"""Opening and reloading a project from the window."""

import shutil

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox


def test_opening_a_folder_that_is_no_project_says_so(user, tmp_path):
    user.click(user.window.welcome.buttons["open"])
    dialog = user.dialog(QFileDialog)
    dialog.setDirectory(str(tmp_path))
    dialog.accept()
    assert "is not an Earmark project" in user.dialog(QMessageBox).text()


def test_rules_can_be_read_with_the_audio_gone(user, own_survey, learn_own_survey):
    project = learn_own_survey()
    shutil.rmtree(own_survey / "audio")
    user.open(project)
    box = user.dialog(QMessageBox)
    assert "audio folder is missing" in box.text()
    box.accept()
    user.click_rule(user.window.state.model.rules[0])
    assert user.window.state.rule.label == "Alone"


def test_reloading_brings_in_new_recordings_and_applies_the_rules_to_them(user, own_survey, learn_own_survey):
    project = learn_own_survey()
    user.open(project)
    shutil.copy(own_survey / "audio" / "04.wav", own_survey / "audio" / "new.wav")
    user.press(Qt.Key.Key_F5)
    user.settle()
    user.click_rule(user.window.state.model.rules.for_label("Alone")[0])
    assert user.listed[-1] == "new.wav" and not user.window.rules.outdated.isVisible()
