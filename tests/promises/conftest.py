"""A working copy of what a release saved."""

import pytest
from threadpoolctl import threadpool_limits

from .releases import unpack_survey


@pytest.fixture
def saved_survey(release, tmp_path, monkeypatch):
    """It is the current folder too."""
    monkeypatch.setenv("EARMARK_USER", "tester")
    monkeypatch.chdir(unpack_survey(release, tmp_path / "survey"))
    with threadpool_limits(1):  # On data this small, more threads only wait for each other.
        yield tmp_path / "survey"
