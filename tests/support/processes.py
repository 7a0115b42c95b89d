"""Starting other Python processes that need the test helpers."""

import os
from pathlib import Path

_TESTS = Path(__file__).parents[1]


def child_environment():
    """Return this process's environment, with the folder that holds `support` added to PYTHONPATH."""
    paths = filter(None, [os.environ.get("PYTHONPATH"), str(_TESTS)])
    return os.environ | {"PYTHONPATH": os.pathsep.join(paths)}
