"""AviaNZ's .data files: JSON, with a header and then one list for each segment."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ...core.annotation import Verdict
from ...core.errors import InputError
from ...core.species import tidy_name
from ...runtime import limits
from ..tables.text import decode, read_bytes
from .cells import checked_band, checked_span
from .mark import Mark, MarkFile, is_unnamed, split_verdict

_DETECTOR = "AviaNZ"
_MANUAL = "M"
"""The filter that AviaNZ names for a label that a person gave."""
_DAMAGE = (ValueError, TypeError, KeyError, IndexError, AttributeError, RecursionError, OverflowError)


def read_avianz(path: Path) -> MarkFile:
    """Read one mark for each label of each segment. A mark's row is the number of its segment."""
    text = decode(path, read_bytes(path, limits.MARKUP_BYTES, "an AviaNZ file"))
    found = MarkFile("avianz", program=_DETECTOR, why="a filter of AviaNZ's made them")
    try:
        entries = json.loads(text)
        if entries and (isinstance(entries[0], dict) or entries[0][0] == -1):
            header = entries.pop(0)
            operator = header.get("Operator") if isinstance(header, dict) else header[2]
            if operator == "Auto":
                found.detector = _DETECTOR
        for number, (start_s, end_s, low_hz, high_hz, labels) in enumerate(entries, 1):
            start_s, end_s = checked_span(path, number, float(start_s), float(end_s))
            low_hz, high_hz = _band(path, number, sorted((float(low_hz), float(high_hz))))
            segment = Mark(
                row=number, file=None, start_s=start_s, end_s=end_s, low_hz=low_hz, high_hz=high_hz
            )
            found.marks += _mark_per_label(segment, labels)
    except _DAMAGE as error:
        raise InputError(path, f"is damaged, or is not an AviaNZ file ({error})") from error
    return found


def _band(path: Path, row: int, edges: list[float]) -> tuple[float | None, float | None]:
    low, high = edges
    # The earliest files give the band as a share of the picture's height, which says nothing in Hz.
    return (None, None) if high <= 1 else checked_band(path, row, low, high)


def _mark_per_label(segment: Mark, labels: Any) -> Iterator[Mark]:
    """Yield a segment once for each of its labels, which older files give as plain text."""
    if isinstance(labels, str):
        labels = [labels]
    for entry in labels or [""]:
        if isinstance(entry, str):
            label, verdict = split_verdict(entry)
            yield segment._replace(label="" if is_unnamed(label) else label, verdict=verdict)
            continue
        label = tidy_name(entry["species"])
        certainty = float(entry.get("certainty", 100))
        if not 0 <= certainty <= 100:
            raise ValueError(f"a certainty is {certainty:g}")
        call_type = tidy_name(entry.get("calltype") or "")
        mark = segment._replace(label="" if is_unnamed(label) else label, note=call_type)
        if certainty == 100 or not mark.label:
            yield mark
        elif entry.get("filter", _MANUAL) == _MANUAL:
            yield mark._replace(verdict=Verdict.UNSURE)
        else:
            yield mark._replace(confidence=certainty / 100, detector=_DETECTOR)
