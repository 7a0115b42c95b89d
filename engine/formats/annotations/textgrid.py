"""Reading Praat's TextGrids, in the long text form or the short one."""

# Why not praatio: it drops a time's minus sign, cannot read 5e-05, and takes a file that is cut short for
# whole. Both forms are the same row of numbers and quoted texts, and Praat skips all that lies between.

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ...core.errors import InputError
from ...core.species import tidy_name
from ...runtime.phrases import counted, first_few
from ..tables.cell_kinds import kind_of_column
from .cells import checked_band, checked_span
from .mark import Mark, MarkFile, is_unnamed, split_verdict

LABEL_TIER, BAND_TIER = "species", "band (Hz)"
"""The tiers that Earmark writes. Where marks overlap there are further pairs, numbered from 2."""
_LABEL_TIERS = re.compile(r"(species|labels?|annotations?)[ _]?\d*", re.IGNORECASE)
_SILENT, _SOUNDING = "silent", "sounding"
"""The texts of Praat's "To TextGrid (silences)"."""
_START = re.compile(r'\W*(File type = )?"ooTextFile[^"]*"\s+(Object class = )?"TextGrid"')
_CHRONOLOGICAL = '"Praat chronological TextGrid'
_VALUE = re.compile(
    r'"(?P<text>(?:[^"]|"")*)"|(?<![^\s=])(?P<number>-?\.?\d[\d.]*(?:[eE][-+]?\d+)?)(?!\S)|!.*|(?P<stray>")'
)


class _Entry(NamedTuple):
    """An interval of a tier, or a point, which ends where it starts."""

    line: int
    start_s: float
    end_s: float
    text: str


class _Tier(NamedTuple):
    name: str
    entries: list[_Entry]


def is_textgrid(text_start: str) -> bool:
    """Return whether a file that starts with this text is a TextGrid."""
    return _START.match(text_start) is not None or text_start.startswith(_CHRONOLOGICAL)


def read_textgrid(path: Path, text: str) -> MarkFile:
    """Read a mark for each interval or point that has text. A mark's row is its line in the file.

    If some tiers are called species, label or annotation, the others are passed over.
    """
    if text.startswith(_CHRONOLOGICAL):
        raise InputError(path, "is a chronological TextGrid; in Praat, choose Save as text file")
    tiers = _tiers(path, _Values(path, text))
    found = MarkFile("textgrid", program="Praat")
    bands = {tier.name.removeprefix(BAND_TIER): tier for tier in tiers if tier.name.startswith(BAND_TIER)}
    written = [
        tier for tier in tiers if not tier.name.startswith(BAND_TIER) and any(e.text for e in tier.entries)
    ]
    if not written and any(len(tier.entries) > 1 for tier in tiers):
        raise InputError(path, "has boundaries but no text; type a species, or ?, in each sound's interval")
    named = [tier for tier in written if _LABEL_TIERS.fullmatch(tier.name)]
    if named and (others := [tier for tier in written if not _LABEL_TIERS.fullmatch(tier.name)]):
        found.warnings.append(
            f"the species have a tier of their own, so these were passed over: {_names(others)}"
        )
    elif written and not named:
        found.warnings.append(
            f"no tier is called {LABEL_TIER}, so the labels were taken from: {_names(written)}"
        )
    for tier in named or written:
        marks = _marks(path, tier, found.warnings, holds_labels=bool(named))
        band_tier = bands.get(tier.name.removeprefix(LABEL_TIER))
        found.marks += _with_bands(path, marks, band_tier) if band_tier else marks
    found.marks.sort(key=lambda mark: mark.start_s)
    return found


