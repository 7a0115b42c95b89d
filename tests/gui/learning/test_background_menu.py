"""Choosing and dropping the background audio in the window."""

from PySide6.QtCore import Qt

from support.sounds import write
from support.user import CONTROL


def test_a_folder_is_chosen_learnt_from_and_dropped(user, project, tmp_path):
    write(tmp_path / "rain & wind" / "a.wav", seed=50)
    user.open(project)
    menu, state = user.window.background, user.window.state
    assert menu.button.text() == "Background" and not menu.use_none.isEnabled()
    user.menu("Rules", "Background audio", "Choose")
    user.answer_file_dialog(tmp_path / "rain & wind")
    assert menu.button.text() == "Background: rain && wind" and "Press Learn" in menu.button.toolTip()
    user.key(Qt.Key.Key_L, CONTROL)
    assert state.model.method.training_audio().background == str(tmp_path / "rain & wind")
    assert "2 s from 1 file" in menu.button.toolTip() and "Press Learn" not in menu.button.toolTip()
    user.menu("Rules", "Background audio", "Use none")
    user.settle()
    assert menu.button.text() == "Background" and not state.method.training_audio().background
