"""Saying how to get an optional part of Earmark, which depends on how Earmark was installed."""

import platform
import sys


def needs_extra(extra: str) -> str:
    """Return the rest of a sentence that begins with what the user asked for, and which lacks this extra."""
    if sys.platform == "darwin" and platform.machine() == "x86_64":
        if extra == "birdnet":
            return "cannot run on a Mac with an Intel processor; choose another encoder, such as Perch"
        if extra == "onnx" and sys.version_info >= (3, 14):
            return "needs Python 3.13 or older on a Mac with an Intel processor"
    if getattr(sys, "frozen", False):  # There is no pip in the packaged app.
        return "is left out of this app, and works only where Earmark is installed with Python"
    return f"needs the {extra} extra: pip install '.[{extra}]' in Earmark's folder"
