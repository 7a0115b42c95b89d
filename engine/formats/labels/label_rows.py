"""Species lists as read from a table, and the words that tables use in place of species."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from ...runtime.phrases import counted, some

NO_SPECIES = frozenset({"none", "nocall", "no call", "-", "–", "—"})
NOT_CHECKED = frozenset({"na", "n/a", "#n/a", "nan", "null", "?", "unchecked"})
LABEL_HEADINGS = (
    *("labels", "label", "primarylabel", "species", "specieslist", "speciescode", "speciesname", "birds"),
    *("bird", "ebirdcode", "commonname", "scientificname", "taxon", "classes", "class", "tags", "manualid"),
)


class LabelRow(NamedTuple):
    row: int
    file: str
    labels: tuple[str, ...] | None
    """Empty if the file was checked and has no species; None if it is marked as not checked."""
    absent: tuple[str, ...] = ()
    """Those that the row has a 0 for."""


@dataclass(frozen=True)
class LabelTable:
    rows: list[LabelRow]
    warnings: list[str]
    format: str = "list"
    columns: dict[str, int] = field(default_factory=dict)
    """By role."""


def split_list(text: str, commas: bool) -> list[str]:
    if text.startswith("[") and text.endswith("]"):
        quoted = re.findall(r"""'([^']*)'|"([^"]*)\"""", text)
        parts = [single or double for single, double in quoted] or re.split(r"[;,]", text[1:-1])
    else:
        parts = re.split("," if commas else r"[;|\n]", text)
    return [" ".join(part.split()) for part in parts if part.strip()]


def spellings(labels: Iterable[str], warnings: list[str]) -> dict[str, str]:
    """Labels that differ only in case are one label, spelt the commonest way."""
    commonest: dict[str, str] = {}
    spelling = {
        label: commonest.setdefault(label.casefold(), label) for label, _ in Counter(labels).most_common()
    }
    if merged := [f"{label!r} as {chosen!r}" for label, chosen in spelling.items() if label != chosen]:
        warnings.append(f"{counted(len(merged), 'spelling')} differed only in case: read {some(merged)}")
    return spelling
