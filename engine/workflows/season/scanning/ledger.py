"""What a scan has done so far, kept beside its tables so that it can go on after any interruption."""

import json
import sqlite3
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import astuple, replace
from pathlib import Path

import numpy as np

from ....core.errors import InputError
from ....core.origin import Origin
from ....core.recording import FileHeader, FileInfo, ReadStatus
from ....formats.scans.writing import HIT
from ....instances.songs.pieces import PIECE
from ....runtime.progress import Progress
from .job import FileBlock, ScanFile, ScanResult

_SAVE_EVERY_S = 1.0
_SCHEMA = """
    CREATE TABLE IF NOT EXISTS files (job TEXT, path BLOB, facts TEXT, PRIMARY KEY (job, path));
    CREATE TABLE IF NOT EXISTS blocks (
        job TEXT, path BLOB, start INTEGER, stop INTEGER, scores BLOB, hits BLOB, pieces BLOB, top_hz REAL,
        PRIMARY KEY (job, path, start));
"""


class Ledger:
    """The files of one scan, and the results of the blocks that are done.

    Rows are kept by `ScanJob.key`, so that results of two models can never meet.
    """

    def __init__(self, database: sqlite3.Connection, job_key: str) -> None:
        self._database = database
        self._job_key = job_key
        self._saved_at = 0.0

    def files(self) -> dict[str, ScanFile]:
        """Return the files that have been entered, by path."""
        files = {}
        for (facts,) in self._database.execute("SELECT facts FROM files WHERE job = ?", (self._job_key,)):
            path, fingerprint, (status, *info), origin, stamp, seeks_exactly, decoded = json.loads(facts)
            header = FileHeader(path, fingerprint, FileInfo(ReadStatus(status), *info), Origin(*origin))
            files[path] = ScanFile(header, stamp, seeks_exactly=seeks_exactly, decoded=decoded)
        return files

    def done_stretches(self) -> dict[str, list[range]]:
        """Return, for each file, the runs of stretches that are done, in order."""
        runs = defaultdict(list)
        for path, start, stop in self._database.execute(
            "SELECT path, start, stop FROM blocks WHERE job = ? ORDER BY path, start", (self._job_key,)
        ):
            runs[path.decode("utf-8", "surrogatepass")].append(range(start, stop))
        return runs

    def start(self, file: ScanFile) -> None:
        """Enter a file afresh, dropping whatever was found in it before. A failed one is not entered."""
        self.forget(file.path)
        if not file.failed:
            self.put_file(file)

    def put_file(self, file: ScanFile) -> None:
        """Enter what is known of a file, and keep its results."""
        path, fingerprint, info, origin = file.header
        facts = (
            path,
            fingerprint,
            astuple(info),
            astuple(origin),
            file.stamp,
            file.seeks_exactly,
            file.decoded,
        )
        self._database.execute(
            "INSERT OR REPLACE INTO files VALUES (?, ?, ?)", (*self._key(path), json.dumps(facts))
        )

    def add(self, block: FileBlock, result: ScanResult) -> None:
        """Enter the result of a block."""
        arrays = (result.scores.astype("<f4").tobytes(), result.hits.tobytes(), result.pieces.tobytes())
        self._database.execute(
            """INSERT INTO blocks (job, path, start, stop, scores, hits, pieces, top_hz)
               VALUES (?, ?, ?, ?, ?, ?, ?, ?)""",
            (
                *self._key(block.file.path),
                block.stretches.start,
                block.stretches.stop,
                *arrays,
                result.top_hz,
            ),
        )

    def save_soon(self) -> None:
        """Save, unless that was done within the last second."""
        if time.monotonic() - self._saved_at > _SAVE_EVERY_S:
            self.save()

    def save(self) -> None:
        """Write what has been entered to the disk."""
        self._database.commit()
        self._saved_at = time.monotonic()

    def forget(self, path: str) -> None:
        """Drop a file and its results."""
        for table in ("files", "blocks"):
            self._database.execute(f"DELETE FROM {table} WHERE job = ? AND path = ?", self._key(path))

    def rename(self, file: ScanFile, path: str) -> ScanFile:
        """Keep a file and its results under another path, and return it as it is now entered."""
        self.forget(path)
        self._database.execute(
            "UPDATE blocks SET path = ? WHERE job = ? AND path = ?",
            (self._key(path)[1], *self._key(file.path)),
        )
        self.forget(file.path)
        self.put_file(renamed := replace(file, header=file.header._replace(path=path)))
        return renamed

    def forget_other_jobs(self) -> None:
        """Drop the files and results of every other job."""
        for table in ("files", "blocks"):
            self._database.execute(f"DELETE FROM {table} WHERE job != ?", (self._job_key,))

    def result(self, path: str) -> ScanResult:
        """Return what was found in all the blocks of a file.

        A sound that two blocks both report has the same box in each, and is listed once. Its match may
        differ in the last bit, since that depends on which other sounds were matched with it.
        """
        query = "SELECT scores, hits, pieces FROM blocks WHERE job = ? AND path = ? ORDER BY pieces IS NULL"
        blocks = self._database.execute(query, self._key(path)).fetchall()
        best = np.max([np.frombuffer(scores, "<f4") for scores, _, _ in blocks], axis=0)
        found = np.frombuffer(b"".join(hits for _, hits, _ in blocks), HIT)
        # Release 0.1.0 kept no songs, so those of the blocks that it scanned are unknown.
        saved = b"".join(pieces or b"" for _, _, pieces in blocks).ljust(len(found) * PIECE.itemsize, b"\0")
        names = list(HIT.names or ())
        order = np.lexsort([found[name] for name in reversed(names)])
        sounds = found[order][[name for name in names if name != "match"]]
        order = np.delete(order, np.flatnonzero(sounds[1:] == sounds[:-1]) + 1)
        (top_hz,) = self._database.execute(
            "SELECT max(coalesce(top_hz, 0)) FROM blocks WHERE job = ? AND path = ?", self._key(path)
        ).fetchone()
        return ScanResult(best, found[order], np.frombuffer(saved, PIECE)[order], top_hz=top_hz)

    def unchecked_bands(self) -> list[str]:
        """Return the files that release 0.1.0 scanned, which looked for no dead microphone or lost band."""
        query = "SELECT DISTINCT path FROM blocks WHERE job = ? AND top_hz IS NULL"
        rows = self._database.execute(query, (self._job_key,))
        return [path.decode("utf-8", "surrogatepass") for (path,) in rows]

    def _key(self, path: str) -> tuple[str, bytes]:
        return self._job_key, path.encode("utf-8", "surrogatepass")  # A file's name need not be valid text.


