"""Reading and writing a project's database."""

import json
import os
import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime, tzinfo
from pathlib import Path
from typing import Any

import numpy as np

from ..core.detections import DetectionRun, Detections
from ..core.errors import InputError
from ..core.medium import Medium
from ..core.origin import Origin, time_zone
from ..core.recording import FileInfo, Recording
from ..core.species import Species, label_order
from ..media.library import Library
from ..runtime.author import default_author
from .database import transaction
from .detection_store import read_run, read_runs
from .edit import Edit, ModelEdits
from .journal import HistoryEntry, replay, watch
from .queries import read_history, read_recordings
from .schema import upgrade

DATABASE = "project.sqlite"


@dataclass(frozen=True)
class ModelRecord:
    id: int
    path: Path
    created: str
    data_digest: str
    """Of the recordings and labels that it was learnt from."""
    author: str
    summary: str

    @property
    def scores_path(self) -> Path:
        return self.path.with_suffix(".scores")


@dataclass(frozen=True)
class ProjectFolder:
    """A handle that any thread may use: each call has its own connection, and commits before it returns."""

    folder: Path
    author: str = field(default_factory=default_author, compare=False)
    """Whose name goes on the edits made through it."""

    @classmethod
    def create(cls, folder: Path) -> "ProjectFolder":
        """Start a database in an existing folder."""
        project = cls(folder.absolute())
        with project._transaction(new=True) as database:
            upgrade(database, folder / DATABASE, new=True)
        return project

    @classmethod
    def open(cls, folder: Path) -> "ProjectFolder":
        folder = folder.parent if folder.name == DATABASE else folder
        if not (folder / DATABASE).is_file():
            cause = (
                f"is not an Earmark project: it has no {DATABASE}" if folder.exists() else "no such project"
            )
            raise InputError(folder, cause)
        project = cls(folder.resolve())
        with project._transaction() as database:
            upgrade(database, project.folder / DATABASE)
        return project

    @property
    def name(self) -> str:
        return self.folder.name.removesuffix(".earmark")

    @property
    def cache_folder(self) -> Path:
        return self.folder / "cache"

    def setting(self, key: str, default: Any = None) -> Any:
        with self._transaction() as database:
            row = database.execute("SELECT value FROM settings WHERE key = ?", (key,)).fetchone()
        return default if row is None else json.loads(row[0])

    def set_setting(self, key: str, value: Any) -> None:
        """For what is no edit, such as the view. It is not in the history."""
        with self._transaction() as database:
            Edit(database, self.author, _now()).set_setting(key, value)

    def audio_folder(self) -> Path:
        """Images are found in the same way, and an IDX file of them stands where a folder would."""
        return self._find(self.setting("audio_folder"), "")

    def library(self) -> Library:
        scanned = tuple(
            (name, self._find(place, f"{name}/"))
            for name, place in self.setting("scanned_folders", {}).items()
        )
        return Library(self.audio_folder(), self.setting("channel", 0), scanned)

    def time_zone(self) -> tzinfo | None:
        return time_zone(self.setting("time_zone", ""))

    def _find(self, stored: Mapping[str, str], prefix: str) -> Path:
        """Where a folder is now: it may have moved along with the project, or have stayed where it was."""
        places = [Path(os.path.normpath(self.folder / stored[key])) for key in ("relative", "absolute")]
        if places[0] == places[1]:
            return places[0]
        with self._transaction() as database:
            rows = database.execute(
                "SELECT path FROM sources WHERE instr(path, ?) = 1 ORDER BY id LIMIT 20", (prefix,)
            )
            known = [path.removeprefix(prefix) for (path,) in rows]
        known = [bag_file] if (bag_file := self.setting("bag_file")) else known
        # Audio inside the project travels with it. Otherwise the original place comes first.
        order = places if places[0].is_relative_to(self.folder) else places[::-1]
        found = (
            place for place in order if place.is_file() or any((place / path).exists() for path in known)
        )
        return next(found, places[1])

    def medium(self) -> Medium:
        return Medium.FEATURES if self.setting("bag_file") else Medium(self.setting("medium", Medium.AUDIO))

    def bag_file(self) -> Path | None:
        """The file of features that the project was made from, unless it was made from audio."""
        name = self.setting("bag_file")
        return name and self.audio_folder() / name

    def set_audio_folder(self, folder: Path, *, seen_from: Path) -> None:
        """``seen_from`` is where the project will live."""
        self.set_setting("audio_folder", stored_place(folder, seen_from))

    def recordings(self, ids: Sequence[int] | None = None) -> tuple[Recording, ...]:
        with self._transaction() as database:
            return read_recordings(database, ids)

    def studied_recordings(self) -> tuple[Recording, ...]:
        """Without those that came with a scan and that nobody has touched, which may be very many."""
        with self._transaction() as database:
            rows = database.execute(
                """SELECT id FROM sources WHERE checked OR NOT scanned
                   UNION SELECT source FROM annotations UNION SELECT source FROM source_labels"""
            )
            return read_recordings(database, [id_ for (id_,) in rows])

    def species(self) -> list[Species]:
        """Every label that the project knows, used or not."""
        with self._transaction() as database:
            rows = database.execute("SELECT name, common, scientific FROM labels").fetchall()
        return [Species(*row) for row in sorted(rows, key=lambda row: label_order(row[0]))]

    def put_recordings(self, found: Iterable[tuple[str, str | None, FileInfo]]) -> None:
        """Add (path, fingerprint, info), or update it. A fingerprint of None keeps the last known one."""
        with self._transaction() as database:
            (before,) = database.execute("SELECT count(*) FROM sources").fetchone()
            database.executemany(
                """INSERT INTO sources (path, fingerprint, status, seconds, sample_rate, message)
                   VALUES (?, ?, ?, ?, ?, ?)
                   ON CONFLICT (path) DO UPDATE SET
                       fingerprint = coalesce(excluded.fingerprint, fingerprint), status = excluded.status,
                       seconds = excluded.seconds, sample_rate = excluded.sample_rate,
                       message = excluded.message""",
                (
                    (path, mark, i.status.value, i.seconds, i.sample_rate, i.message)
                    for path, mark, i in found
                ),
            )
            if database.execute("SELECT count(*) FROM sources").fetchone() != (before,):
                _forget_undone(database)  # Redoing a scan would give its recordings the same ids.

    def put_origins(self, origins: Mapping[str, Origin]) -> None:
        with self._transaction() as database:
            database.executemany(
                "UPDATE sources SET start_time = ?, recorder = ? WHERE path = ?",
                ((origin.start_time, origin.recorder, path) for path, origin in origins.items()),
            )

    def fingerprints(self) -> dict[str, str | None]:
        """By path, as each file was when it was added or last reloaded."""
        with self._transaction() as database:
            return dict(database.execute("SELECT path, fingerprint FROM sources").fetchall())

    def runs(self) -> tuple[DetectionRun, ...]:
        with self._transaction() as database:
            return read_runs(database)

    def run_results(self, run: DetectionRun) -> tuple[Detections, np.ndarray]:
        """Its detections, and how many seconds of each recording it searched."""
        with self._transaction() as database:
            return read_run(database, run)

    def set_labels(self, lists: Mapping[str, Sequence[str] | None]) -> None:
        """Give a new project the species lists that its history starts from."""
        with self.starting() as edit:
            edit.set_lists(lists)

    @contextmanager
    def starting(self) -> Iterator[Edit]:
        """Like `editing`, for what a new project starts with, which is not in its history."""
        with self._transaction() as database:
            yield Edit(database, self.author, _now())

    def models(self) -> list[ModelRecord]:
        """Oldest first."""
        with self._transaction() as database:
            rows = database.execute(
                "SELECT id, created, data_digest, author, summary FROM models ORDER BY id"
            )
            return [ModelRecord(id_, self.model_path(id_), *rest) for id_, *rest in rows]

    def current_model(self) -> ModelRecord | None:
        current = self.setting("model")
        return next((record for record in self.models() if record.id == current), None)

    def model_path(self, model: int) -> Path:
        return self.folder / "models" / f"{model:04}.json"

    def model_edits(self, model: int) -> ModelEdits:
        with self._transaction() as database:
            rows = database.execute("SELECT part, id, content FROM model_edits WHERE model = ?", (model,))
            return {(part, id_): content for part, id_, content in rows}

    @contextmanager
    def editing(self, summary: str) -> Iterator[Edit]:
        """Whatever is changed in the block is saved with its inverse in one transaction, or not at all."""
        with self._transaction() as database:
            changes = watch(database)
            database.execute("BEGIN IMMEDIATE")
            edit = Edit(database, self.author, _now())
            yield edit
            if not changes:
                return
            _forget_undone(database)
            (entry,) = database.execute(
                "INSERT INTO history (made, author, summary) VALUES (?, ?, ?) RETURNING id",
                (edit.made, edit.author, summary),
            ).fetchone()
            for label in sorted(edit.concerns):
                database.execute("INSERT INTO history_labels VALUES (?, ?)", (entry, edit.label_id(label)))
            database.execute("UPDATE history SET changes = ? WHERE id = ?", (json.dumps(changes), entry))

    def history(self) -> list[HistoryEntry]:
        """Oldest first. An edit that was undone stays listed."""
        with self._transaction() as database:
            return read_history(database)

    def undo(self) -> str:
        """Reverse the latest edit that stands, and return its summary."""
        return self._replay("undone = '' ORDER BY id DESC", backwards=True)

    def redo(self) -> str:
        return self._replay("undone != '' ORDER BY id", backwards=False)

    def _replay(self, which: str, *, backwards: bool) -> str:
        with self._transaction() as database:
            database.execute("PRAGMA foreign_keys = OFF")
            database.execute("BEGIN IMMEDIATE")
            row = database.execute(
                f"SELECT id, summary, changes FROM history WHERE replayable AND {which} LIMIT 1"
            ).fetchone()
            if row is None:
                raise InputError(self.folder, f"has nothing to {'undo' if backwards else 'redo'}")
            entry, summary, changes = row
            replay(database, changes, backwards=backwards)
            undone = (_now(), self.author) if backwards else ("", "")
            database.execute("UPDATE history SET undone = ?, undone_by = ? WHERE id = ?", (*undone, entry))
        return summary

    def _transaction(self, *, new: bool = False) -> AbstractContextManager[sqlite3.Connection]:
        return transaction(self.folder / DATABASE, new=new)


def stored_place(folder: Path, project: Path) -> dict[str, str]:
    absolute = folder.resolve()
    try:
        relative = Path(os.path.relpath(absolute, project.resolve()))
    except ValueError:  # On another Windows drive.
        relative = absolute
    return {"relative": relative.as_posix(), "absolute": str(absolute)}


def _forget_undone(database: sqlite3.Connection) -> None:
    """Nothing can be redone once something new has happened."""
    database.execute("UPDATE history SET replayable = 0, changes = '' WHERE undone != '' AND replayable")
    database.execute("DELETE FROM run_arrays WHERE run NOT IN (SELECT id FROM runs)")


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")
