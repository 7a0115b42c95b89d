"""The installed version."""

from importlib.metadata import version


def earmark_version() -> str:
    return version("earmark")
