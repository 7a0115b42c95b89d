"""Sonic Visualiser's annotation layers, as XML."""

from pathlib import Path
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException, ElementTree

from ...core.errors import InputError
from ...runtime import limits
from ..tables.table import as_number
from ..tables.text import decode, read_bytes
from .cells import checked_band, checked_span
from .mark import Mark, MarkFile, unqualified


def read_sonic_visualiser(path: Path) -> MarkFile:
    """Boxes, regions and instants. A mark's row is the number of its point."""
    text = decode(path, read_bytes(path, limits.MARKUP_BYTES, "an XML file"))
    try:
        root = ElementTree.fromstring(text.lstrip())
    except DefusedXmlException as error:
        raise InputError(path, "declares XML entities, which Earmark does not expand") from error
    except (ParseError, ValueError, LookupError) as error:
        raise InputError(path, f"is damaged, or is not XML ({error})") from error
    models = {model.get("dataset"): model for model in root.iter("model") if model.get("type") == "sparse"}
    if root.tag != "sv" or not models:
        raise InputError(path, "is XML, but holds no Sonic Visualiser annotation layer")
    found = MarkFile("sonic-visualiser")
    for dataset in root.iter("dataset"):
        if (model := models.get(dataset.get("id"))) is None:
            raise InputError(path, "has points that belong to no layer")
        if (rate := _number(path, None, model, "sampleRate")) < 1 or found.sample_rate not in (
            0,
            round(rate),
        ):
            raise InputError(path, "its layers do not agree on one sample rate")
        found.sample_rate = round(rate)
        for row, point in enumerate(dataset.iter("point"), len(found.marks) + 1):
            first = _number(path, row, point, "frame")
            frames = _number(path, row, point, "duration") if "duration" in point.attrib else 0
            band = (None, None)
            if "extent" in point.attrib:
                low_hz = _number(path, row, point, "value")
                band = checked_band(path, row, low_hz, round(low_hz + _number(path, row, point, "extent"), 6))
            span = checked_span(path, row, first / rate, (first + frames) / rate)
            label, verdict = unqualified(point.get("label", ""))
            found.marks.append(Mark(row, None, *span, *band, label, verdict=verdict))
    return found


def _number(path: Path, row: int | None, element: Element, name: str) -> float:
    if (value := as_number(element.get(name, ""))) is None:
        raise InputError(path, f"{name} should be a number, not {element.get(name, '')!r}", row=row)
    return value
