"""Reading and writing a project's database."""

import json
import os
import sqlite3
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from copy import copy
from dataclasses import dataclass, field
from datetime import UTC, datetime, tzinfo
from pathlib import Path

from ..core.annotation import Annotation
from ..core.detections import DetectionRun
from ..core.errors import InputError
from ..core.medium import Medium
from ..core.name_forms import spelt_as_on_disk
from ..core.origin import time_zone
from ..core.recording import FileHeader, FileInfo, Recording
from ..core.species import Species, label_order
from ..core.stored_paths import is_foreign, stored_path
from ..formats.models.model_edits import Edits
from ..media.library import Library
from ..runtime.author import default_author
from ..sources import SOURCES, Source
from ..sources.feature_bags import FeatureBagSource
from . import settings
from .changes import Changes, Revision, read_changes, read_revision
from .database import one_connection, transaction
from .detection_store import RunResults, read_run, read_runs
from .edit import Edit
from .journal import HistoryEntry, Record, replay
from .queries import read_annotations, read_history, read_identities, read_recordings
from .schema import check_upgraded, upgrade
from .settings import ProjectSetting, Value

DATABASE = "project.sqlite"


@dataclass(frozen=True)
class ModelRecord:
    """What the database says of one saved model, which is known without loading it."""

    id: int
    path: Path
    created: str
    data_digest: str
    """The digest of the recordings and labels that it was learnt from."""
    author: str
    summary: str

    @property
    def scores_path(self) -> Path:
        """The file beside the model in which its cross-validation is kept."""
        return self.path.with_suffix(".scores")


