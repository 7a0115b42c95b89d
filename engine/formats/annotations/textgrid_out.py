"""Writing marks as a Praat TextGrid."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from ...runtime.atomic_files import printable, write_file
from .mark import Mark
from .textgrid import BAND_TIER, LABEL_TIER
from .writing import MarkedRecording, decimal_text, label_in_full

_NO_LABEL = "?"
"""The text of a mark that has no label. With none at all, its interval would be a gap."""


def write_textgrid(path: Path, recording: MarkedRecording) -> None:
    """Write a recording's marks in Praat's long text form.

    A tier's intervals cannot overlap, so marks that do go on further tiers, and those of no length on tiers
    of points. A tier of marks that have bands is followed by a tier of those.
    """
    end_s = max([recording.seconds, *(mark.end_s for mark in recording.marks)])
    tiers = []
    for number, marks in enumerate(_without_overlaps(recording.marks) or [[]], 1):
        suffix = "" if number == 1 else f" {number}"
        tiers.append(_tier_lines(LABEL_TIER + suffix, marks, _label_text, end_s))
        if any(mark.high_hz for mark in marks):
            tiers.append(_tier_lines(BAND_TIER + suffix, marks, _band_text, end_s))
    lines = ['File type = "ooTextFile"', 'Object class = "TextGrid"', "", *_span_lines(0, end_s)]
    lines += ["tiers? <exists>", f"size = {len(tiers)}", "item []:"]
    for number, tier in enumerate(tiers, 1):
        lines += _indented([f"item [{number}]:", *_indented(tier)])
    write_file(path, printable("\n".join([*lines, ""])).encode())


def _without_overlaps(marks: Sequence[Mark]) -> list[list[Mark]]:
    """Deal the marks out, each to the first tier that has room, with their times as they will be written."""
    tiers: list[list[Mark]] = []
    for exact in sorted(marks, key=lambda mark: mark.start_s):
        mark = exact._replace(start_s=round(exact.start_s, 9), end_s=round(exact.end_s, 9))
        tier = next((tier for tier in tiers if _can_follow(tier[-1], mark)), None)
        if tier is None:
            tiers.append([mark])
        else:
            tier.append(mark)
    return tiers


def _can_follow(last: Mark, mark: Mark) -> bool:
    return _is_point(last) == _is_point(mark) and last.end_s <= mark.start_s and last.start_s < mark.start_s


def _is_point(mark: Mark) -> bool:
    return mark.end_s <= mark.start_s


def _tier_lines(name: str, marks: Sequence[Mark], text_of: Callable[[Mark], str], end_s: float) -> list[str]:
    if marks and _is_point(marks[0]):
        tier_class, noun = "TextTier", "points"
        entries = [[f"number = {decimal_text(m.start_s)}", f"mark = {_quoted(text_of(m))}"] for m in marks]
    else:
        tier_class, noun = "IntervalTier", "intervals"
        entries = [
            [*_span_lines(from_s, to_s), f"text = {_quoted(text)}"]
            for from_s, to_s, text in _intervals(marks, text_of, round(end_s, 9))
        ]
    lines = [f'class = "{tier_class}"', f"name = {_quoted(name)}", *_span_lines(0, end_s)]
    lines.append(f"{noun}: size = {len(entries)}")
    for number, entry in enumerate(entries, 1):
        lines += [f"{noun} [{number}]:", *_indented(entry)]
    return lines


def _intervals(
    marks: Sequence[Mark], text_of: Callable[[Mark], str], end_s: float
) -> Iterator[tuple[float, float, str]]:
    """Yield the marks' intervals and the gaps between them, since Praat wants a tier filled end to end."""
    reached_s = 0.0
    for mark in marks:
        if mark.start_s > reached_s:
            yield reached_s, mark.start_s, ""
        yield mark.start_s, mark.end_s, text_of(mark)
        reached_s = mark.end_s
    if reached_s < end_s:
        yield reached_s, end_s, ""


def _label_text(mark: Mark) -> str:
    return label_in_full(mark) or _NO_LABEL


def _band_text(mark: Mark) -> str:
    return f"{decimal_text(mark.low_hz or 0)}-{decimal_text(mark.high_hz)}" if mark.high_hz else ""


def _span_lines(start_s: float, end_s: float) -> list[str]:
    return [f"xmin = {decimal_text(start_s)}", f"xmax = {decimal_text(end_s)}"]


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def _indented(lines: Sequence[str]) -> list[str]:
    return [f"    {line}" for line in lines]
