"""Reading a scan's folder back, exactly as it was written."""

import csv
import json
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path, PureWindowsPath

import numpy as np

from ...core.detections import DEAD_MICROPHONE, EARMARK, ROW, UNHEARD, Detections, Provenance
from ...core.errors import InputError, os_cause
from ...core.medium import Medium
from ...core.origin import Origin
from ...core.recording import FileHeader, FileInfo, ReadStatus
from ...core.stored_paths import stored_path
from ...runtime import limits
from ...runtime.progress import Progress
from ..tables.csv_out import unescape_formula
from ..tables.text import read_bytes
from .writing import COLUMNS, DETECTIONS, FILES, FORMAT, SCAN_JSON, SCORES, VERSION, ScanInfo, table_digest

_REWRITE = "scan again into the same folder, which writes the tables afresh and redoes nothing"
_FAULTS = (ValueError, TypeError, KeyError, RecursionError, csv.Error)
_CLOCK_TICK_S = 2  # The coarsest that a file system keeps times of change in.


@dataclass(frozen=True, eq=False)
class Scan:
    """A scan of audio, read from its folder."""

    about: ScanInfo
    digest: str
    """The digests of files.csv and detections.csv, joined."""
    files: list[FileHeader]
    found: Detections
    """The detections, in no order. Their ``recording`` counts into ``files``."""
    unheard: np.ndarray
    """The `UNHEARD` pairs, whose ``recording`` counts into ``files`` too."""


def scan_folder_of(path: Path) -> Path | None:
    """Return the scan folder that a folder, its scan.json or its detections.csv stands for, if any.

    A detections.csv that has been edited is a table like any other.
    """
    folder = path.parent if path.name in (SCAN_JSON, DETECTIONS) else path
    if not (folder / SCAN_JSON).is_file():
        return None
    if path.name != DETECTIONS:
        return folder
    with suppress(InputError, OSError):
        return folder if _read_about(folder)[1][DETECTIONS] == _digest(path) else None


def read_scan(folder: Path, progress: Progress) -> Scan:
    """Read the files and the detections of a scan of audio.

    A table that has changed is refused, since rows that a spreadsheet cut off would read as absences.
    """
    about, digests = _read_about(folder)
    if about.medium is not Medium.AUDIO:
        raise InputError(folder, f"is a scan of {about.medium}, and only one of audio can be imported")
    path = folder / FILES
    try:
        progress.stage("Reading the scan")
        files = [_file_header(*cells) for cells in _rows(path, digests, progress)]
        path = folder / DETECTIONS
        found = _detections(_rows(path, digests, progress), files, about)
        path = folder / SCORES
        unheard = _unheard(path, digests, files, found, progress)
    except OSError as error:
        raise InputError(path, f"cannot be opened: {os_cause(error)}; {_REWRITE}") from error
    except _FAULTS as error:
        raise InputError(path, f"is not as a scan writes it ({error}); {_REWRITE}") from error
    return Scan(about, digests[FILES] + digests[DETECTIONS], files=files, found=found, unheard=unheard)


def _read_about(folder: Path) -> tuple[ScanInfo, dict[str, str]]:
    """Return what scan.json says, and the digests of its tables."""
    path = folder / SCAN_JSON
    try:
        facts = json.loads(read_bytes(path, limits.MARKUP_BYTES, "a scan's description"))
        if facts["format"] != FORMAT:
            raise ValueError
        if facts["version"] > VERSION:
            raise InputError(path, "was written by a newer Earmark; upgrade to import it")
        about = ScanInfo(
            source=stored_path(facts["source"]),
            medium=Medium[str(facts["medium"]).upper()],
            model=str(facts["model"]),
            labels=tuple(map(str, facts["labels"])),
            channel=facts["channel"],
        )
        return about, {name: str(facts["tables"][name]) for name in COLUMNS}
    except _FAULTS as error:
        raise InputError(path, f"does not describe a scan; {_REWRITE}") from error


def _digest(path: Path) -> str:
    """Return a table's digest, reading it only once between recognising a scan and importing it."""
    status = path.stat()
    if time.time() - status.st_mtime < _CLOCK_TICK_S:  # A further edit might not change its time.
        return table_digest(path)
    return _digest_of_version(path, (status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns))


