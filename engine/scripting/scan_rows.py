"""A scan's tables as lists of dicts."""

import csv
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from ..formats.scans.writing import DETECTIONS, FILES, SCORES
from ..formats.tables.csv_out import unescape_formula

Row = dict[str, Any]

_DECIMALS = ("start", "end", "low_hz", "high_hz", "score", "seconds", "left", "right", "top", "bottom")
_PARSERS: Mapping[str, Callable[[str], object]] = {
    **dict.fromkeys(_DECIMALS, float),
    **dict.fromkeys(("song", "instance", "sample_rate"), int),
    "present": lambda cell: cell == "1",
}


class ScanRows(list[Row]):
    """A scan's detections, a dict for each, with its other two tables beside them.

    ``pandas.DataFrame`` takes each list as it is. The keys are the columns of the scan's CSV files, and a
    number that a row lacks is None.

    Attributes
    ----------
    columns : tuple of str
        The keys of a detection, for a table that must have them even when nothing was found.
    files : list of dict
        Every file, with its ``status``, its ``seconds`` and its ``start_time``.
    scores : list of dict
        The ``score`` of each file and label, and whether it is ``present``. A file that could not be read,
        or could not have held the label, has no row: only a row says that a bird was absent.
    """

    def __init__(
        self,
        detections: Iterable[Row] = (),
        columns: tuple[str, ...] = (),
        files: Iterable[Row] = (),
        scores: Iterable[Row] = (),
    ) -> None:
        super().__init__(detections)
        self.columns = columns
        self.files = list(files)
        self.scores = list(scores)


def read_scan_rows(folder: Path) -> ScanRows:
    """Read the tables that a scan has just written."""
    return ScanRows(
        _rows(folder / DETECTIONS),
        columns=tuple(next(_cells(folder / DETECTIONS))),
        files=_rows(folder / FILES),
        scores=_rows(folder / SCORES),
    )


def _rows(path: Path) -> Iterator[Row]:
    rows = _cells(path)
    header = next(rows)
    texts: dict[str, str] = {}  # The same files and labels fill row after row, and are kept once.
    for cells in rows:
        row: Row = {}
        for key, cell in zip(header, cells, strict=True):
            if key in _PARSERS:
                row[key] = _PARSERS[key](cell) if cell else None
            else:
                row[key] = texts.setdefault(cell, unescape_formula(cell))
        yield row


def _cells(path: Path) -> Iterator[list[str]]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        yield from csv.reader(file)
