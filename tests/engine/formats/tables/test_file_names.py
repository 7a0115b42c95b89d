"""Matching the file names in a table to recordings."""

import pytest

from earmark.engine.core.errors import InputError
from earmark.engine.formats.tables.file_names import match_rows
from support.tasks import Log

PATHS = ["north/a.wav", "south/a.wav", "north/B.flac", "é.wav"]


@pytest.mark.parametrize(
    ("name", "path"),
    [
        ("north/a.wav", "north/a.wav"),
        ("D:\\survey\\South\\a.WAV", "south/a.wav"),
        *((name, "north/B.flac") for name in ("b.flac", "B.wav", "B", "./north/B.flac")),
        ("e\u0301.wav", "é.wav"),
    ],
)
def test_names_match_by_path_then_name_then_stem(tmp_path, name, path):
    assert match_rows(tmp_path, [(2, name, "x")], PATHS, Log()) == {path: [(2, "x")]}


def test_names_that_match_nothing_are_reported_and_ambiguous_ones_refused(tmp_path):
    log = Log()
    assert list(match_rows(tmp_path, [(2, "B", 0), (3, "west/B.flac", 0)], PATHS, log)) == ["north/B.flac"]
    assert "1 row matched no recording: west/B.flac (row 3)" in log.text
    with pytest.raises(InputError, match=r"could be any of north/a\.wav, south/a\.wav"):
        match_rows(tmp_path, [(2, "a.wav", 0)], PATHS, log)
    with pytest.raises(InputError, match="both match"):
        match_rows(tmp_path, [(2, "may/é.wav", 0), (3, "june/é.wav", 0)], PATHS, log)


def test_a_file_that_was_in_another_folder_matches_by_name_with_a_warning(tmp_path):
    log = Log()
    assert list(match_rows(tmp_path, [(2, "/tmp/old/B.wav", 0), (3, "/tmp/old/é.wav", 0)], PATHS, log)) == [
        "north/B.flac",
        "é.wav",
    ]
    assert "matched by name alone" in log.text
    with pytest.raises(InputError, match="none of its files"):
        match_rows(tmp_path, [(2, "south/B.flac", 0)], PATHS, log)
