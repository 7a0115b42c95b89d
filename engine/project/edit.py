"""The changes that can be made to a project within one transaction."""

import json
import sqlite3
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import astuple, dataclass, field
from functools import cache

from ..core.annotation import Annotation, OwnValues, Scope, Verdict
from ..core.origin import Origin
from ..core.recording import PRESENT, FileInfo, Recording
from ..core.species import Species
from ..formats.models.model_edits import Edits
from .journal import Record, batches, insert_batch
from .queries import read_own_values, read_recordings
from .settings import CURRENT_MODEL, ProjectSetting, Value

NewAnnotation = tuple[int, str, tuple[float, float, float, float], Verdict, Scope, str]
"""A recording's id, and an annotation's label, box, verdict, scope and note."""


@dataclass(frozen=True)
class Edit:
    """An open transaction on a project, with a method for each change that can be made in it.

    Get one from `ProjectFolder.editing`, which makes it undoable, or from `ProjectFolder.outside_history`.
    """

    database: sqlite3.Connection
    author: str
    made: str
    """When the edit was made: in UTC, as ISO 8601."""
    record: Record | None = None
    """What notes its changes, unless it is outside the history."""
    concerns: set[str] = field(default_factory=set)
    """The labels under which the history lists it."""
    _removed_values: dict[tuple[object, ...], OwnValues] = field(default_factory=dict)
    """The own values of the annotations that it has removed, by recording id, label, scope and box."""

    def set_setting(self, setting: ProjectSetting[Value], value: Value) -> None:
        """Store a setting's value."""
        self.database.execute(
            "INSERT INTO settings VALUES (?, ?) ON CONFLICT (key) DO UPDATE SET value = excluded.value",
            (setting.key, json.dumps(value)),
        )

    def recordings(self) -> tuple[Recording, ...]:
        """Return every recording, with the changes that this transaction has made so far."""
        return read_recordings(self.database)

    def label_id(self, label: str) -> int:
        """Return a label's id, adding it to the species list if it is new."""
        found = self.database.execute("SELECT id FROM labels WHERE name = ?", (label,)).fetchone()
        if found:
            return found[0]
        return self.database.execute(
            "INSERT INTO labels (name) VALUES (?) RETURNING id", (label,)
        ).fetchone()[0]

    def put_species(self, species: Species) -> None:
        """Add a species, or replace its common and scientific names."""
        self.database.execute(
            "UPDATE labels SET common = ?, scientific = ? WHERE id = ?",
            (species.common, species.scientific, self.label_id(species.label)),
        )

    def set_lists(self, lists: Mapping[str, Sequence[str] | None]) -> None:
        """Replace the species lists of the recordings at these paths. None makes one unchecked."""
        recording_ids = dict(self.database.execute("SELECT path, id FROM sources").fetchall())
        used_labels = dict.fromkeys(name for names in lists.values() for name in names or ())
        label_ids = {name: self.label_id(name) for name in used_labels}
        old = set(self.database.execute("SELECT source, label, state FROM source_labels"))
        new = {
            (recording_ids[path], label_ids[name], PRESENT)
            for path, names in lists.items()
            for name in names or ()
        }
        replaced = {recording_ids[path] for path in lists}
        self.database.executemany(
            "DELETE FROM source_labels WHERE source = ? AND label = ? AND state = ?",
            sorted(row for row in old - new if row[0] in replaced),
        )
        self.database.executemany("INSERT INTO source_labels VALUES (?, ?, ?)", sorted(new - old))
        self.database.executemany(
            "UPDATE sources SET checked = ?, listed_by = '' WHERE id = ?",
            [(names is not None, recording_ids[path]) for path, names in lists.items()],
        )

    def set_complete(
        self, recording_id: int, complete: bool, *, timed: bool = False, listed_by: str = ""
    ) -> None:
        """Set whether the labels that a recording does not list are absent, rather than unchecked.

        ``timed`` and ``listed_by`` are as in `RecordingDetails`.
        """
        self.database.execute(
            "UPDATE sources SET checked = ?, timed = ?, listed_by = ? WHERE id = ?",
            (complete, timed, listed_by, recording_id),
        )

    def move_recordings(self, paths: Mapping[int, str]) -> None:
        """Give recordings, by id, their new paths."""
        # By way of names that no file has, since two may have swapped places.
        for prefix in ("/", ""):
            self.database.executemany(
                "UPDATE sources SET path = ? WHERE id = ?",
                [(prefix + path, id_) for id_, path in paths.items()],
            )

    def put_scanned(self, path: str, fingerprint: str | None, info: FileInfo, origin: Origin) -> int:
        """Add a recording that a scan met, or bring it up to date, and return its id."""
        return self.database.execute(
            """INSERT INTO sources
                   (path, fingerprint, status, seconds, sample_rate, message, start_time, recorder, scanned)
               VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, 1)
               ON CONFLICT (path) DO UPDATE SET fingerprint = coalesce(?2, fingerprint),
                   status = ?3, seconds = ?4, sample_rate = ?5, message = ?6, start_time = ?7, recorder = ?8
               RETURNING id""",
            (path, fingerprint, *astuple(info), origin.start_time, origin.recorder),
        ).fetchone()[0]

    def set_state(self, recording_id: int, label: str, state: int) -> None:
        """Make a label `PRESENT`, `ABSENT` or `UNCHECKED` in one recording's list."""
        self.database.execute(
            "INSERT INTO source_labels VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET state = excluded.state",
            (recording_id, self.label_id(label), state),
        )
        self.concerns.add(label)

    def put_annotation(self, recording_id: int, annotation: Annotation) -> int:
        """Add an annotation, or replace the one with its id, and return the id.

        A verdict that takes the place of one removed in this edit keeps that one's own values.
        """
        question = (recording_id, annotation.label, annotation.scope, annotation.box)
        own_values = annotation.own_values or self._removed_values.get(question, ())
        label_id = None
        if annotation.label:
            self.concerns.add(annotation.label)
            label_id = self.label_id(annotation.label)
        edges = (annotation.start_s, annotation.end_s, annotation.low_hz, annotation.high_hz)
        return self.database.execute(
            f"INSERT OR REPLACE INTO annotations VALUES ({', '.join('?' * 13)}) RETURNING id",
            (
                annotation.id or None,
                recording_id,
                label_id,
                *map(float, edges),
                str(annotation.verdict),
                str(annotation.scope),
                annotation.note,
                self.author,
                self.made,
                _stored(own_values),
            ),
        ).fetchone()[0]

    def add_annotations(self, annotations: Iterable[NewAnnotation]) -> None:
        """Add any number of annotations, far more quickly than `put_annotation` would."""

        @cache
        def id_of(label: str) -> int | None:
            self.concerns.update(filter(None, [label]))
            return self.label_id(label) if label else None

        rows = (
            (recording_id, id_of(label), *box, str(verdict), str(scope), note, self.author, self.made, "")
            for recording_id, label, box, verdict, scope, note in annotations
        )
        if self.record is not None:
            self.record.insert("annotations", rows)
            return
        for batch in batches(rows):
            insert_batch(self.database, "annotations", batch)

    def remove_annotations(self, annotations: Iterable[Annotation]) -> None:
        """Delete stored annotations."""
        for each in annotations:
            owners = self.database.execute(
                "DELETE FROM annotations WHERE id = ? RETURNING source", (each.id,)
            )
            for (recording_id,) in owners.fetchall():
                if each.own_values:
                    self._removed_values[recording_id, each.label, each.scope, each.box] = each.own_values
            if each.label:
                self.concerns.add(each.label)

    def rename_label(self, old: str, new: str) -> None:
        """Give a label a name that no other has. The saved models are left to the caller."""
        self.database.execute("UPDATE labels SET name = ? WHERE id = ?", (new, self.label_id(old)))
        self.concerns.add(new)

    def set_verdict(self, annotation_id: int, verdict: Verdict, note: str) -> None:
        """Change an annotation's verdict and note. Unlike `put_annotation`, this keeps its author."""
        self.database.execute(
            "UPDATE annotations SET verdict = ?, note = ? WHERE id = ?", (str(verdict), note, annotation_id)
        )

    def own_values(self) -> dict[int, OwnValues]:
        """Return the own values of each annotation that has any, by its id."""
        return read_own_values(self.database)

    def set_own_values(self, annotation_id: int, values: Mapping[str, str]) -> None:
        """Replace what an annotation has in a person's own columns, by heading. It keeps its author."""
        self.database.execute(
            "UPDATE annotations SET own_values = ? WHERE id = ?", (_stored(values.items()), annotation_id)
        )

    def absorb_label(self, old: str, into: str) -> None:
        """Move a label's annotations and history to another, and take it off every list."""
        into_id, old_id = self.label_id(into), self.label_id(old)
        ids = (into_id, old_id)
        execute = self.database.execute
        execute("UPDATE annotations SET label = ? WHERE label = ?", ids)
        execute("UPDATE run_labels SET label = ? WHERE label = ?", ids)
        execute(
            "INSERT OR IGNORE INTO history_labels SELECT entry, ? FROM history_labels WHERE label = ?", ids
        )
        execute("DELETE FROM labels WHERE id = ?", (old_id,))
        self.concerns.discard(old)
        self.concerns.add(into)

    def add_model(self, summary: str, data_digest: str) -> int:
        """List a new model, make it the current one, and return its id.

        Its files must be written before the transaction ends.
        """
        (id_,) = self.database.execute(
            "INSERT INTO models (created, data_digest, author, summary) VALUES (?, ?, ?, ?) RETURNING id",
            (self.made, data_digest, self.author, summary),
        ).fetchone()
        self.choose_model(id_)
        return id_

    def choose_model(self, model_id: int) -> None:
        """Make a saved model the current one."""
        self.set_setting(CURRENT_MODEL, model_id)

    def replace_model_digest(self, old: str, new: str) -> None:
        """Mark the models that were learnt from data with one digest as learnt from another's."""
        self.database.execute("UPDATE models SET data_digest = ? WHERE data_digest = ?", (new, old))

    def change_model(self, model_id: int, edits: Edits) -> None:
        """Store edits to a saved model, each in place of any earlier edit to the same part."""
        self.database.executemany(
            """INSERT INTO model_edits VALUES (?, ?, ?, ?)
               ON CONFLICT DO UPDATE SET content = excluded.content""",
            [(model_id, *key, content) for key, content in edits.items()],
        )


def _stored(own_values: Iterable[tuple[str, str]]) -> str:
    """Return (heading, text) pairs as a JSON object without the blanks, or as nothing if all are blank."""
    filled = {heading: text for heading, text in sorted(own_values) if text}
    return json.dumps(filled) if filled else ""
