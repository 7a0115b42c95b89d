"""Recording the rows that a transaction changes, so that any edit can be reversed in the same way."""

import json
import sqlite3
from dataclasses import dataclass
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


def watch(database: sqlite3.Connection) -> list[RowChange]:
    """Return a list that grows with every change made through this connection."""
    changes: list[RowChange] = []
    columns = {table: _columns(database, table) for table in _KEYS}

    def note_change(table: str, has_old: int, has_new: int, *values: Any) -> None:
        names = columns[table]
        old = dict(zip(names, values, strict=False)) if has_old else None
        new = dict(zip(names, values[-len(names) :], strict=True)) if has_new else None
        if old and new:
            # Whatever else is in the row, such as a file's status, may change outside the history.
            recorded = [name for name in names if name in _KEYS[table] or old[name] != new[name]]
            old, new = ({name: row[name] for name in recorded} for row in (old, new))
        if old != new:
            changes.append((table, old, new))

    # A Python function, since SQLite's own JSON rounds its numbers.
    database.create_function("note_change", -1, note_change)
    database.execute("PRAGMA recursive_triggers = ON")  # Or REPLACE would delete a row unseen.
    for table, names in columns.items():
        for event, rows in (("INSERT", ["NEW"]), ("UPDATE", ["OLD", "NEW"]), ("DELETE", ["OLD"])):
            values = ", ".join(f'{row}."{name}"' for row in rows for name in names)
            database.execute(
                f"CREATE TEMP TRIGGER watch_{table}_{event} AFTER {event} ON main.{table} BEGIN "
                f"SELECT note_change('{table}', {'OLD' in rows}, {'NEW' in rows}, {values}); END"
            )
    return changes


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
