"""Telling a detector's scores: by a column's heading and cells, or inside a label."""

import re
from collections.abc import Collection, Iterable
from typing import NamedTuple

from ..tables.numbers import as_number

_EARMARKS = re.compile(
    r"(?P<label>.*?) ?"
    r"\[(?P<detector>\S[^\[\]]*?)(?: (?P<score>[01](?:\.\d+)?))?, (?P<status>unverified|verified)\]"
)
_NAME = r"(?:(?:conf(?:idence)?|score|prob(?:ability)?|p)\b ?[:=]? ?)?"
_FRACTION = r"0?\.\d+|0,\d+|1[.,]0+|\d(?:\.\d+)?e-\d\d|(?<=;)[01]"
_SCORE = rf"(?P<score>{_FRACTION}|(?:\d\d?(?:[.,]\d+)?|[12]00(?:[.,]0+)?) ?%)"
_AFTER = re.compile(rf"(?P<label>.*?)(?P<gap>^|[-–\s_;:,|=@(\[]{{1,4}}){_NAME}{_SCORE}[)\]]?", re.IGNORECASE)
_BEFORE = re.compile(rf"[(\[]?{_SCORE}(?P<gap>[-–\s_;:,|)\]]{{1,4}})(?P<label>[^\W\d_].*)")
_UNSCALED = re.compile(r"(?P<label>[^\W\d_].*?) ?(?:; ?-?\d+\.\d+|\(-?\d+\.\d\d+\))")
"""A score on another scale, such as a logit, which shows whose the label is but gives no confidence."""
_MAY_BE_A_NUMBERING = re.compile(r".*([-_ ]\d[.,]\d|;[01])")
_LONGEST = 300


class Scored(NamedTuple):
    """A label with its score taken out."""

    label: str
    confidence: float | None
    detector: str = ""
    """Set if the text names it."""
    verified: bool = False


def is_like_a_score(key: str) -> bool:
    """Return whether a heading key is such as ``class_prob`` or ``BirdNET score`` has."""
    return re.search(r"conf(idence|$)|scores?$|prob(abilit|s?$)|logit|likelihood|similarity", key) is not None


def are_grades(cells: Iterable[str]) -> bool:
    """Return whether cells are as people grade their marks: in words, up to 10, or in round percents."""
    values = (as_number(text.removesuffix("%")) for text in cells)
    return all(value is None or value in range(11) or value in range(0, 101, 5) for value in values)


def scores_in(labels: Collection[str]) -> dict[str, Scored]:
    """Return the labels that hold a score, such as ``COYE;0.912``, ``Wren 91%`` or ``Wren (0.9)``.

    A score is a fraction or a percentage, so ``Wren (2)`` has none. ``Song 1.0`` and ``Wren;1`` have
    one only beside other labels that do. Chirpity writes 200% for what a person has confirmed.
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
            is_sure = is_sure or not _MAY_BE_A_NUMBERING.fullmatch(text)
    are_fractions = any(0 < (score.confidence or 0) < 1 for score in scores.values())
    return scores if is_sure or (are_fractions and len(scores) == len(set(labels) - {""})) else {}
