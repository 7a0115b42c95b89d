"""Marks for the tests that Wine cannot run, though Windows should."""

import ctypes
import sys

import pytest

_IS_WINE = sys.platform == "win32" and hasattr(ctypes.WinDLL("ntdll"), "wine_get_version")


def not_under_wine(cause):
    return pytest.mark.skipif(_IS_WINE, reason=f"under Wine, {cause}")