@contextmanager
def open_ledger(path: Path, job_key: str, progress: Progress) -> Iterator[Ledger]:
    """Open a job's ledger, afresh if it is damaged. What has been entered is saved, however the scan ends."""
    try:
        if path.exists() and not _is_intact(path):
            progress.warn(f"{path}: is damaged, so the scan starts afresh")
            path.unlink()
        with closing(sqlite3.connect(path)) as database:
            database.executescript(_SCHEMA)
            columns = [column for _, column, *_ in database.execute("PRAGMA table_info(blocks)")]
            for column, kind in (("pieces", "BLOB"), ("top_hz", "REAL")):  # Release 0.1.0 had neither.
                if column not in columns:
                    database.execute(f"ALTER TABLE blocks ADD COLUMN {column} {kind}")
            try:
                yield Ledger(database, job_key)
            except (KeyboardInterrupt, sqlite3.Error):
                raise  # These may strike between two statements that belong together.
            except BaseException:
                with suppress(sqlite3.Error):
                    database.commit()
                raise
            database.commit()
    except sqlite3.Error as error:
        raise InputError(path, f"the scan's progress cannot be saved: {error}") from error


def _is_intact(path: Path) -> bool:
    with closing(sqlite3.connect(path)) as database:
        try:
            return database.execute("PRAGMA quick_check(1)").fetchone() == ("ok",)
        except sqlite3.OperationalError:
            raise  # It cannot be reached, which is no reason to throw it away.
        except sqlite3.DatabaseError:
            return False
