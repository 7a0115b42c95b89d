"""The changes that can be made to a project within one transaction."""

import json
import sqlite3
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import astuple, dataclass, field

from ..core.annotation import Annotation, Verdict
from ..core.origin import Origin
from ..core.recording import PRESENT, FileInfo, Recording
from ..core.species import Species
from .queries import read_recordings
from .settings import CURRENT_MODEL, ProjectSetting, Value

ModelEdits = Mapping[tuple[str, str], str | None]
"""By (part, id): the JSON that takes the place of that part of a saved model, or None to remove it."""


@dataclass(frozen=True)
class Edit:
    database: sqlite3.Connection
    author: str
    made: str
    concerns: set[str] = field(default_factory=set)
    """The labels under which the history lists it."""

    def set_setting(self, setting: ProjectSetting[Value], value: Value) -> None:
        self.database.execute(
            "INSERT INTO settings VALUES (?, ?) ON CONFLICT (key) DO UPDATE SET value = excluded.value",
            (setting.key, json.dumps(value)),
        )

    def recordings(self) -> tuple[Recording, ...]:
        """As they are within the transaction."""
        return read_recordings(self.database)

    def label_id(self, label: str) -> int:
        """A label that is new joins the species list."""
        found = self.database.execute("SELECT id FROM labels WHERE name = ?", (label,)).fetchone()
        add = "INSERT INTO labels (name) VALUES (?) RETURNING id"
        return (found or self.database.execute(add, (label,)).fetchone())[0]

    def put_species(self, species: Species) -> None:
        self.database.execute(
            "UPDATE labels SET common = ?, scientific = ? WHERE id = ?",
            (species.common, species.scientific, self.label_id(species.label)),
        )

    def set_lists(self, lists: Mapping[str, Sequence[str] | None]) -> None:
        """Replace the species lists of the recordings at these paths. None makes one unchecked."""
        sources = dict(self.database.execute("SELECT path, id FROM sources").fetchall())
        labels = {
            name: self.label_id(name)
            for name in dict.fromkeys(n for its in lists.values() for n in its or ())
        }
        old = set(self.database.execute("SELECT source, label, state FROM source_labels"))
        new = {
            (sources[path], labels[name], PRESENT) for path, names in lists.items() for name in names or ()
        }
        named = {sources[path] for path in lists}
        self.database.executemany(
            "DELETE FROM source_labels WHERE source = ? AND label = ? AND state = ?",
            sorted(row for row in old - new if row[0] in named),
        )
        self.database.executemany("INSERT INTO source_labels VALUES (?, ?, ?)", sorted(new - old))
        self.database.executemany(
            "UPDATE sources SET checked = ?, listed_by = '' WHERE id = ?",
            [(names is not None, sources[path]) for path, names in lists.items()],
        )

    def set_complete(self, source: int, complete: bool, *, timed: bool = False, listed_by: str = "") -> None:
        self.database.execute(
            "UPDATE sources SET checked = ?, timed = ?, listed_by = ? WHERE id = ?",
            (complete, timed, listed_by, source),
        )

    def move_recordings(self, paths: Mapping[int, str]) -> None:
        """By way of names that no file has, since two may have swapped places."""
        for prefix in ("/", ""):
            self.database.executemany(
                "UPDATE sources SET path = ? WHERE id = ?",
                [(prefix + path, id_) for id_, path in paths.items()],
            )

    def put_scanned(self, path: str, fingerprint: str | None, info: FileInfo, origin: Origin) -> int:
        """Add a recording that a scan met, or bring it up to date. Returns its id."""
        return self.database.execute(
            """INSERT INTO sources
                   (path, fingerprint, status, seconds, sample_rate, message, start_time, recorder, scanned)
               VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, 1)
               ON CONFLICT (path) DO UPDATE SET fingerprint = coalesce(?2, fingerprint),
                   status = ?3, seconds = ?4, sample_rate = ?5, message = ?6, start_time = ?7, recorder = ?8
               RETURNING id""",
            (path, fingerprint, *astuple(info), origin.start_time, origin.recorder),
        ).fetchone()[0]

    def set_state(self, source: int, label: str, state: int) -> None:
        self.database.execute(
            "INSERT INTO source_labels VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET state = excluded.state",
            (source, self.label_id(label), state),
        )
        self.concerns.add(label)

    def put_annotation(self, source: int, annotation: Annotation) -> int:
        """Add it, or replace the one with its id. Returns the id."""
        a = annotation
        self.concerns.update(filter(None, [a.label]))
        place = map(float, (a.start_s, a.end_s, a.low_hz, a.high_hz))
        values = (self.label_id(a.label) if a.label else None, *place, str(a.verdict), str(a.scope), a.note)
        return self.database.execute(
            "INSERT OR REPLACE INTO annotations VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id",
            (a.id or None, source, *values, self.author, self.made),
        ).fetchone()[0]

    def remove_annotations(self, annotations: Iterable[Annotation]) -> None:
        for each in annotations:
            self.database.execute("DELETE FROM annotations WHERE id = ?", (each.id,))
            self.concerns.update(filter(None, [each.label]))

    def rename_label(self, old: str, new: str) -> None:
        self.database.execute("UPDATE labels SET name = ? WHERE id = ?", (new, self.label_id(old)))
        self.concerns.add(new)

    def set_verdict(self, annotation: int, verdict: Verdict, note: str) -> None:
        """Unlike `put_annotation`, this leaves it under its author's name."""
        self.database.execute(
            "UPDATE annotations SET verdict = ?, note = ? WHERE id = ?", (str(verdict), note, annotation)
        )

    def absorb_label(self, old: str, into: str) -> None:
        """Move a label's annotations and history to another, and take it off every list."""
        ids, run = (self.label_id(into), self.label_id(old)), self.database.execute
        run("UPDATE annotations SET label = ? WHERE label = ?", ids)
        run("UPDATE run_labels SET label = ? WHERE label = ?", ids)
        run("INSERT OR IGNORE INTO history_labels SELECT entry, ? FROM history_labels WHERE label = ?", ids)
        run("DELETE FROM labels WHERE id = ?", ids[1:])
        self.concerns.discard(old)
        self.concerns.add(into)

    def add_model(self, summary: str, data_digest: str) -> int:
        """It becomes the current one. Its files must be written before the transaction ends."""
        (id_,) = self.database.execute(
            "INSERT INTO models (created, data_digest, author, summary) VALUES (?, ?, ?, ?) RETURNING id",
            (self.made, data_digest, self.author, summary),
        ).fetchone()
        self.choose_model(id_)
        return id_

    def choose_model(self, model: int) -> None:
        self.set_setting(CURRENT_MODEL, model)

    def replace_model_digest(self, old: str, new: str) -> None:
        self.database.execute("UPDATE models SET data_digest = ? WHERE data_digest = ?", (new, old))

    def change_model(self, model: int, edits: ModelEdits) -> None:
        self.database.executemany(
            """INSERT INTO model_edits VALUES (?, ?, ?, ?)
               ON CONFLICT DO UPDATE SET content = excluded.content""",
            [(model, *key, content) for key, content in edits.items()],
        )
