"""The installed version."""

from functools import cache
from importlib.metadata import version


@cache
def earmark_version() -> str:
    """Return the version of the installed package, such as ``0.1.0``."""
    return version("earmark")
