"""Which column of a timed table holds what."""

from collections.abc import Sequence
from pathlib import Path

from ...core.errors import InputError
from ...runtime.phrases import some
from ..labels.label_rows import LABEL_HEADINGS
from ..tables.sheets import Sheet
from ..tables.table import (
    FILE_HEADINGS,
    AmbiguousTable,
    Picks,
    Table,
    any_table,
    as_number,
    find_table,
    is_media_name,
)
from .cells import as_seconds


def _with_units(*stems: str, units: Sequence[str]) -> tuple[str, ...]:
    return tuple(stem + unit for stem in stems for unit in ("", *units))


_TIME = ("s", "sec", "secs", "seconds", "ms", "msec", "min")
_PITCH = ("hz", "khz")
HEADINGS = {
    "file": ("beginpath", "beginfile", *FILE_HEADINGS),
    "start": _with_units(
        "begintime",
        "start",
        "starttime",
        "begin",
        "onset",
        "onsettime",
        "tstart",
        "from",
        "tmin",
        "mint",
        units=_TIME,
    ),
    "end": _with_units(
        "endtime", "end", "stop", "stoptime", "tend", "to", "tmax", "maxt", "finish", units=_TIME
    ),
    "duration": _with_units("deltatime", "duration", "dur", "length", units=_TIME),
    "low": _with_units(
        *("lowfreq", "low", "lowfrequency", "fmin", "flow", "minfreq", "minf", "freqmin", "bottomfreq"),
        *("minfrequency", "freqlow"),
        units=_PITCH,
    ),
    "high": _with_units(
        *("highfreq", "high", "highfrequency", "fmax", "fhigh", "maxfreq", "maxf", "freqmax", "topfreq"),
        *("maxfrequency", "freqhigh"),
        units=_PITCH,
    ),
    "confidence": ("confidence", "score", "probability", "conf", "prob"),
    "verdict": ("verdict", "valid", "correct"),
    "detector": ("detector",),
    "note": ("note", "notes", "comment", "comments", "remarks"),
    "rule": ("rule",),
    "concept": ("concept",),
}
_OFFSET = _with_units("offset", "offsettime", units=_TIME)
_LABELS = tuple(
    dict.fromkeys(
        (
            *(
                "label",
                "species",
                "annotation",
                "commonname",
                *LABEL_HEADINGS,
                "speciesebirdcode",
                "speciesid",
            ),
            *("annotations", "tag", "eventlabel", "code", "name", "calltype", "soundtype", "type"),
        )
    )
)
_NOT_LABELS = frozenset(
    (
        *(
            "view",
            "beginfile",
            "beginpath",
            "endfile",
            "endpath",
            "begindate",
            "enddate",
            "beginclocktime",
            "endclocktime",
        ),
        *("begindatetime", "date", "time", "site", "recorder", "author", "made", "clocktime", "clip"),
        *("channel", "selection", "observer", "annotator", "indir", "folder", "scientificname", "model"),
    )
)
_SOUNDS_NOT_FILES = frozenset({"top1match", "confidence", "fmin"})


def find_timed_table(path: Path, sheets: Sequence[Sheet], picks: Picks, *, insist: bool) -> Table | None:
    """Unless told to ``insist``, a table of files is not timed just because it gives their lengths."""

    def is_header(keys: list[str]) -> bool:
        has = {role for role, headings in HEADINGS.items() if set(keys) & set(headings)}
        offset = bool(set(keys) & set(_OFFSET))
        if "infile" in keys:
            return "duration" in has and (insist or (offset and bool(set(keys) & _SOUNDS_NOT_FILES)))
        if "start" in has:
            return offset or bool(has & {"end", "duration"})
        return bool(has & {"end", "duration"}) and (offset or ("time" in keys and "file" not in has))

    if table := find_table(path, sheets, is_header, picks):
        return table if insist or picks.get("start") or not _gives_times_of_day(table) else None
    if picks.get("start"):
        named = find_table(path, sheets, lambda keys: set(keys) & set(FILE_HEADINGS), picks)
        return named or any_table(path, sheets, picks)
    return None


def timed_columns(table: Table) -> dict[str, int]:
    """All but the label's. Some programs call the start an offset, and others the end."""
    found = {
        role: table.role(role, keys, repeats=role in ("file", "note")) for role, keys in HEADINGS.items()
    }
    if found["start"] is None:
        found["start"] = table.role("start", (*_OFFSET, *(() if "infile" in table.keys else ("time",))))
    elif found["end"] is None and found["duration"] is None:
        found["end"] = table.role("end", _OFFSET)
    if found["end"] is not None:
        found["end" if table.picks.get("duration") and not table.picks.get("end") else "duration"] = None
    if found["end"] is None and found["duration"] is None:
        raise AmbiguousTable(table.path, "needs a column for the end or the duration of each sound")
    if found["start"] is None and "infile" not in table.keys:
        raise AmbiguousTable(table.path, "needs a column for the start of each sound")
    if "selection" in table.keys:  # Raven's Max Freq is where the sound is loudest.
        found["high"] = table.role("high", ("highfreq", "highfrequency"))
    return {role: column for role, column in found.items() if column is not None}


def label_column(table: Table, taken: dict[str, int], warnings: list[str]) -> int | None:
    """A filled column that is headed like labels, or else the only column of words."""
    if "label" in table.picks:
        return table.picked("label")
    free = [at for at, key in enumerate(table.keys) if key and at not in taken.values()]
    named = [at for key in _LABELS for at in free if table.keys[at] == key]
    others = [at for at in free if at not in named and table.keys[at] not in _NOT_LABELS]
    filled: set[int] = set()
    for _, cells in table.body() if named or others else ():
        filled.update(at for at in named if cells[at])
        filled.update(at for at in others if _is_wording(cells[at]))
        if named and named[0] in filled:
            break
    candidates = [at for at in (*named, *others) if at in filled]
    if len(candidates) > 1:
        headings = [repr(table.header[at]) for at in candidates]
        if candidates[0] not in named or table.keys[candidates[0]] == table.keys[candidates[1]]:
            raise AmbiguousTable(table.path, f"its labels could be in any of {some(headings)}")
        if "commonname" not in table.keys:
            warnings.append(f"labels were taken from {headings[0]}; not used as labels: {some(headings[1:])}")
    return next(iter(candidates or named), None)


def _is_wording(text: str) -> bool:
    """Raven's measurements include contours, which are lists of numbers."""
    return (
        any(map(str.isalpha, text))
        and not is_media_name(text)
        and as_number(text) is None
        and text.casefold() not in ("nan", "na", "-inf")
    )


def _gives_times_of_day(table: Table) -> bool:
    """As a label table does that says when each file began."""
    try:
        start = table.column(HEADINGS["start"])
    except InputError:
        return False
    if start is None or table.column(FILE_HEADINGS, repeats=True) is None:
        return False
    starts = [cells[start] for _, cells in table.head if start < len(cells) and ":" in cells[start]]
    return bool(starts) and all(
        as_seconds(text) is None or (text[2] == ":" and text[:2] != "00") for text in starts if len(text) > 2
    )
