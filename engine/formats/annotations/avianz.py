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
from .mark import Mark, MarkFile, is_unnamed, unqualified

_DETECTOR = "AviaNZ"


def read_avianz(path: Path) -> MarkFile:
    """A mark's row is the number of its segment."""
    text = decode(path, read_bytes(path, limits.MARKUP_BYTES, "an AviaNZ file"))
    found = MarkFile("avianz")
    try:
        entries = json.loads(text)
        if entries and (isinstance(entries[0], dict) or entries[0][0] == -1):
            header = entries.pop(0)
            operator = header.get("Operator") if isinstance(header, dict) else header[2]
            found.detector = _DETECTOR * (operator == "Auto")
        for number, (start_s, end_s, low_hz, high_hz, labels) in enumerate(entries, 1):
            span = checked_span(path, number, float(start_s), float(end_s))
            # The earliest files give the band as a share of the picture's height, which says nothing in Hz.
            edges = sorted((float(low_hz), float(high_hz)))
            band = checked_band(path, number, *edges) if not edges[1] <= 1 else (None, None)
            found.marks += _labelled(Mark(number, None, *span, *band), labels)
    except (
        ValueError,
        TypeError,
        KeyError,
        IndexError,
        AttributeError,
        RecursionError,
        OverflowError,
    ) as error:
        raise InputError(path, f"is damaged, or is not an AviaNZ file ({error})") from error
    return found


def _labelled(mark: Mark, labels: Any) -> Iterator[Mark]:
    for each in [labels] if isinstance(labels, str) else labels or [""]:
        if isinstance(each, str):
            label, verdict = unqualified(each)
            yield mark._replace(label="" if is_unnamed(label) else label, verdict=verdict)
            continue
        label, certainty = tidy_name(each["species"]), float(each.get("certainty", 100))
        if not 0 <= certainty <= 100:
            raise ValueError(f"a certainty is {certainty:g}")
        named = mark._replace(
            label="" if is_unnamed(label) else label, note=tidy_name(each.get("calltype") or "")
        )
        if certainty == 100 or not named.label:
            yield named
        elif each.get("filter", "M") == "M":
            yield named._replace(verdict=Verdict.UNSURE)
        else:
            yield named._replace(confidence=certainty / 100, detector=_DETECTOR)
