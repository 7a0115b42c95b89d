"""The headings that plain timed tables give their columns, each as its `heading_key`.

In a tuple, an earlier heading is preferred to a later one.
"""

from collections.abc import Sequence

from ..labels.label_rows import LABEL_HEADINGS
from ..tables.table import FILE_HEADINGS

_TIME_UNITS = ("s", "sec", "secs", "seconds", "ms", "msec", "min")
_FREQUENCY_UNITS = ("hz", "khz")


def _with_units(stems: str, units: Sequence[str]) -> tuple[str, ...]:
    """Return each of some words by itself and with each unit after it, as in ``start_ms``."""
    return tuple(stem + unit for stem in stems.split() for unit in ("", *units))


ROLE_HEADINGS = {
    "file": ("beginpath", "beginfile", *FILE_HEADINGS),
    "start": _with_units(
        "begintime start starttime begin onset onsettime tstart from tmin mint windowstart", _TIME_UNITS
    ),
    "end": _with_units("endtime end stop stoptime tend to tmax maxt finish windowend", _TIME_UNITS),
    "duration": _with_units("deltatime duration dur length", _TIME_UNITS),
    "low": _with_units(
        "lowfreq low lowfrequency lowf fmin flow minfreq minf freqmin bottomfreq minfrequency freqlow",
        _FREQUENCY_UNITS,
    ),
    "high": _with_units(
        "highfreq high highfrequency highf fmax fhigh maxfreq maxf freqmax topfreq maxfrequency freqhigh",
        _FREQUENCY_UNITS,
    ),
    "confidence": ("confidence", "score", "probability", "conf", "prob"),
    "verdict": ("verdict", "valid", "correct"),
    "detector": ("detector",),
    "note": ("note", "notes", "comment", "comments", "remarks"),
    "rule": ("rule",),
    "concept": ("concept",),
}
"""The headings of every role but the label."""

OFFSET_HEADINGS = _with_units("offset offsettime", _TIME_UNITS)
"""The end of a sound in a table that has a start, and otherwise its start."""

BEST_LABEL_HEADINGS = ("label", "species", "annotation", "commonname")
MARK_LABEL_HEADINGS = (
    *BEST_LABEL_HEADINGS,
    *(key for key in LABEL_HEADINGS if key not in BEST_LABEL_HEADINGS),
    *("speciesebirdcode", "speciesid", "annotations", "tag", "eventlabel", "code", "name"),
    *("calltype", "soundtype", "type"),
)
"""The headings of the label."""

NOT_LABEL_HEADINGS = frozenset(
    (
        *("view", "begindate", "enddate", "begindatetime", "date", "time", "clocktime", "made", "model"),
        *("site", "location", "recorder", "folder", "author", "observer", "annotator", "channel", "clip"),
        *("selection", "id", "fold", "count", "checked", "verified", "measurementnote"),
        *("habitat", "weather", "recordist", "tier", "table", "sourcefile", "sourcetable"),
    )
)
"""Columns that say where a row comes from, and so are never taken for labels, whatever they hold."""
