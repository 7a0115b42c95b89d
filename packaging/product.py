"""The app's name and version, and where its build goes."""

import re
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PACKAGING = ROOT / "packaging"
WORK = ROOT / "build" / "app"
"""Holds the build's environment, PyInstaller's files and the frozen app."""
FROZEN = WORK / "frozen"
DIST = ROOT / "dist"
"""Holds the file that is given to users."""

_PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
NAME = "Earmark"
VERSION: str = _PROJECT["version"]
VERSION_NUMBERS = (*map(int, re.findall(r"\d+", VERSION)[:3]), 0)
"""The four numbers that Windows wants."""
COMMAND = "earmark"
WINDOW_COMMAND = "earmark-app"
"""What a shortcut starts on Windows and Linux. It needs no console, and shows its errors in the window."""
SOUND_SUFFIXES = (".wav", ".flac", ".mp3", ".ogg", ".opus", ".aif", ".aiff")
"""The files for which Windows lists Earmark under Open with."""


def release_file(ending: str) -> Path:
    """Return the path of a file for users, such as the one that ends in ``linux-x86_64.tar.xz``."""
    DIST.mkdir(exist_ok=True)
    return DIST / f"{NAME}-{VERSION}-{ending}"
