"""Recording the rows that a transaction changes, so that any edit can be reversed in the same way."""

import json
import sqlite3
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any

_KEYS = {
    "settings": ("key",),
    "sources": ("id",),
    "labels": ("id",),
    "source_labels": ("source", "label"),
    "annotations": ("id",),
    "models": ("id",),
    "model_edits": ("model", "part", "id"),
    "runs": ("id",),
    "run_labels": ("run", "number"),
    "history_labels": ("entry", "label"),
}
"""The tables that edits change, with their primary keys."""
_ROWS_OF = {"INSERT": ["NEW"], "UPDATE": ["OLD", "NEW"], "DELETE": ["OLD"]}
_BATCH = 500

Row = dict[str, Any]
RowChange = tuple[str, Row | None, Row | None]
"""(table, the row before, the row after). An update holds only the key and the columns that changed."""


@dataclass(frozen=True)
class HistoryEntry:
    """One edit in a project's history."""

    id: int
    made: str
    """In UTC, as ISO 8601."""
    author: str
    summary: str
    labels: tuple[str, ...]
    """The labels that it concerns."""
    undone: str
    """When it was undone, or empty while it stands."""
    undone_by: str
    redoable: bool


class Record:
    """Every change that is made through a connection from now on, as the JSON list that the history keeps.

    The changes are encoded and packed a batch at a time, since a million rows take over a gigabyte as dicts.
    """

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        self._columns = {table: _columns(database, table) for table in _KEYS}
        self._latest: list[RowChange] = []
        self._batches: list[bytes] = []
        self._size = 0
        # A Python function, since SQLite's own JSON rounds its numbers.
        database.create_function("note_change", -1, self._note_change)
        database.execute("PRAGMA recursive_triggers = ON")  # Or REPLACE would delete a row unseen.
        for table in _KEYS:
            for event in _ROWS_OF:
                self._watch(table, event)

    def __bool__(self) -> bool:
        return bool(self._latest or self._batches)

    def insert(self, table: str, rows: Iterable[Sequence[object]]) -> None:
        """Add rows to a table that numbers them, and record them in half the time that its trigger takes.

        Each row has a value for every column after the id, and its numbers are finite.
        """
        names = ",".join(f'"{name}":%s' for name in self._columns[table])
        change = f'["{table}",null,{{{names}}}]'
        self._database.execute(f"DROP TRIGGER watch_{table}_INSERT")
        for batch in batches(rows):
            last_id = insert_batch(self._database, table, batch)
            ids = range(last_id - len(batch) + 1, last_id + 1)
            values = zip(ids, *map(_as_json, zip(*batch, strict=True)), strict=True)
            self._pack_latest()
            self._pack(",".join(map(change.__mod__, values)))
        self._watch(table, "INSERT")

    def save(self, entry: int) -> None:
        """Store the changes with their entry in the history."""
        self._pack_latest()
        # As a parameter, the text would be held three times over.
        self._database.execute(
            "UPDATE history SET changes = CAST(zeroblob(?) AS TEXT) WHERE id = ?", (self._size + 1, entry)
        )
        with self._database.blobopen("history", "changes", entry) as text:
            for batch in self._batches:
                text.write(zlib.decompress(batch))
            text.write(b"]")

    def _watch(self, table: str, event: str) -> None:
        rows = _ROWS_OF[event]
        values = ", ".join(f'{row}."{name}"' for row in rows for name in self._columns[table])
        self._database.execute(
            f"CREATE TEMP TRIGGER watch_{table}_{event} AFTER {event} ON main.{table} BEGIN "
            f"SELECT note_change('{table}', {'OLD' in rows}, {'NEW' in rows}, {values}); END"
        )

    def _note_change(self, table: str, has_old: int, has_new: int, *values: Any) -> None:
        names = self._columns[table]
        old = dict(zip(names, values, strict=False)) if has_old else None
        new = dict(zip(names, values[-len(names) :], strict=True)) if has_new else None
        if old and new:
            # Whatever else is in the row, such as a file's status, may change outside the history.
            recorded = [name for name in names if name in _KEYS[table] or old[name] != new[name]]
            old, new = ({name: row[name] for name in recorded} for row in (old, new))
        if old != new:
            self._latest.append((table, old, new))
        if len(self._latest) == _BATCH:
            self._pack_latest()

    def _pack_latest(self) -> None:
        if self._latest:
            self._pack(json.dumps(self._latest, separators=(",", ":"))[1:-1])
            self._latest = []

    def _pack(self, changes: str) -> None:
        text = (("," if self._batches else "[") + changes).encode()
        self._batches.append(zlib.compress(text, 1))
        self._size += len(text)


def batches(rows: Iterable[Sequence[object]]) -> Iterator[list[Sequence[object]]]:
    """Yield rows in lists that are short enough for `insert_batch`."""
    remaining = iter(rows)
    while batch := list(islice(remaining, _BATCH)):
        yield batch


def insert_batch(database: sqlite3.Connection, table: str, batch: list[Sequence[object]]) -> int:
    """Add rows that lack their ids in one statement, and return the last of the ids, which run on."""
    values = ",".join([f"(NULL{',?' * len(batch[0])})"] * len(batch))
    return database.execute(f"INSERT INTO {table} VALUES {values}", [*chain(*batch)]).lastrowid or 0


def _as_json(column: Sequence[object]) -> Iterable[object]:
    """Return a column's values as what prints as JSON, which numbers do already."""
    if set(map(type, column)) <= {int, float}:
        return column
    return map({value: json.dumps(value) for value in set(column)}.get, column)


def replay(database: sqlite3.Connection, stored: str, *, backwards: bool) -> None:
    """Apply changes, or their inverses. Foreign keys must be off, since cascades were recorded too."""
    columns = {table: set(_columns(database, table)) for table in _KEYS}
    try:
        changes = [(table, old, new) for table, old, new in json.loads(stored)]
        # Projects get passed around, so nothing read from one goes into SQL unchecked.
        intact = all({*(old or ()), *(new or ())} <= columns[table] for table, old, new in changes)
    except (ValueError, KeyError, TypeError):
        changes, intact = [], False
    if not intact:
        raise sqlite3.DatabaseError("its history is damaged")
    if backwards:
        changes = [(table, new, old) for table, old, new in reversed(changes)]
    for table, old, new in changes:
        where = " AND ".join(f'"{name}" = ?' for name in _KEYS[table])
        key = [old[name] for name in _KEYS[table]] if old else []
        names = ", ".join(f'"{name}"' for name in new or ())
        placeholders = ", ".join("?" * len(new or ()))
        if new is None:
            database.execute(f"DELETE FROM {table} WHERE {where}", key)
        elif old is None:
            database.execute(
                f"INSERT OR REPLACE INTO {table} ({names}) VALUES ({placeholders})", [*new.values()]
            )
        else:
            database.execute(
                f"UPDATE {table} SET ({names}) = ({placeholders}) WHERE {where}", [*new.values(), *key]
            )


def _columns(database: sqlite3.Connection, table: str) -> list[str]:
    names = [name for _, name, *_ in database.execute(f"PRAGMA table_info({table})")]
    if not all(name.isidentifier() for name in names):
        raise sqlite3.DatabaseError(f"its table {table} is damaged")
    return names
