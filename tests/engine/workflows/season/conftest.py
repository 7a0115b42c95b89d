"""Fixtures for a small season and for scanning it."""

import pytest

from earmark.engine.workflows.season.scanning.run import scan
from support.scans import calls, in_process
from support.tasks import Log


@pytest.fixture
def run_scan(analysis, tmp_path, monkeypatch):
    """Scans ``tmp_path/season`` with the survey's rules, in this process unless ``jobs`` is given."""

    def run(out="out", progress=None, model=None, source="season", jobs=None, **options):
        with monkeypatch.context() as patch:
            if jobs is None:
                patch.setattr("earmark.engine.workflows.season.scanning.run.ProcessPool", in_process)
            arguments = (model or analysis.model, tmp_path / source, tmp_path / out, progress or Log(), jobs)
            return scan(*arguments, **options)

    return run


@pytest.fixture
def season(tmp_path):
    """A folder of three recordings from two sites, one of them without calls."""
    folder = tmp_path / "season"
    calls(folder / "Marsh" / "M_20240501_235900.wav", [5, 50, 70, 72], 120)
    calls(folder / "Marsh" / "M_20240504_060000.flac", [], 60)
    calls(folder / "Wood" / "W_20240501_060000.wav", [30], 60, "Middle")
    return folder
