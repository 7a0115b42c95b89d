"""The installed version."""

from importlib.metadata import version


def earmark_version() -> str:
    """Return the version of the installed package, such as ``0.1.0``."""
    return version("earmark")
