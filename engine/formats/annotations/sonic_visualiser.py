"""Sonic Visualiser's annotation layers, as XML."""

from pathlib import Path
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException, ElementTree

from ...core.errors import InputError
from ...runtime import limits
from ..tables.numbers import as_number
from ..tables.text import decode, read_bytes
from .cells import checked_band, checked_span
from .mark import Mark, MarkFile, split_verdict


def read_sonic_visualiser(path: Path) -> MarkFile:
    """Read the boxes, regions and instants in a file of layers. A mark's row is the number of its point."""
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
    found = MarkFile("sonic-visualiser", program="Sonic Visualiser")
    for dataset in root.iter("dataset"):
        if (model := models.get(dataset.get("id"))) is None:
            raise InputError(path, "has points that belong to no layer")
        rate = _number(path, None, model, "sampleRate")
        if rate < 1 or found.sample_rate not in (0, round(rate)):
            raise InputError(path, "its layers do not agree on one sample rate")
        found.sample_rate = round(rate)
        for row, point in enumerate(dataset.iter("point"), len(found.marks) + 1):
            found.marks.append(_read_point(path, row, point, rate))
    return found


def _read_point(path: Path, row: int, point: Element, sample_rate: float) -> Mark:
    """Read one point, which is a region if it has a duration, and a box if it has an extent too."""
    first_frame = _number(path, row, point, "frame")
    frames = _number(path, row, point, "duration") if "duration" in point.attrib else 0
    low_hz = high_hz = None
    if "extent" in point.attrib:
        bottom_hz = _number(path, row, point, "value")
        top_hz = round(bottom_hz + _number(path, row, point, "extent"), 6)
        low_hz, high_hz = checked_band(path, row, bottom_hz, top_hz)
    start_s, end_s = checked_span(path, row, first_frame / sample_rate, (first_frame + frames) / sample_rate)
    label, verdict = split_verdict(point.get("label", ""))
    return Mark(
        row=row,
        file=None,
        start_s=start_s,
        end_s=end_s,
        low_hz=low_hz,
        high_hz=high_hz,
        label=label,
        verdict=verdict,
    )


def _number(path: Path, row: int | None, element: Element, name: str) -> float:
    """Return the number in one of an element's attributes, or refuse the file."""
    if (value := as_number(element.get(name, ""))) is None:
        raise InputError(path, f"{name} should be a number, not {element.get(name, '')!r}", row=row)
    return value
