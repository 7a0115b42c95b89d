"""The manual's pages, which are the Markdown files of docs/ in the order of its index."""

import posixpath
import re
from dataclasses import dataclass
from pathlib import Path

from ...resources import FOLDER

INDEX = "index.md"
_PART_OR_PAGE = re.compile(r"^## (?P<part>.+)$|\]\((?P<page>[\w/-]+\.md)\)", re.MULTILINE)


@dataclass(frozen=True)
class Page:
    """One page of the manual."""

    name: str
    """Its file's path within the manual, such as ``guide/glossary.md``."""
    markdown: str
    part: str = ""
    """The heading under which the index lists it."""

    @property
    def title(self) -> str:
        """Its first heading."""
        return self.markdown.partition("\n")[0].lstrip("# ")

    def holds(self, text: str) -> bool:
        """Return whether the text is on the page, whatever its case and wherever the lines break."""
        return " ".join(text.casefold().split()) in " ".join(self.markdown.casefold().split())

    def resolve(self, link: str) -> str:
        """Return the path within the manual that a link on this page means. An empty one means the page."""
        return posixpath.normpath(posixpath.join(posixpath.dirname(self.name), link)) if link else self.name


def manual_folder() -> Path:
    """Return where the pages are: in the installed package, or else in the checkout."""
    installed = FOLDER.parent / "manual"
    return installed if installed.is_dir() else FOLDER.parent / "docs"


def read_pages() -> dict[str, Page]:
    """Return the index and the pages that it lists, by name. Any that is missing is left out."""
    pages: dict[str, Page] = {}

    def read(name: str, part: str = "") -> None:
        if (file := manual_folder() / name).is_file():
            pages[name] = Page(name, file.read_text(encoding="utf-8"), part)

    read(INDEX)
    part = ""
    for found in _PART_OR_PAGE.finditer(pages[INDEX].markdown if pages else ""):
        if found["part"]:
            part = found["part"]
        else:
            read(found["page"], part)
    return pages


def anchor_of(heading: str) -> str:
    """Return the name by which a link means a heading, as on GitHub."""
    return re.sub(r"[^\w\- ]", "", heading.strip().lower()).replace(" ", "-")
