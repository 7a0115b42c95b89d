"""Keeping detections in the database.

A run's rows are one blob that never changes. Only the run and its labels are in the history, so undoing a
million detections takes no longer than undoing one.
"""

import io
import json
import sqlite3
import zipfile
from collections import defaultdict

import numpy as np

from ..core.detections import EFFORT, ROW, DetectionRun, Detections, Provenance
from .edit import Edit


def add_run(edit: Edit, name: str, found: Detections, effort: np.ndarray, source: str = "") -> None:
    """Store the detections of one import or scan.

    ``effort`` says how much of which recordings was searched, and ``source`` tells a scan from other scans.
    """
    execute = edit.database.execute
    (run,) = execute("INSERT INTO runs (name, source) VALUES (?, ?) RETURNING id", (name, source)).fetchone()
    for number, label in enumerate(found.labels):
        execute("INSERT INTO run_labels VALUES (?, ?, ?)", (run, number, edit.label_id(label)))
    provenances = json.dumps(
        [(each.detector, each.rule, each.concept) for each in found.provenances]
    ).encode()
    content = io.BytesIO()
    np.savez(content, rows=found.rows, effort=effort, reasons=np.frombuffer(provenances, np.uint8))
    execute("INSERT OR REPLACE INTO run_arrays VALUES (?, ?)", (run, content.getbuffer()))


def remove_run(edit: Edit, run: int) -> None:
    """Hide a run. Its detections stay in the database, so that this can be undone."""
    edit.database.execute("UPDATE runs SET removed = 1 WHERE id = ?", (run,))


def read_runs(database: sqlite3.Connection) -> tuple[DetectionRun, ...]:
    """Return the runs that have not been removed, oldest first, without their detections."""
    labels: dict[int, list[str]] = defaultdict(list)
    for run, name in database.execute(
        "SELECT run, name FROM run_labels JOIN labels ON id = label ORDER BY run, number"
    ):
        labels[run].append(name)
    rows = database.execute("SELECT id, name, source FROM runs WHERE NOT removed ORDER BY id")
    return tuple(DetectionRun(id_, name, tuple(labels[id_]), source) for id_, name, source in rows)


def read_run(database: sqlite3.Connection, run: DetectionRun) -> tuple[Detections, np.ndarray]:
    """Return a run's detections and its effort, or raise `sqlite3.DatabaseError` if they are damaged."""
    try:
        (content,) = database.execute("SELECT content FROM run_arrays WHERE run = ?", (run.id,)).fetchone()
        with np.load(io.BytesIO(content), allow_pickle=False) as arrays:
            rows, effort = arrays["rows"], arrays["effort"]
            stored = json.loads(arrays["reasons"].tobytes())
        provenances = tuple(Provenance(*each, run=run.id) for each in stored)
        if (rows.dtype, effort.dtype) != (ROW, EFFORT):
            raise ValueError("its arrays have other columns")
        for column, listed in (("label", run.labels), ("reason", provenances)):
            if not ((rows[column] >= 0) & (rows[column] < len(listed))).all():
                raise ValueError("its rows do not fit its lists")
    except (TypeError, ValueError, KeyError, EOFError, MemoryError, zipfile.BadZipFile) as error:
        raise sqlite3.DatabaseError(f"the detections of {run.name} are damaged") from error
    return Detections(rows, run.labels, provenances), effort
