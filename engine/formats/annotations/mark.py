"""The records that every reader of timed rows gives, and the wording of verdicts in labels."""

import re
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from ...core.annotation import OwnValues, Verdict
from ...core.species import tidy_name
from ...runtime.phrases import counted
from ..labels.label_rows import commonest_spellings
from ..tables.table import Table
from .scores import scores_in

BAND_LINE = "\\"
"""The first cell of the line on which Audacity gives the frequencies of the label above."""
SOME_DETECTOR = "detector"
"""What a detector is called if its file does not say."""
_SAID_SO = "you said so"
_UNNAMED = frozenset({"don't know", "don’t know", "na", "n/a", "nan", "unknown", "unk", "unkn", "noid"})


class Mark(NamedTuple):
    """One timed row of a file: a person's annotation, or a detector's detection."""

    row: int
    """Its place in the file that it was read from, for use in messages."""
    file: str | None
    """The recording as the row names it, or None if the file names no recordings."""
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
    own_values: OwnValues = ()
    """What is in a person's own columns. These are only written."""


class Absence(NamedTuple):
    """A clip in which a person listened for some labels, and did not hear them."""

    row: int
    file: str | None
    start_s: float
    end_s: float
    labels: tuple[str, ...]


@dataclass
class MarkFile:
    """The marks in one file, with how it was read and any doubts about that."""

    format: str
    """The program whose layout it has, such as ``raven``, or ``table`` for a plain one."""
    marks: list[Mark] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    detector: str = ""
    """Set if the whole file is a detector's, so that having no marks does not make it a person's check."""
    empty_recordings: list[tuple[int, str]] = field(default_factory=list)
    """(row, file) for the recordings in which it says that nothing was found."""
    scientific_names: dict[str, str] = field(default_factory=dict)
    """The scientific name of each label, where the file gives it."""
    columns: dict[str, int] = field(default_factory=dict)
    """The column that was read for each role, if the file is a table."""
    sample_rate: int = 0
    """Set if the times were worked out from counts of samples."""
    program: str = ""
    """What people call the program whose layout it has."""
    why: str = ""
    """What shows that the marks are a machine's, in words that can follow "because"."""
    absences: list[Absence] = field(default_factory=list)
    exhaustive: bool = True
    """Whether a person's marks are meant to be all that there is to hear in their recordings."""
    unused: list[str] = field(default_factory=list)
    """The headings of the columns that were not read."""
    table: Table | None = field(default=None, repr=False, compare=False)
    """The table that it was read from, if any."""

    @property
    def whose(self) -> str:
        """One sentence on whether the marks are taken for a person's or a machine's, and why."""
        by_hand = sum(not mark.detector for mark in self.marks)
        if by_hand == len(self.marks) and (by_hand or not self.detector):
            why = _SAID_SO if self.why == _SAID_SO else "no row has a detector's name or score"
            return f"Taken for a person's marks, because {why}."
        why = self.why or "it names a detector"
        if not by_hand:
            return f"Taken for a machine's detections, because {why}."
        return (
            f"Taken for a machine's detections, because {why}, "
            f"except for {counted(by_hand, 'row')} that a person labelled."
        )

    def finished(self, path: Path, kind: str | None) -> "MarkFile":
        """Do what every format needs once it is read, and return the file.

        Scores are taken out of labels, each label gets one spelling, the ``kind`` that the user gave is
        applied, and each warning names the file.
        """
        if "detector" not in self.columns:  # Where a column says whose each mark is, its label is all label.
            self._take_scores_from_labels()
        spelling = commonest_spellings((mark.label for mark in self.marks), self.warnings)
        if any(label != spelt for label, spelt in spelling.items()):
            self.marks = [mark._replace(label=spelling[mark.label]) for mark in self.marks]
        if kind == "detections":
            name = self.detector = self.detector or SOME_DETECTOR
            self.marks = [mark if mark.detector else mark._replace(detector=name) for mark in self.marks]
            self.why, self.absences = _SAID_SO, []
        elif kind == "annotations":
            self.why, self.detector = _SAID_SO, ""
            self.marks = [mark._replace(detector="") if mark.detector else mark for mark in self.marks]
        self.warnings = [f"{path}: {warning}" for warning in self.warnings]
        return self

    def _take_scores_from_labels(self) -> None:
        """Make a detection of each mark whose label holds a score."""
        scores = scores_in(dict.fromkeys(mark.label for mark in self.marks))
        if not scores:
            return
        self.why = self.why or f"its labels hold scores, as in {next(iter(scores))!r}"
        for index, mark in enumerate(self.marks):
            if score := scores.get(mark.label):
                label, verdict = split_verdict(score.label, Verdict.YES if score.verified else mark.verdict)
                self.marks[index] = mark._replace(
                    label=label,
                    confidence=score.confidence if mark.confidence is None else mark.confidence,
                    detector=score.detector or mark.detector or self.detector or SOME_DETECTOR,
                    verdict=verdict,
                )


def is_unnamed(label: str) -> bool:
    """Return whether a label is blank or only says that the species is unknown.

    Such a mark may be any species, so none is known to be absent beside it.
    """
    return not label.strip("?") or label.casefold() in _UNNAMED


def label_with_verdict(label: str, verdict: Verdict | None) -> str:
    """Return a label with its verdict in words: ``not Wren`` if it was rejected, or ``Wren?`` if in doubt.

    In programs that show only the label, a rejected sound must not pass for the bird.
    """
    if label and verdict == Verdict.NO:
        return f"not {label}"
    if label and verdict == Verdict.UNSURE:
        return f"{label}?"
    return label


def detection_label(label: str, mark: Mark) -> str:
    """Return a detection's label for Audacity, such as ``Wren [Earmark 0.8000, unverified]``.

    Audacity has nowhere else to say that a label is a detector's.
    """
    score = "" if mark.confidence is None else f" {mark.confidence:.4f}"
    status = "verified" if mark.verdict is Verdict.YES else "unverified"
    return f"{label} [{mark.detector}{score}, {status}]".lstrip()


@lru_cache(4096)
def split_verdict(text: str, verdict: Verdict | None = None) -> tuple[str, Verdict | None]:
    """Return the label and the verdict in text such as `label_with_verdict` writes.

    If the verdict is given, only its own wording is taken off.
    """
    text = tidy_name(text)
    if verdict in (None, Verdict.NO) and re.match(r"not \S", text, re.IGNORECASE):
        return text[4:], Verdict.NO
    if verdict in (None, Verdict.UNSURE) and text.endswith("?") and text.strip("? "):
        return text[:-1].rstrip(), Verdict.UNSURE
    return text, verdict
