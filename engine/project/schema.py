"""The project database's tables, and the steps that bring an older project up to date."""

import sqlite3
from contextlib import closing
from pathlib import Path

from ..core.errors import InputError

APPLICATION_ID = int.from_bytes(b"EARM")

MIGRATIONS: tuple[str, ...] = (
    """
    CREATE TABLE settings (key TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;
    CREATE TABLE sources (
        id INTEGER PRIMARY KEY,
        path TEXT NOT NULL UNIQUE,
        kind TEXT NOT NULL DEFAULT 'audio',
        fingerprint TEXT,
        status TEXT NOT NULL,
        seconds REAL NOT NULL,
        sample_rate INTEGER NOT NULL,
        message TEXT NOT NULL,
        checked INTEGER NOT NULL DEFAULT 0
    ) STRICT;
    CREATE TABLE labels (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE) STRICT;
    CREATE TABLE source_labels (
        source INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE,
        label INTEGER NOT NULL REFERENCES labels ON DELETE CASCADE,
        PRIMARY KEY (source, label)
    ) STRICT;
    CREATE TABLE models (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        created TEXT NOT NULL,
        data_digest TEXT NOT NULL
    ) STRICT;
    """,
)
"""Step ``n`` takes format ``n`` to ``n + 1``, and a new project runs them all. Never edit a released step.

STRICT makes SQLite refuse a NumPy number, which it would otherwise store as a blob.
"""


def upgrade(connection: sqlite3.Connection, path: Path, *, new: bool = False) -> None:
    """Run the missing steps in one transaction, after copying an older database aside."""
    (version,) = connection.execute("PRAGMA user_version").fetchone()
    if not new and connection.execute("PRAGMA application_id").fetchone() != (APPLICATION_ID,):
        raise InputError(path, "is not an Earmark database")
    if version > len(MIGRATIONS):
        raise InputError(path, f"was saved by a newer Earmark (format {version}); upgrade to open it")
    if version == len(MIGRATIONS):
        return
    if not new:
        with closing(sqlite3.connect(path.with_name(f"project.format-{version}.sqlite"))) as backup:
            connection.backup(backup)
    connection.executescript(
        f"BEGIN IMMEDIATE; {' '.join(MIGRATIONS[version:])}"
        f"PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {len(MIGRATIONS)}; COMMIT;"
    )