def _marks(path: Path, tier: _Tier, warnings: list[str], *, holds_labels: bool) -> list[Mark]:
    """Return a tier's marks. Unless it ``holds_labels``, numbers, flags and file names are only notes."""
    entries = [entry for entry in tier.entries if entry.text and entry.text != _SILENT]
    if silences := sum(entry.text == _SILENT for entry in tier.entries):
        warnings.append(f"{counted(silences, 'silent interval')} of the tier {tier.name!r} gave no mark")
    kind = "text" if holds_labels else kind_of_column(entry.text for entry in entries)
    are_notes = kind not in ("text", "empty")
    if are_notes:
        warnings.append(f"the tier {tier.name!r} holds {kind}, so its marks have no label")
    marks = []
    for entry in entries:
        start_s, end_s = checked_span(path, entry.line, entry.start_s, entry.end_s)
        mark = Mark(row=entry.line, file=None, start_s=start_s, end_s=end_s)
        if are_notes:
            mark = mark._replace(note=entry.text)
        elif entry.text != _SOUNDING and not is_unnamed(entry.text):
            label, verdict = split_verdict(entry.text)
            mark = mark._replace(label=label, verdict=verdict)
        marks.append(mark)
    return marks


def _with_bands(path: Path, marks: Sequence[Mark], band_tier: _Tier) -> Iterator[Mark]:
    """Yield each mark with the band that lies under its middle, which a boundary moved in Praat leaves it."""
    entries = iter(band_tier.entries)
    entry = next(entries, None)
    for mark in marks:
        middle_s = (mark.start_s + mark.end_s) / 2
        while entry and entry.end_s < middle_s:
            entry = next(entries, None)
        if not entry or entry.start_s > middle_s or not entry.text:
            yield mark
            continue
        try:
            low_hz, high_hz = map(float, entry.text.replace("–", "-").split("-"))
        except ValueError:
            cause = f"a band should be like 2000-6000, not {entry.text!r}"
            raise InputError(path, cause, row=entry.line) from None
        low_hz, high_hz = checked_band(path, entry.line, low_hz, high_hz)
        yield mark._replace(low_hz=low_hz, high_hz=high_hz)


def _names(tiers: Sequence[_Tier]) -> str:
    return first_few([repr(tier.name) for tier in tiers])


class _Values:
    """The numbers and texts of a Praat file, to be taken one by one."""

    def __init__(self, path: Path, text: str) -> None:
        self._path = path
        self._text = text.replace("\r\n", "\n").replace("\r", "\n")
        self._matches = (match for match in _VALUE.finditer(self._text) if match.lastgroup)
        self._position = 0
        self.line = 1
        """The line of the last value that was taken."""

    def number(self) -> float:
        try:
            return float(self._take("number"))
        except ValueError:
            raise self._damaged("a number") from None

    def count(self) -> int:
        number = self.number()
        if number < 0 or not number.is_integer():
            raise self._damaged("a count")
        return int(number)

    def text(self) -> str:
        return tidy_name(self._take("text").replace('""', '"'))

    def check_end(self) -> None:
        """Refuse a file that holds more than its counts say, as after editing it by hand."""
        if self._advance():
            raise self._damaged("the end of the file")

    def _take(self, kind: str) -> str:
        match = self._advance()
        if match is None:
            raise InputError(self._path, "is a TextGrid that is cut short; save it again from Praat")
        if match.lastgroup != kind:
            raise self._damaged(f"a {kind}")
        return match[kind]

    def _advance(self) -> re.Match[str] | None:
        if match := next(self._matches, None):
            self.line += self._text.count("\n", self._position, match.start())
            self._position = match.start()
        return match

    def _damaged(self, expected: str) -> InputError:
        return InputError(self._path, f"is a damaged TextGrid: {expected} should be here", row=self.line)


def _tiers(path: Path, values: _Values) -> list[_Tier]:
    """Parse a TextGrid's tiers."""
    _file_type, _object_class = values.text(), values.text()
    _start_s, _end_s = values.number(), values.number()
    tiers = []
    for _ in range(values.count()):
        tier_class, name = values.text(), values.text()
        if tier_class not in ("IntervalTier", "TextTier"):
            raise InputError(path, "is a damaged TextGrid: a tier should start here", row=values.line)
        _start_s, _end_s = values.number(), values.number()
        entries = []
        for _ in range(values.count()):
            start_s = values.number()
            end_s = values.number() if tier_class == "IntervalTier" else start_s
            text = values.text()
            entries.append(_Entry(values.line, start_s, end_s, text))
        tiers.append(_Tier(name, entries))
    values.check_end()
    return tiers