@lru_cache(4)
def _digest_of_version(path: Path, version: tuple[int, ...]) -> str:
    return table_digest(path)


def _rows(path: Path, digests: dict[str, str], progress: Progress) -> Iterator[list[str]]:
    """Yield the rows of a table, after checking its digest and its header."""
    if _digest(path) != digests[path.name]:
        raise InputError(path, f"has been changed since the scan wrote it; {_REWRITE}")
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = csv.reader(file)
        if next(rows, [])[: len(COLUMNS[path.name])] != list(COLUMNS[path.name]):
            raise ValueError("its header differs")
        for number, cells in enumerate(rows):
            if not number % 20_000:
                progress.check()
                if number >= limits.SCAN_ROWS and path.name != SCORES:  # No score is kept.
                    cause = f"has over {limits.SCAN_ROWS:,} rows; scan a part of the season at a time"
                    raise InputError(path, cause)
            yield cells


def _file_header(
    name: str, status: str, seconds: str, message: str, start: str, recorder: str, rate: str, fingerprint: str
) -> FileHeader:
    path = unescape_formula(name)
    origin = Origin(start, unescape_formula(recorder))
    if path.startswith("/") or PureWindowsPath(path).is_absolute() or ".." in path.split("/"):
        raise ValueError(f"{path} lies outside the scanned folder")
    if not 0 <= float(seconds) < 1e8:
        raise ValueError(f"{path} cannot last {seconds} s")
    origin.start(None)  # Raises if the time is malformed.
    info = FileInfo(ReadStatus(status), float(seconds), int(rate or 0), unescape_formula(message))
    return FileHeader(path, fingerprint or None, info, origin)


def _detections(rows: Iterator[list[str]], files: list[FileHeader], about: ScanInfo) -> Detections:
    places = {file.path: at for at, file in enumerate(files)}
    labels = {label: at for at, label in enumerate(about.labels)}
    reasons: dict[tuple[str, str], int] = defaultdict(lambda: len(reasons))
    numbers = (
        (
            *(places[unescape_formula(file)], labels[unescape_formula(label)], reasons[rule, concept]),
            *(float(start), float(end), float(low), float(high), float(score)),
            int(song[0] or 0) if song else 0,  # Release 0.1.0 wrote no such column.
        )
        for file, start, end, low, high, label, score, rule, concept, *song in rows
    )
    found = np.fromiter(numbers, ROW)
    provenances = tuple(
        Provenance(EARMARK, unescape_formula(rule), unescape_formula(concept)) for rule, concept in reasons
    )
    return Detections(found, about.labels, provenances)


def _unheard(
    path: Path, digests: dict[str, str], files: list[FileHeader], found: Detections, progress: Progress
) -> np.ndarray:
    """Return the pairs of a file that was read and a label for which scores.csv has no row.

    Such a file has the cause in its message, so most scans' scores, which may be millions, are never read.
    """
    doubtful = {
        file.path: at
        for at, file in enumerate(files)
        if file.info.message and file.info.status is not ReadStatus.FAILED
    }
    causes = (DEAD_MICROPHONE, "not analysed")
    needed = any(cause in files[at].info.message for at in doubtful.values() for cause in causes)
    if not needed and not (doubtful and path.is_file() and _digest(path) == digests[SCORES]):
        return np.zeros(0, UNHEARD)
    labels = {label: at for at, label in enumerate(found.labels)}
    # Looking a cell up as it is spelt is much quicker than unescaping each.
    places, columns = (
        {f"'{name}": at for name, at in names.items() if unescape_formula(f"'{name}") == name} | names
        for names in (doubtful, labels)
    )
    missing = np.zeros((len(files), len(labels)), bool)
    missing[list(doubtful.values())] = True
    scored = (
        places[cells[0]] * len(labels) + columns[cells[1]]
        for cells in _rows(path, digests, progress)
        if cells[0] in places and cells[1] in columns
    )
    missing.flat[np.fromiter(scored, np.intp)] = False
    missing[found.rows["recording"], found.rows["label"]] = False
    unheard = np.zeros(missing.sum(), UNHEARD)
    unheard["recording"], unheard["label"] = np.nonzero(missing)
    return unheard
