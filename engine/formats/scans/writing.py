"""Writing the folder of tables that a scan leaves."""

import hashlib
import json
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from ...core.errors import InputError, os_cause
from ...core.grading import fires
from ...core.medium import Medium
from ...core.recording import FileHeader
from ...runtime.atomic_files import move, write_file
from ..tables.csv_out import Warn, csv_rows

if TYPE_CHECKING:  # It brings in every method, which reading a scan can do without.
    from ...model import Model

FORMAT, VERSION = "earmark-scan", 1
SCAN_JSON, FILES, SCORES, DETECTIONS = "scan.json", "files.csv", "scores.csv", "detections.csv"
WORK_FOLDER = ".progress"
COLUMNS = {
    FILES: ("file", "status", "seconds", "message", "start_time", "recorder", "sample_rate", "fingerprint"),
    SCORES: ("file", "label", "score", "present"),
    DETECTIONS: ("file", "start", "end", "low_hz", "high_hz", "label", "score", "rule", "concept"),
}
_FURTHER_COLUMNS = {
    Medium.AUDIO: ("song",),
    Medium.IMAGES: ("left", "right", "top", "bottom"),
    Medium.FEATURES: ("instance",),
}
"""The last columns of detections.csv: the song of a sound, or the place of any other instance."""
HIT = np.dtype(
    [
        *((f"edge_{side}", "<f8") for side in range(4)),
        *((name, "<i4") for name in ("instance", "rule", "concept")),
        ("match", "<f4"),
    ]
)
"""A box, its row in the bag unless it is a sound, and the places of a rule and a concept in the model."""


@dataclass(frozen=True)
class ScanInfo:
    """What was scanned and with which rules, as scan.json holds it."""

    source: Path
    """The folder that the paths in the tables start from."""
    medium: Medium
    model: str
    """A digest that tells its rules from any others."""
    labels: tuple[str, ...]
    """The labels that had a rule in force."""
    channel: int


class ScanTables:
    """The three tables of a scan, while they are being written."""

    def __init__(
        self, write_row: Mapping[str, Callable[[Any], object]], model: "Model", medium: Medium
    ) -> None:
        self._write_row = write_row
        self._model = model
        self._medium = medium
        self._concepts = list(model.concepts)

    def add_file(self, header: FileHeader) -> None:
        """Add a file's row to files.csv."""
        path, fingerprint, info, origin = header
        reading = (info.status.value, round(info.seconds, 6), info.message)
        self._write_row[FILES](
            (path, *reading, origin.start_time, origin.recorder, info.sample_rate or "", fingerprint or "")
        )

    def add_scores(self, path: str, scores: np.ndarray, unheard: Collection[str] = ()) -> None:
        """Add a file's score for each label to scores.csv, except those that it could not have held."""
        labels = self._model.labels
        for label, score, present in zip(labels, scores.tolist(), fires(scores).tolist(), strict=True):
            # Rounding must not put a score on the other side of one half, or on it.
            rounded = max(round(score, 4), 0.5001) if present else min(round(score, 4), 0.4999)
            if label not in unheard:
                self._write_row[SCORES]((path, label, rounded, int(present)))

    def add_detections(self, path: str, hits: np.ndarray, songs: Sequence[int | None]) -> None:
        """Add a file's rows of `HIT` to detections.csv. A sound's song is None if it is not known."""
        for at, (*box, instance, position, concept, match) in enumerate(hits.tolist()):
            rule = self._model.rules[position]
            evidence = (rule.label, round(match, 4), rule.id, self._concepts[concept])
            if self._medium is Medium.AUDIO:
                self._write_row[DETECTIONS](
                    (path, *map(round, box, (4, 4, 1, 1)), *evidence, songs[at] or "")
                )
            else:
                place = [round(edge, 1) for edge in box] if self._medium is Medium.IMAGES else [instance + 1]
                self._write_row[DETECTIONS]((path, "", "", "", "", *evidence, *place))


@contextmanager
def writing_scan(out: Path, model: "Model", info: ScanInfo, warn: Warn) -> Iterator[ScanTables]:
    """Give a scan's tables to be filled, and then put them in ``out`` with their description.

    The earlier tables stay until all the new ones are whole, and the two are never there together.
    """
    work = out / WORK_FOLDER
    columns = {**COLUMNS, DETECTIONS: (*COLUMNS[DETECTIONS], *_FURTHER_COLUMNS[info.medium])}
    for leftover in work.glob(".*.part"):
        leftover.unlink(missing_ok=True)
    with ExitStack() as stack:
        rows = {
            name: stack.enter_context(csv_rows(work / name, header, warn=warn))
            for name, header in columns.items()
        }
        yield ScanTables(rows, model, info.medium)
    facts = {
        "format": FORMAT,
        "version": VERSION,
        "source": str(info.source),
        "medium": info.medium.name.lower(),
        "model": info.model,
        "labels": info.labels,
        "channel": info.channel,
        "tables": {name: table_digest(work / name) for name in COLUMNS},
    }
    write_file(work / SCAN_JSON, json.dumps(facts, indent=1).encode())
    _put_in_place(work, out)


def table_digest(path: Path) -> str:
    """Return the SHA-256 of a table, by which an edit to it is noticed."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _put_in_place(work: Path, out: Path) -> None:
    """Replace the old tables. scan.json goes first and comes last, so a folder with one is whole.

    If one of them cannot be moved, as on Windows while Excel has it open, all the old ones are put back.
    """
    old = {name: work / f".{name}.part" for name in (SCAN_JSON, *COLUMNS) if (out / name).is_file()}
    moves = [(out / name, aside) for name, aside in old.items()]
    moves += [(work / name, out / name) for name in (*COLUMNS, SCAN_JSON)]
    for done, (source, target) in enumerate(moves):
        try:
            move(source, target)
        except OSError as error:
            with suppress(OSError):
                for before, after in reversed(moves[:done]):
                    move(after, before)
            table = source if source.parent == out else target
            cause = f"cannot be replaced: {os_cause(error)}. Scanning again does only what is left"
            raise InputError(table, cause) from error
    for aside in old.values():
        with suppress(OSError):
            aside.unlink()
