"""The files that recorders and programs leave beside their results, known by their names."""

import re
from pathlib import Path

_COMPANIONS = {
    r".*(analysis_params|(analyze|train)-params)\.csv": "is BirdNET's settings",
    r".*selectiontable\.list\.txt": "is BirdNET's list of the files that it analysed",
    r"(.*[-_. ])?log\.txt": "is a log",
    r"idsummary\.csv": "is Kaleidoscope's count of each species",
    r"gps\.csv": "is a list of positions",
    r".*_duration\.txt": "is Nighthawk's note of a recording's length",
    r"config\.txt": "is a recorder's settings",
    r".*_summary\.txt": "is a recorder's summary",
    r"readme.*": "is a read-me file",
    r"~\$.*": "is Excel's lock on an open workbook",
}
_NIGHTHAWK_RANK = re.compile(r"(.*)_(order|family|group|species)\.csv")
_RESULTS_NAME = re.compile(
    r"\.birdnet\.(results|selection)|birdnet_(selectiontable\.txt|combinedtable|kaleidoscope|rtable)"
    r"|\.selections\.txt$|(^|_)(scores|hawkears|labels|detections|raven|audacity)\.(txt|csv)$"
    r"|^(id|cluster)\.csv$|\.textgrid$|\.svl$|\.wav\.data$",
    re.IGNORECASE,
)


def companion_by_name(path: Path) -> str | None:
    """Return what a file's name says that it is, such as "is a log", or None if the name says nothing."""
    names = (what for pattern, what in _COMPANIONS.items() if re.fullmatch(pattern, path.name, re.IGNORECASE))
    return next(names, None)


def working_table(path: Path) -> str | None:
    """Return what a file is, if it holds the detections at one rank that Nighthawk then merged."""
    rank = _NIGHTHAWK_RANK.fullmatch(path.name)
    if rank and path.with_name(f"{rank[1]}_detections.csv").is_file():
        return "is Nighthawk's working table for one rank, beside its detections"
    return None


def is_named_as_results(path: Path) -> bool:
    """Return whether a file is named as programs name their marks, and so matters even if unreadable."""
    return _RESULTS_NAME.search(path.name) is not None