@dataclass(frozen=True)
class ProjectFolder:
    """A project on disk, through which its database is read and edited.

    Any thread may use it: each call has its own connection, and commits before it returns.
    """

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
        """Open a project by its folder or its database file, upgrading an older format."""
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
        """The folder's name, without ``.earmark``."""
        return self.folder.name.removesuffix(".earmark")

    @property
    def cache_folder(self) -> Path:
        """The folder for what can be worked out again, and so is safe to delete."""
        return self.folder / "cache"

    def reading(self) -> AbstractContextManager[None]:
        """Return a context in which many small reads are quick, since they share one connection."""
        return one_connection(self.folder / DATABASE)

    def setting(self, setting: ProjectSetting[Value]) -> Value:
        """Return a setting's value, or its default if it was never set."""
        with self._transaction() as database:
            row = database.execute("SELECT value FROM settings WHERE key = ?", (setting.key,)).fetchone()
        return copy(setting.default) if row is None else json.loads(row[0])

    def set_setting(self, setting: ProjectSetting[Value], value: Value) -> None:
        """Store a setting outside the history. That is for what is no edit, such as the last view."""
        with self.outside_history() as edit:
            edit.set_setting(setting, value)

    def source(self) -> Source:
        """Return the adapter for the project's audio, images or feature bags, wherever they are now."""
        if bag_file := self.setting(settings.BAG_FILE):
            empty_bags = tuple(self.setting(settings.EMPTY_BAGS))
            return FeatureBagSource(Library(self.source_folder()), bag_file, empty_bags)
        return SOURCES[Medium(self.setting(settings.MEDIUM))](self.library())

    def set_source(self, source: Source, *, seen_from: Path) -> None:
        """Say where a new project's data is. ``seen_from`` is where the project will live."""
        with self.outside_history() as edit:
            edit.set_setting(settings.MEDIUM, source.medium)
            edit.set_setting(settings.SOURCE_FOLDER, stored_place(source.library.folder, seen_from))
            if isinstance(source, FeatureBagSource):
                edit.set_setting(settings.BAG_FILE, source.file_name)
                edit.set_setting(settings.EMPTY_BAGS, list(source.empty_bags))

    def source_folder(self) -> Path:
        """Return the folder that the recordings' paths start from, or the IDX file that stands for one."""
        return self._locate(self.setting(settings.SOURCE_FOLDER), "")

    def library(self) -> Library:
        """Return where the project's own and scanned files are now, and which channel is heard."""
        scanned = tuple(
            (name, self._locate(place, f"{name}/"))
            for name, place in self.setting(settings.SCANNED_FOLDERS).items()
        )
        return Library(self.source_folder(), self.setting(settings.CHANNEL), scanned)

    def time_zone(self) -> tzinfo | None:
        """Return the zone in which times are shown, if the project has one."""
        return time_zone(self.setting(settings.TIME_ZONE))

    def _locate(self, stored: Mapping[str, str], prefix: str) -> Path:
        """Return where a stored folder is now: it may have moved with the project, or have stayed.

        ``prefix`` is what the paths of the recordings in it start with.
        """
        moved, original = self._place(stored["relative"]), self._place(stored["absolute"])
        if moved == original:
            return moved
        with self._transaction() as database:
            rows = database.execute(
                "SELECT path FROM sources WHERE instr(path, ?) = 1 ORDER BY id LIMIT 20", (prefix,)
            )
            known = [path.removeprefix(prefix) for (path,) in rows]
        if bag_file := self.setting(settings.BAG_FILE):
            known = [bag_file]
        # Audio inside the project travels with it. Otherwise the original place comes first.
        for place in (moved, original) if moved.is_relative_to(self.folder) else (original, moved):
            if place.is_file() or any(spelt_as_on_disk(place / path).exists() for path in known):
                return place
        return original

    def _place(self, stored: str) -> Path:
        """Return the folder that a stored path, which may be relative to the project, stands for."""
        if is_foreign(stored):
            return stored_path(stored)
        return spelt_as_on_disk(Path(os.path.normpath(self.folder / stored)))

    def recordings(self, ids: Collection[int] | None = None) -> tuple[Recording, ...]:
        """Return all the recordings or those with some ids, by path, with the scanned ones last."""
        with self._transaction() as database:
            return read_recordings(database, ids)

    def annotations(self, ids: Collection[int]) -> list[tuple[int, Annotation]]:
        """Return (recording id, annotation) for some annotations' ids, without reading all the others."""
        with self._transaction() as database:
            return read_annotations(database, ids)

    def studied_recordings(self) -> tuple[Recording, ...]:
        """Return the recordings, less the scanned ones that nobody has touched, which may be very many."""
        with self._transaction() as database:
            rows = database.execute(
                """SELECT id FROM sources WHERE checked OR NOT scanned
                   UNION SELECT source FROM annotations UNION SELECT source FROM source_labels"""
            )
            return read_recordings(database, [id_ for (id_,) in rows])

    def species(self) -> list[Species]:
        """Return every label that the project knows, used or not, with its names."""
        with self._transaction() as database:
            rows = database.execute("SELECT name, common, scientific FROM labels").fetchall()
        return [Species(*row) for row in sorted(rows, key=lambda row: label_order(row[0]))]

    def put_files(self, files: Iterable[tuple[str, str | None, FileInfo]]) -> None:
        """Add or update (path, fingerprint, info). A fingerprint of None keeps the last known one."""
        with self.outside_history() as edit:
            _put_files(edit, files)

    def put_headers(self, headers: Sequence[FileHeader]) -> None:
        """Add or update recordings from their headers, with when and by which recorder each was made."""
        with self.outside_history() as edit:
            _put_files(edit, ((header.path, header.fingerprint, header.info) for header in headers))
            edit.database.executemany(
                "UPDATE sources SET start_time = ?, recorder = ? WHERE path = ?",
                (
                    (header.origin.start_time, header.origin.recorder, header.path)
                    for header in headers
                    if header.fingerprint
                ),
            )

    def recording_ids(self) -> list[int]:
        """Return the id of every recording, without the cost of reading the records."""
        with self._transaction() as database:
            return [id_ for (id_,) in database.execute("SELECT id FROM sources")]

    def fingerprints(self) -> dict[str, str | None]:
        """Return each file's fingerprint, by path, as it was when added or last reloaded."""
        with self._transaction() as database:
            return dict(database.execute("SELECT path, fingerprint FROM sources").fetchall())

    def identities(self, ids: Collection[int] | None = None) -> list[tuple[int, str, str, bool]]:
        """Return (id, path, fingerprint, whether it has a species list or is the project's own), by id."""
        with self._transaction() as database:
            return read_identities(database, ids)

    def scanned_seconds(self) -> dict[int, float]:
        """Return the length of each readable recording that came with a season, by id."""
        with self._transaction() as database:
            return dict(database.execute("SELECT id, seconds FROM sources WHERE scanned AND seconds > 0"))

    def runs(self) -> tuple[DetectionRun, ...]:
        """Return the imports of detections and the scans that the project holds, oldest first."""
        with self._transaction() as database:
            return read_runs(database)

    def run_results(self, run: DetectionRun) -> RunResults:
        """Return a run's detections, and how much of each recording it searched for which labels."""
        with self._transaction() as database:
            return read_run(database, run)

    def set_labels(self, lists: Mapping[str, Sequence[str] | None]) -> None:
        """Give a new project the species lists that its history starts from."""
        with self.outside_history() as edit:
            edit.set_lists(lists)

    @contextmanager
    def outside_history(self) -> Iterator[Edit]:
        """Open a transaction that cannot be undone, such as for what a new project starts with."""
        with self._transaction() as database:
            yield Edit(database, self.author, _now())

    def models(self) -> list[ModelRecord]:
        """Return the record of every saved model, oldest first."""
        with self._transaction() as database:
            rows = database.execute(
                "SELECT id, created, data_digest, author, summary FROM models ORDER BY id"
            )
            return [
                ModelRecord(
                    id=id_,
                    path=self.model_path(id_),
                    created=created,
                    data_digest=digest,
                    author=author,
                    summary=summary,
                )
                for id_, created, digest, author, summary in rows
            ]

    def current_model(self) -> ModelRecord | None:
        """Return the record of the model in use, or None if there is none yet."""
        current = self.setting(settings.CURRENT_MODEL)
        return next((record for record in self.models() if record.id == current), None)

    def model_path(self, model_id: int) -> Path:
        """Return the path of a saved model's JSON file."""
        return self.folder / "models" / f"{model_id:04}.json"

    def model_edits(self, model_id: int) -> Edits:
        """Return the changes that have been made to a model since its files were written."""
        with self._transaction() as database:
            rows = database.execute("SELECT part, id, content FROM model_edits WHERE model = ?", (model_id,))
            return {(part, id_): content for part, id_, content in rows}

    @contextmanager
    def editing(self, summary: str) -> Iterator[Edit]:
        """Open one undoable edit, which the history lists under ``summary`` if it changes anything.

        Whatever is changed in the block is saved with its inverse in one transaction, or not at all.
        """
        with self._transaction() as database:
            check_upgraded(database, self.folder / DATABASE)
            changes = Record(database)
            database.execute("BEGIN IMMEDIATE")
            edit = Edit(database, self.author, _now(), changes)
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
            changes.save(entry)

    def history(self, ids: Collection[int] | None = None) -> list[HistoryEntry]:
        """Return all the edits or those with some ids, oldest first. One that was undone stays listed."""
        with self._transaction() as database:
            return read_history(database, ids)

    def revision(self) -> Revision:
        """Return the project's present state, for `changes_since`. Take it before reading the data."""
        with self._transaction() as database:
            return read_revision(database)

    def changes_since(self, revision: Revision) -> Changes:
        """Return which rows have changed since a revision, whichever program changed them."""
        with self._transaction() as database:
            database.execute("BEGIN")
            return read_changes(database, revision)

    def undo(self) -> str:
        """Reverse the latest edit that stands, and return its summary."""
        return self._replay("undone = '' ORDER BY id DESC", backwards=True)

    def redo(self) -> str:
        """Make the edit that was undone last again, and return its summary."""
        return self._replay("undone != '' ORDER BY id", backwards=False)

    def _replay(self, selection: str, *, backwards: bool) -> str:
        """Undo or redo the first history entry that ``selection``, a piece of SQL, picks."""
        with self._transaction() as database:
            database.execute("PRAGMA foreign_keys = OFF")
            database.execute("BEGIN IMMEDIATE")
            row = database.execute(
                f"SELECT id, summary, changes FROM history WHERE replayable AND {selection} LIMIT 1"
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
    """Return a folder's paths as a project stores them: relative to the project, and absolute."""
    absolute = folder.resolve()
    try:
        relative = Path(os.path.relpath(absolute, project.resolve()))
    except ValueError:  # On another Windows drive.
        relative = absolute
    return {"relative": relative.as_posix(), "absolute": str(absolute)}


def _put_files(edit: Edit, files: Iterable[tuple[str, str | None, FileInfo]]) -> None:
    database = edit.database
    (before,) = database.execute("SELECT count(*) FROM sources").fetchone()
    database.executemany(
        """INSERT INTO sources (path, fingerprint, status, seconds, sample_rate, message)
           VALUES (?, ?, ?, ?, ?, ?)
           ON CONFLICT (path) DO UPDATE SET
               fingerprint = coalesce(excluded.fingerprint, fingerprint), status = excluded.status,
               seconds = excluded.seconds, sample_rate = excluded.sample_rate, message = excluded.message""",
        (
            (path, fingerprint, info.status.value, info.seconds, info.sample_rate, info.message)
            for path, fingerprint, info in files
        ),
    )
    if database.execute("SELECT count(*) FROM sources").fetchone() != (before,):
        _forget_undone(database)  # Redoing a scan would give its recordings the same ids.
    edit.set_setting(settings.FILES_REVISION, read_revision(database).files + 1)


def _forget_undone(database: sqlite3.Connection) -> None:
    """Drop the record of the undone edits, since nothing can be redone once something new has happened."""
    database.execute("UPDATE history SET replayable = 0, changes = '' WHERE undone != '' AND replayable")
    database.execute("DELETE FROM run_arrays WHERE run NOT IN (SELECT id FROM runs)")


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")
