"""Scores inside labels, where detectors put them in a format that has no column for one."""

import re
from collections.abc import Iterable
from typing import NamedTuple

_EARMARKS = re.compile(
    r"(?P<label>.*?) ?"
    r"\[(?P<detector>\S[^\[\]]*?)(?: (?P<score>[01](?:\.\d+)?))?, (?P<status>unverified|verified)\]"
)
_NAME = r"(?:(?:conf(?:idence)?|score|prob(?:ability)?|p)\b ?[:=]? ?)?"
_SCORE = r"(?P<score>0?\.\d+|0,\d+|1[.,]0+|(?:\d\d?(?:[.,]\d+)?|[12]00(?:[.,]0+)?) ?%)"
_AFTER = re.compile(rf"(?P<label>.*?)(?P<gap>^|[-–\s_;:,|=@(\[]{{1,4}}){_NAME}{_SCORE}[)\]]?", re.IGNORECASE)
_BEFORE = re.compile(rf"[(\[]?{_SCORE}(?P<gap>[-–\s_;:,|)\]]{{1,4}})(?P<label>[^\W\d_].*)")
_UNSCALED = re.compile(r"(?P<label>[^\W\d_].*?) ?(?:; ?-?\d+\.\d+|\(-?\d+\.\d\d+\))")
"""A score on another scale, such as a logit, which shows whose the label is but gives no confidence."""
_LONGEST = 300


class Scored(NamedTuple):
    """A label with its score taken out."""

    label: str
    confidence: float | None
    detector: str = ""
    """Set if the text names it."""
    verified: bool = False


def scores_in(labels: Iterable[str]) -> dict[str, Scored]:
    """Return the labels that hold a score, such as ``COYE;0.912``, ``Wren 91%`` or ``Wren (0.9)``.

    A score is a fraction or a percentage, so ``Wren (2)`` has none. ``Song 1.0`` has one only beside other
    labels that do. Chirpity writes 200% for what a person has confirmed.
    """
    scores, is_sure = {}, False
    for text in labels:
        if len(text) > _LONGEST:
            continue
        if own := _EARMARKS.fullmatch(text):
            confidence = float(own["score"]) if own["score"] else None
            scores[text] = Scored(own["label"], confidence, own["detector"], own["status"] == "verified")
            is_sure = True
        elif (found := _UNSCALED.fullmatch(text)) and not re.search(r"[;(] ?(0\.\d+|1\.0+)\)?$", text):
            scores[text], is_sure = Scored(found["label"], None), True
        elif found := _AFTER.fullmatch(text) or _BEFORE.fullmatch(text):
            number = found["score"].replace(",", ".")
            value = round(float(number[:-1]) / 100, 12) if number.endswith("%") else float(number)
            scores[text] = Scored(found["label"], None if value > 1 else value, verified=value > 1)
            is_sure = is_sure or number != "1.0" or bool(found["gap"].strip(" _-"))
    return scores if is_sure else {}
