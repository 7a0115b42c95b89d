"""What a user is told of a missing extra."""

from types import SimpleNamespace

import pytest

from earmark.engine.runtime import extras


@pytest.mark.parametrize(
    ("system", "python", "frozen", "extra", "words"),
    [
        ("win32", (3, 14), False, "onnx", "pip install '.[onnx]'"),
        ("win32", (3, 11), True, "m4a", "left out of this app"),
        ("darwin", (3, 11), False, "birdnet", "Intel processor"),
        ("darwin", (3, 11), True, "birdnet", "Intel processor"),
        ("darwin", (3, 13), False, "onnx", "pip install '.[onnx]'"),
        ("darwin", (3, 14), False, "onnx", "Python 3.13 or older"),
    ],
)
def test_pip_is_named_only_where_it_would_help(monkeypatch, system, python, frozen, extra, words):
    monkeypatch.setattr(extras, "sys", SimpleNamespace(platform=system, version_info=python, frozen=frozen))
    monkeypatch.setattr(extras, "platform", SimpleNamespace(machine=lambda: "x86_64"))
    advice = extras.needs_extra(extra)
    assert words in advice and ("pip" in advice) == ("pip" in words)
