"""The About box, and the files that the desktop hands to the app."""

import subprocess
import sys

import pytest
from PySide6.QtWidgets import QDialog, QMessageBox, QPlainTextEdit, QWidget

from earmark.gui.shell import about


@pytest.fixture
def parent(qtbot):
    qtbot.addWidget(widget := QWidget())
    yield widget
    for dialog in widget.findChildren(QDialog):  # A modal one would take the next test's keys.
        dialog.close()


def buttons_of_about(parent):
    about.show_about(parent)
    return {button.text(): button for button in parent.findChildren(QMessageBox)[-1].buttons()}


def test_the_notices_are_offered_where_there_are_some(parent, tmp_path, monkeypatch):
    monkeypatch.setattr(about, "NOTICES", tmp_path / "notices.txt")
    assert len(buttons_of_about(parent)) == 1
    about.NOTICES.write_text("© <b>Xiph</b>", encoding="utf-8")
    buttons_of_about(parent)["&Licences and notices"].click()
    assert parent.findChild(QPlainTextEdit).toPlainText() == "© <b>Xiph</b>"


def test_a_file_from_the_finder_is_passed_on_but_the_command_lines_words_are_not():
    script = """
from PySide6.QtGui import QFileOpenEvent
from earmark.gui.shell.application import Application
app = Application()
app.file_given.connect(lambda path: print(path.name))
for name in ("demo", "dawn.wav"):
    app.sendEvent(app, QFileOpenEvent(name))
"""
    assert subprocess.check_output([sys.executable, "-c", script, "demo"]).split() == [b"dawn.wav"]
