"""Working out from the history what has changed since a project was last read, by this program or another."""

import json
import sqlite3
from dataclasses import dataclass, field

from .journal import RowChange
from .settings import FILES_REVISION

_LONGEST_FOLLOWED = 4_000_000
"""An edit whose record has more characters changed so much that reading everything again is as quick."""


@dataclass(frozen=True)
class Revision:
    """The state that a project's data was in at some moment."""

    last_entry: int
    """The id of the newest entry in the history."""
    undone: frozenset[tuple[int, str, str]]
    """The entries that were undone and could be redone, each with when and by whom."""
    forgotten: frozenset[int]
    """The entries that were undone before something new was done. The record of their rows is gone."""
    files: int
    """The value of `FILES_REVISION`."""


@dataclass
class Changes:
    """Which rows differ between an earlier revision and the present one."""

    revision: Revision
    """The present revision."""
    everything: bool = False
    """Recordings have come, gone or moved, or a label has a new name, so the sets below do not tell all."""
    recordings: set[int] = field(default_factory=set)
    """The ids of the recordings whose labels, annotations or status may differ."""
    settings: set[str] = field(default_factory=set)
    """The keys of the settings that edits have changed."""
    entries: set[int] = field(default_factory=set)
    """The ids of the history's entries that are new or differ."""


def read_revision(database: sqlite3.Connection) -> Revision:
    """Return the present revision. Read it before the data, so that no change can fall between the two."""
    (last_entry,) = database.execute("SELECT coalesce(max(id), 0) FROM history").fetchone()
    undone = database.execute(
        "SELECT id, undone, undone_by, replayable FROM history WHERE undone != ''"
    ).fetchall()
    files = database.execute("SELECT value FROM settings WHERE key = ?", (FILES_REVISION.key,)).fetchone()
    return Revision(
        last_entry=last_entry,
        undone=frozenset((id_, when, author) for id_, when, author, replayable in undone if replayable),
        forgotten=frozenset(id_ for id_, *_, replayable in undone if not replayable),
        files=json.loads(files[0]) if files else 0,
    )


def read_changes(database: sqlite3.Connection, since: Revision) -> Changes:
    """Return what the edits that were made, undone or redone after a revision have changed."""
    now = read_revision(database)
    new = range(since.last_entry + 1, now.last_entry + 1)
    changes = Changes(now, entries={*new, *(entry for entry, *_ in now.undone ^ since.undone)})
    # An edit that stood then, and was undone and forgotten since, has left no record to follow.
    undone_then = since.forgotten | {entry for entry, *_ in since.undone}
    lost = {entry for entry in now.forgotten - undone_then if entry not in new}
    changes.everything = bool(lost) or now.files != since.files or now.last_entry < since.last_entry

    for entry in changes.entries - now.forgotten:
        if changes.everything:
            break
        for (record,) in database.execute(
            "SELECT iif(length(changes) <= ?, changes, NULL) FROM history WHERE id = ?",
            (_LONGEST_FOLLOWED, entry),
        ).fetchall():
            _add_edit(database, record, changes)
    return changes


def _add_edit(database: sqlite3.Connection, record: str | None, changes: Changes) -> None:
    """Add the rows in one edit's record. If it is too long or is damaged, anything may have changed."""
    try:
        for row_change in json.loads(record or ""):
            _add_row(database, row_change, changes)
    except (ValueError, KeyError, TypeError):
        changes.everything = True


def _add_row(database: sqlite3.Connection, row_change: RowChange, changes: Changes) -> None:
    """Add the recording, setting or history entry that one changed row belongs to."""
    table, before, after = row_change
    row = {**(before or {}), **(after or {})}
    updated = before is not None and after is not None
    match table:
        case "sources":
            changes.recordings.add(row["id"])
            changes.everything |= "path" in row
        case "source_labels" | "annotations" if "source" in row:
            changes.recordings.add(row["source"])
        case "annotations":  # An update records only the columns that it changed.
            owners = database.execute("SELECT source FROM annotations WHERE id = ?", (row["id"],))
            changes.recordings.update(owner for (owner,) in owners)
        case "labels":
            changes.everything |= updated and "name" in row
        case "settings":
            changes.settings.add(row["key"])
        case "history_labels":
            changes.entries.add(row["entry"])
