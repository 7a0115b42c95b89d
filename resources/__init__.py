"""Icons, the style sheet, report templates and a font."""

from pathlib import Path

FOLDER = Path(__file__).parent
NOTICES = FOLDER / "notices.txt"
"""The licences of the libraries in the packaged app, whose build writes it. No other install has one."""


def read_resource(name: str) -> str:
    """Return the text of a resource, named by its path inside this folder."""
    return (FOLDER / name).read_text(encoding="utf-8")
