"""Scanning again while another program has one of the last scan's tables open."""

import sys
from pathlib import Path

import pytest

from earmark.engine.core.errors import InputError
from support.scans import TABLES, calls


@pytest.mark.parametrize("name", [TABLES[0], TABLES[-1]])
def test_a_table_that_excel_holds_is_named_and_the_old_scan_stays_whole(
    run_scan, season, tmp_path, monkeypatch, name
):
    out, replace = tmp_path / "out", Path.replace

    def contents():
        return {path.name: path.read_bytes() for path in out.iterdir() if path.suffix in (".csv", ".json")}

    def as_on_windows(source, target):
        if out / name in (source, target):
            raise PermissionError(13, "Permission denied")
        return replace(source, target)

    run_scan()
    before = contents()
    calls(season / "later.wav", [1], 3)
    with (out / name).open("rb"), monkeypatch.context() as patch:
        if sys.platform != "win32":
            patch.setattr(Path, "replace", as_on_windows)
        with pytest.raises(InputError, match=f"{name}: cannot be replaced"):
            run_scan()
    assert contents() == before
    run_scan()
    assert contents().keys() == before.keys() and b"later.wav" in contents()[name]
    assert not list(out.rglob("*.part"))
