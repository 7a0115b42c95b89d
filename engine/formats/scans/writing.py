"""Writing the folder of tables that a scan leaves."""

import hashlib
import json
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from ...core.errors import InputError, os_cause
from ...core.grading import fires
from ...core.medium import Medium
from ...core.origin import Origin
from ...core.recording import FileInfo
from ...runtime.atomic_files import write_file
from ..tables.csv_out import csv_rows

if TYPE_CHECKING:  # It brings in every method, which reading a scan can do without.
    from ...model import Model

FORMAT, VERSION = "earmark-scan", 1
ABOUT, FILES, SCORES, DETECTIONS = "scan.json", "files.csv", "scores.csv", "detections.csv"
WORK_FOLDER = ".progress"
COLUMNS = {
    FILES: ("file", "status", "seconds", "message", "start_time", "recorder", "sample_rate", "fingerprint"),
    SCORES: ("file", "label", "score", "present"),
    DETECTIONS: ("file", "start", "end", "low_hz", "high_hz", "label", "score", "rule", "concept"),
}
_PLACES = {
    Medium.AUDIO: (),
    Medium.IMAGES: ("left", "right", "top", "bottom"),
    Medium.FEATURES: ("instance",),
}
"""Further columns of detections.csv, for instances that have no time or band."""
HIT = np.dtype(
    [
        *((f"edge_{side}", "<f8") for side in range(4)),
        *((name, "<i4") for name in ("instance", "rule", "concept")),
        ("match", "<f4"),
    ]
)
"""A box, its row in the bag unless it is a sound, and the places of a rule and a concept in the model."""
WriteFile = Callable[[str, str | None, FileInfo, Origin, tuple[np.ndarray, np.ndarray] | None], None]
"""Takes a path, a fingerprint, its info, its origin, and its scores and hits unless it failed."""


@dataclass(frozen=True)
class ScanInfo:
    source: Path
    medium: Medium
    model: str
    """A digest that tells its rules from any others."""
    labels: tuple[str, ...]
    """Those that had a rule in force."""
    channel: int


@contextmanager
def writing_scan(out: Path, model: "Model", about: ScanInfo) -> Iterator[WriteFile]:
    """The earlier tables stay until all the new ones are whole, and the two are never there together."""
    work, concepts = out / WORK_FOLDER, list(model.concepts)
    columns = {**COLUMNS, DETECTIONS: (*COLUMNS[DETECTIONS], *_PLACES[about.medium])}
    for leftover in work.glob(".*.part"):
        leftover.unlink(missing_ok=True)
    with ExitStack() as stack:
        rows = {name: stack.enter_context(csv_rows(work / name, header)) for name, header in columns.items()}

        def write(
            path: str,
            fingerprint: str | None,
            info: FileInfo,
            origin: Origin,
            found: tuple[np.ndarray, np.ndarray] | None,
        ) -> None:
            more = (origin.start_time, origin.recorder, info.sample_rate or "", fingerprint or "")
            rows[FILES]((path, info.status.value, round(info.seconds, 6), info.message, *more))
            if found is None:  # With no scores, it can never be read as an absence.
                return
            scores, hits = found
            for label, score, present in zip(
                model.labels, scores.tolist(), fires(scores).tolist(), strict=True
            ):
                # Rounding must not put a score on the other side of one half, or on it.
                rounded = max(round(score, 4), 0.5001) if present else min(round(score, 4), 0.4999)
                rows[SCORES]((path, label, rounded, int(present)))
            for *box, instance, position, concept, match in hits.tolist():
                rule = model.rules[position]
                why = (rule.label, round(match, 4), rule.id, concepts[concept])
                if about.medium is Medium.AUDIO:
                    rows[DETECTIONS]((path, *map(round, box, (4, 4, 1, 1)), *why))
                else:
                    place = (
                        [round(edge, 1) for edge in box] if about.medium is Medium.IMAGES else [instance + 1]
                    )
                    rows[DETECTIONS]((path, "", "", "", "", *why, *place))

        yield write
    facts = {"format": FORMAT, "version": VERSION, **vars(about), "source": str(about.source)}
    facts["tables"] = {name: table_digest(work / name) for name in COLUMNS}
    write_file(work / ABOUT, json.dumps({**facts, "medium": about.medium.name.lower()}, indent=1).encode())
    _put_in_place(work, out)


def table_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _put_in_place(work: Path, out: Path) -> None:
    """The description goes first and comes last, so a folder that has one is whole."""
    try:
        for name in (ABOUT, *COLUMNS):
            (out / name).unlink(missing_ok=True)
        for name in (*COLUMNS, ABOUT):
            (work / name).replace(out / name)
    except OSError as error:
        cause = f"cannot be replaced: {os_cause(error)}; close it if it is open, and scan again"
        raise InputError(error.filename or out, cause) from error
