"""The status bar's link to an export."""

from pathlib import Path

import pytest
from PySide6.QtGui import QDesktopServices

from earmark.gui.shell.written_link import WrittenLink
from earmark.gui.state.app_state import AppState


@pytest.mark.parametrize(
    ("name", "words", "opened"),
    [
        ("Guánica #1 report.pdf", "Open it", "Guánica #1 report.pdf"),
        ("rules.earmark-model", "Show the folder", ""),
        ("clips", "Show the folder", "clips"),
    ],
)
def test_a_report_opens_and_any_other_export_shows_its_folder(
    qtbot, monkeypatch, tmp_path, name, words, opened
):
    (tmp_path / "clips").mkdir()
    asked, state = [], AppState()
    monkeypatch.setattr(QDesktopServices, "openUrl", asked.append)
    button = WrittenLink(state, state).button
    qtbot.addWidget(button)
    state.written.emit(tmp_path / name)
    button.click()
    assert button.isVisible() and button.text() == words
    assert [Path(url.toLocalFile()) for url in asked] == [tmp_path / opened]
    state.message.emit("Saved")
    assert not button.isVisible()
