"""Whose name signs the edits."""

import sys

from earmark.engine.runtime.author import default_author


def test_a_computer_that_names_no_user_still_gives_an_author(monkeypatch):
    for variable in ("EARMARK_USER", "LOGNAME", "USER", "LNAME", "USERNAME"):
        monkeypatch.delenv(variable, raising=False)
    monkeypatch.setitem(sys.modules, "pwd", None)  # As on Windows.
    assert default_author() == "unknown"
    monkeypatch.setenv("USERNAME", "Zoë")
    assert default_author() == "Zoë"
