"""Telling the user how each file was read: as what, from which columns, and whose marks it holds."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Any

from ...formats.annotations.mark import MarkFile
from ...formats.annotations.review_sheet import ReviewSheet
from ...formats.column_choices import ColumnChoice
from ...formats.labels.label_rows import LabelTable
from ...formats.reading import FileReading
from ...formats.tables.text import encoding_notices
from ...runtime.phrases import counted, first_few
from .identifying import FileKind, kind_of_reading

_LABEL_LAYOUTS = {
    "matrix": "a label table with a 0/1 column for each species",
    "birdclef": "BirdCLEF metadata",
    "kaleidoscope": "Kaleidoscope's table of whole files",
    "mlsp": "MLSP 2013 labels",
}
_KIND_NAMES = {
    FileKind.LABELS: "a label table",
    FileKind.VERDICTS: "a review sheet",
    FileKind.SITES: "a table of sites",
    FileKind.SPECIES: "a species list",
}


class Whose(StrEnum):
    """Whose word a file is taken for."""

    PERSON = "person"
    MACHINE = "machine"
    BOTH = "both"


@dataclass(frozen=True)
class FileAccount:
    """How one file was read, without what it holds."""

    path: Path
    kind: FileKind
    read_as: str
    """Such as "a label table"."""
    whose: Whose | None
    """None for a file that has neither marks nor labels."""
    why: str
    """A sentence on whose word it is taken for, and why."""
    checks: bool
    """Whether it may make the recordings that it is about count as checked."""
    encoding: str
    headings: tuple[str, ...]
    columns: dict[str, int] = field(hash=False)
    """The column that was read for each role."""
    unused: tuple[str, ...]
    """The headings of a timed table's other columns. A label table's are named in its warnings."""
    picked: ColumnChoice | None
    """The user's picks of columns, given now or remembered."""
    one_recording: bool
    """Whether it holds marks that are all in one recording."""

    @classmethod
    def of(cls, reading: FileReading, *, complete: bool = True) -> "FileAccount":
        """Return the account of a reading. ``complete`` says whether an unnamed species is absent."""
        content, kind = reading.content, kind_of_reading(reading)
        read_as, whose, why, checks, one_recording = _KIND_NAMES.get(kind, ""), None, "", False, False
        if isinstance(content, MarkFile):
            read_as, whose, why = f"marks from {content.program}", _whose(content), content.whose
            checks = whose is Whose.PERSON and content.exhaustive and _labels_a_recording_fully(content)
            one_recording = len({mark.file for mark in content.marks[:1000]}) < 2
        elif isinstance(content, LabelTable):
            read_as = _LABEL_LAYOUTS.get(content.format, read_as)
            whose, why, checks = Whose.PERSON, "Taken for a person's labels.", True
        picked = ColumnChoice(reading.headings, dict(reading.picks)) if reading.picks else None
        return cls(
            path=reading.path,
            kind=kind,
            read_as=read_as,
            whose=whose,
            why=why,
            checks=checks and complete,
            encoding=reading.encoding,
            headings=reading.headings,
            columns=content.columns if isinstance(content, MarkFile | LabelTable | ReviewSheet) else {},
            unused=tuple(content.unused) if isinstance(content, MarkFile) else (),
            picked=reading.remembered or picked,
            one_recording=one_recording,
        )

    @property
    def remembered(self) -> bool:
        """Whether its columns are those that were picked in an earlier import."""
        return bool(self.picked and self.picked.made_for)

    def consequence(self) -> str:
        """Say what follows from whose word the file is taken for."""
        if self.whose is Whose.MACHINE:
            return "They are not learnt from until a person confirms them, and leave a recording unchecked."
        if self.whose is Whose.BOTH:
            return "Only the person's are learnt from, and they leave a recording unchecked."
        if self.checks:
            return "They are learnt from, and make a recording count as checked, with other species absent."
        return "They are learnt from, but leave a recording's other species unchecked." if self.whose else ""

    def other_encoding(self) -> str:
        """Name the encoding of the text if it is not UTF-8, or else say nothing."""
        return "".join(encoding_notices(self.encoding))

    def unused_columns(self) -> str:
        """Name the columns that were not read, if there are any."""
        return f"Not used: {first_few(list(map(repr, self.unused)), 30)}." if self.unused else ""

    def lines(self) -> list[str]:
        """Return the account for a command's user, after its first line."""
        switch = ""
        if self.kind is FileKind.MARKS and self.whose is Whose.PERSON:
            switch = "If a machine made them, say so (--as detections)."
        elif self.kind is FileKind.MARKS:
            switch = "If a person made or checked them all, say so (--as annotations)."
        lines = (self.why, self.consequence(), switch, self._used_columns(), self.unused_columns())
        return list(filter(None, (*lines, self.other_encoding())))

    def facts(self) -> dict[str, Any]:
        """Return the account as JSON would hold it."""
        return {
            "read_as": self.read_as,
            "whose": self.whose and self.whose.value,
            "whose_reason": self.why or None,
            "checks_recordings": self.checks,
            "encoding": self.encoding or None,
            "columns": self._headings_by_role(),
            "unused_columns": list(self.unused),
            "columns_remembered": self.remembered,
        }

    def _headings_by_role(self) -> dict[str, str]:
        """Return each role's column as --column takes it: by its heading, or else by its number."""
        headings = dict(enumerate(self.headings))
        in_order = sorted(self.columns.items(), key=lambda pair: pair[1])
        return {role: headings.get(at) or str(at + 1) for role, at in in_order}

    def _used_columns(self) -> str:
        used = [
            f"{role} from {heading!r}" if heading in self.headings else f"{role} from column {heading}"
            for role, heading in self._headings_by_role().items()
        ]
        return f"Columns: {', '.join(used)}." if used else ""


def alike(accounts: Sequence[FileAccount]) -> list[list[FileAccount]]:
    """Return accounts in groups that differ in nothing but their paths, in the order of their first files."""
    groups: dict[object, list[FileAccount]] = defaultdict(list)
    for each in accounts:
        groups[each.read_as, each.whose, each.why, each.encoding, each.headings].append(each)
    return list(groups.values())


def describe_accounts(accounts: Sequence[FileAccount]) -> list[str]:
    """Return lines that say how files were read. Those that were read alike share theirs."""
    lines = []
    for group in alike(accounts):
        lines.append(f"{named([each.path for each in group])}: read as {group[0].read_as}.")
        lines += [f"  {line}" for line in group[0].lines()]
    return lines


def named(paths: Sequence[Path | str]) -> str:
    """Name some files by the first: ``a.csv and 2 more files``."""
    return f"{paths[0]} and {counted(len(paths) - 1, 'more file')}" if len(paths) > 1 else str(paths[0])


def _labels_a_recording_fully(found: MarkFile) -> bool:
    """Return whether some recording's marks all have a label. One that has none could be any species."""
    doubted = {mark.file for mark in found.marks if not mark.label}
    return not doubted or any(mark.file not in doubted for mark in found.marks)


def _whose(found: MarkFile) -> Whose:
    by_machine = {bool(mark.detector) for mark in found.marks} or {bool(found.detector)}
    if by_machine == {True}:
        return Whose.MACHINE
    return Whose.BOTH if found.detector or True in by_machine else Whose.PERSON
