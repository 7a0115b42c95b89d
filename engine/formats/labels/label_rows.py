"""Recordings' labels as read from a table, and the words that tables use in place of species."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from ...runtime.phrases import counted, first_few
from ..tables.cell_kinds import MISSING
from ..tables.table import heading_key

NO_SPECIES = frozenset({"none", "nocall", "no call", "no birds", "no species", "-", "–", "—"})
"""What tables write for a file that was checked and has no species."""
NOT_CHECKED = MISSING | {"unchecked"}
"""What tables write for a file that nobody has checked."""
LABEL_HEADINGS = (
    *("labels", "label", "primarylabel", "species", "specieslist", "speciescode", "speciesname", "birds"),
    *("bird", "ebirdcode", "commonname", "scientificname", "taxon", "classes", "class", "tags", "manualid"),
)
"""The heading keys of a column of labels, best first."""
PRESENCE_HEADINGS = ("present", "presence")
"""The heading keys of a column that says whether each row's label was heard."""


class LabelRow(NamedTuple):
    """What one row of a table says is present in one file, and what absent."""

    row: int
    file: str
    labels: tuple[str, ...] | None
    """Empty if the file was checked and has no species; None if it is marked as not checked."""
    absent: tuple[str, ...] = ()
    """The labels that the row has a 0 for."""


@dataclass(frozen=True)
class LabelTable:
    """The rows of a table of labels, with how it was read and any doubts about that."""

    rows: list[LabelRow]
    warnings: list[str]
    format: str = "list"
    """``list``, ``matrix``, ``birdclef``, ``kaleidoscope`` or ``mlsp``."""
    columns: dict[str, int] = field(default_factory=dict)
    """The columns that were read, by role: ``file`` and ``label``."""


def is_label_heading(heading: str) -> bool:
    """Return whether a heading is that of a column of labels, such as ``Species`` or ``label 2``."""
    return heading_key(heading).rstrip("0123456789") in (*LABEL_HEADINGS, "secondarylabels")


def split_list(text: str, *, commas: bool) -> list[str]:
    """Return the names in a cell: split at commas, or else at semicolons, bars and line ends.

    A list in square brackets, as Python writes one, is understood either way.
    """
    if text.startswith("[") and text.endswith("]"):
        quoted = re.findall(r"""'([^']*)'|"([^"]*)\"""", text)
        parts = [single or double for single, double in quoted] or re.split(r"[;,]", text[1:-1])
    else:
        parts = re.split("," if commas else r"[;|\n]", text)
    return [" ".join(part.split()) for part in parts if part.strip()]


def commonest_spellings(labels: Iterable[str], warnings: list[str]) -> dict[str, str]:
    """Map each label to the commonest of the spellings that differ from it only in case, and warn of any."""
    commonest: dict[str, str] = {}
    spelling = {}
    for label, _ in Counter(labels).most_common():
        spelling[label] = commonest.setdefault(label.casefold(), label)
    if merged := [f"{label!r} as {chosen!r}" for label, chosen in spelling.items() if label != chosen]:
        warnings.append(f"{counted(len(merged), 'spelling')} differed only in case: read {first_few(merged)}")
    return spelling
