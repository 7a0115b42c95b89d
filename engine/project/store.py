"""Reading and writing a project's database."""

import json
import os
import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from ..core.author import default_author
from ..core.errors import InputError
from ..core.medium import Medium
from ..core.recording import AudioInfo, Recording
from ..core.species import Species, label_order
from .edit import Edit, ModelEdits
from .journal import Entry, replay, watch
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
class Project:
    """A handle that any thread may use: each call has its own connection, and commits before it returns."""

    folder: Path
    author: str = field(default_factory=default_author, compare=False)
    """Whose name goes on the edits made through it."""

    @classmethod
    def create(cls, folder: Path) -> "Project":
        """Start a database in an existing folder."""
        project = cls(folder.absolute())
        with project._transaction(new=True) as database:
            upgrade(database, folder / DATABASE, new=True)
        return project

    @classmethod
    def open(cls, folder: Path) -> "Project":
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
        """Where the audio is now: it may have moved along with the project, or have stayed where it was.

        Images are found in the same way, and an IDX file of them stands where a folder would.
        """
        stored = self.setting("audio_folder")
        places = [Path(os.path.normpath(self.folder / stored[key])) for key in ("relative", "absolute")]
        if places[0] == places[1]:
            return places[0]
        with self._transaction() as database:
            known = [path for (path,) in database.execute("SELECT path FROM sources LIMIT 20")]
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
        absolute = folder.resolve()
        try:
            relative = Path(os.path.relpath(absolute, seen_from.resolve()))
        except ValueError:  # On another Windows drive.
            relative = absolute
        self.set_setting("audio_folder", {"relative": relative.as_posix(), "absolute": str(absolute)})

    def recordings(self, ids: Sequence[int] | None = None) -> tuple[Recording, ...]:
        with self._transaction() as database:
            return read_recordings(database, ids)

    def species(self) -> list[Species]:
        """Every label that the project knows, used or not."""
        with self._transaction() as database:
            rows = database.execute("SELECT name, common, scientific FROM labels").fetchall()
        return [Species(*row) for row in sorted(rows, key=lambda row: label_order(row[0]))]

    def put_recordings(self, found: Iterable[tuple[str, str | None, AudioInfo]]) -> None:
        """Add (path, fingerprint, info), or update it. A fingerprint of None keeps the last known one."""
        with self._transaction() as database:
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

    def set_labels(self, lists: Mapping[str, Sequence[str] | None]) -> None:
        """Give a new project the species lists that its history starts from."""
        with self._transaction() as database:
            Edit(database, self.author, _now()).set_lists(lists)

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
            database.execute(
                "UPDATE history SET replayable = 0, changes = '' WHERE undone != '' AND replayable"
            )
            (entry,) = database.execute(
                "INSERT INTO history (made, author, summary) VALUES (?, ?, ?) RETURNING id",
                (edit.made, edit.author, summary),
            ).fetchone()
            for label in sorted(edit.concerns):
                database.execute("INSERT INTO history_labels VALUES (?, ?)", (entry, edit.label_id(label)))
            database.execute("UPDATE history SET changes = ? WHERE id = ?", (json.dumps(changes), entry))

    def history(self) -> list[Entry]:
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

    @contextmanager
    def _transaction(self, *, new: bool = False) -> Iterator[sqlite3.Connection]:
        # The default rollback journal is kept on purpose: a copy of a folder with an open WAL loses data.
        path = self.folder / DATABASE
        if not new and not path.exists():
            raise InputError(path, "has gone; was the project moved or deleted?")
        try:
            with closing(sqlite3.connect(path)) as connection, connection:
                connection.execute("PRAGMA foreign_keys = ON")
                yield connection
        except sqlite3.DatabaseError as error:
            raise InputError(path, f"cannot be used: {error}") from error


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")
