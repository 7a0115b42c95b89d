"""Words of a printed command, as each system's terminal needs them."""

from types import SimpleNamespace

import pytest

from earmark.engine.runtime import shell_words


@pytest.mark.parametrize(
    ("system", "text", "word"),
    [
        ("linux", "/data/bands.onnx", "/data/bands.onnx"),
        ("darwin", "my $models/bands.onnx", "'my $models/bands.onnx'"),
        ("win32", r"C:\Users\Zoë\bands.onnx", r"C:\Users\Zoë\bands.onnx"),
        ("win32", r"C:\Ann's birds & bats\bands.onnx", '"C:\\Ann\'s birds & bats\\bands.onnx"'),
        ("win32", "1,2", '"1,2"'),
        ("win32", "", '""'),
        ("win32", "Ann's $(site)", "'Ann''s $(site)'"),
        ("win32", "%PATH%", "'%PATH%'"),
    ],
)
def test_text_stays_one_word(system, text, word, monkeypatch):
    monkeypatch.setattr(shell_words, "sys", SimpleNamespace(platform=system))
    assert shell_words.shell_word(text) == word
