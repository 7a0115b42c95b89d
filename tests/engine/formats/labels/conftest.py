"""A fixture that writes a table to a file."""

import pytest


@pytest.fixture
def table(tmp_path):
    """Call it with text or bytes, to get the path of a file that holds them."""

    def write(content):
        (tmp_path / "t.csv").write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / "t.csv"

    return write
