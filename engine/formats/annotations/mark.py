"""One timed row of a file, whoever made it."""

import re
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from ...core.annotation import Verdict
from ...core.species import tidy_name

_UNNAMED = frozenset({"don't know", "don’t know", "na", "n/a", "nan", "?", "unknown", "unk", "unkn", "noid"})


class Mark(NamedTuple):
    row: int
    file: str | None
    start_s: float
    """From the start of ``file``."""
    end_s: float
    low_hz: float | None = None
    high_hz: float | None = None
    label: str = ""
    confidence: float | None = None
    detector: str = ""
    """Empty for a person's mark."""
    verdict: Verdict | None = None
    """Where the file gives one. A person's mark is otherwise a yes, and a detector's is unverified."""
    note: str = ""
    rule: str = ""
    concept: str = ""


@dataclass
class MarkFile:
    format: str
    marks: list[Mark] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    detector: str = ""
    """Set if the whole file is a detector's, so that having no marks does not make it a person's check."""
    quiet: list[tuple[int, str]] = field(default_factory=list)
    """(row, file) for the recordings in which it says that nothing was found."""
    scientific: dict[str, str] = field(default_factory=dict)
    """By label."""
    columns: dict[str, int] = field(default_factory=dict)
    """By role, if it is a table."""
    sample_rate: int = 0
    """Set if the times were worked out from counts of samples."""


def is_unnamed(label: str) -> bool:
    """Such a mark may be any species, so it names none, and none is known to be absent beside it."""
    return not label or label.casefold() in _UNNAMED


def qualified(label: str, verdict: Verdict | None) -> str:
    """For programs that show only the label, where a rejected sound must not pass for the bird."""
    return label and {Verdict.NO: f"not {label}", Verdict.UNSURE: f"{label}?"}.get(
        verdict or Verdict.YES, label
    )


@lru_cache(4096)
def unqualified(text: str, verdict: Verdict | None = None) -> tuple[str, Verdict | None]:
    """The reverse. If the verdict is given, only its own wording is taken off."""
    text = tidy_name(text)
    if verdict in (None, Verdict.NO) and re.match(r"not \S", text, re.IGNORECASE):
        return text[4:], Verdict.NO
    if verdict in (None, Verdict.UNSURE) and text.endswith("?") and text.strip("? "):
        return text[:-1].rstrip(), Verdict.UNSURE
    return text, verdict
