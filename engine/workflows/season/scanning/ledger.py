"""What a scan has done so far, kept beside its tables so that it can go on after any interruption."""

import json
import sqlite3
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import astuple
from pathlib import Path

import numpy as np

from ....core.errors import InputError
from ....core.origin import Origin
from ....core.recording import FileHeader, FileInfo, ReadStatus
from ....formats.scans.writing import HIT
from ....runtime.progress import Progress
from .job import Block, Found, ScanFile

_SAVE_EVERY_S = 1.0
_SCHEMA = """
    CREATE TABLE IF NOT EXISTS files (job TEXT, path BLOB, facts TEXT, PRIMARY KEY (job, path));
    CREATE TABLE IF NOT EXISTS blocks (
        job TEXT, path BLOB, start INTEGER, stop INTEGER, scores BLOB, hits BLOB,
        PRIMARY KEY (job, path, start));
"""


class Ledger:
    """Rows are kept by `Job.key`, so that results of two models can never meet."""

    def __init__(self, database: sqlite3.Connection, job: str) -> None:
        self._database, self._job, self._saved = database, job, 0.0

    def files(self) -> dict[str, ScanFile]:
        files = {}
        for (facts,) in self._database.execute("SELECT facts FROM files WHERE job = ?", (self._job,)):
            path, mark, (status, *info), origin, *rest = json.loads(facts)
            files[path] = ScanFile(
                FileHeader(path, mark, FileInfo(ReadStatus(status), *info), Origin(*origin)), *rest
            )
        return files

    def runs(self) -> dict[str, list[range]]:
        """For each file, in order, the stretches that are done."""
        runs = defaultdict(list)
        for path, start, stop in self._database.execute(
            "SELECT path, start, stop FROM blocks WHERE job = ? ORDER BY path, start", (self._job,)
        ):
            runs[path.decode("utf-8", "surrogatepass")].append(range(start, stop))
        return runs

    def start(self, file: ScanFile) -> None:
        """Whatever was found in it before is dropped."""
        self.forget(file.path)
        if not file.failed:
            self.describe(file)

    def describe(self, file: ScanFile) -> None:
        path, mark, info, origin = file.header
        facts = (path, mark, astuple(info), astuple(origin), file.stamp, file.seeks_exactly, file.decoded)
        self._database.execute(
            "INSERT OR REPLACE INTO files VALUES (?, ?, ?)", (*self._key(path), json.dumps(facts))
        )

    def add(self, block: Block, found: Found) -> None:
        arrays = (found.scores.astype("<f4").tobytes(), found.hits.tobytes())
        self._database.execute(
            "INSERT INTO blocks VALUES (?, ?, ?, ?, ?, ?)",
            (*self._key(block.file.path), block.run.start, block.run.stop, *arrays),
        )

    def save_soon(self) -> None:
        if time.monotonic() - self._saved > _SAVE_EVERY_S:
            self.save()

    def save(self) -> None:
        self._database.commit()
        self._saved = time.monotonic()

    def forget(self, path: str) -> None:
        for table in ("files", "blocks"):
            self._database.execute(f"DELETE FROM {table} WHERE job = ? AND path = ?", self._key(path))

    def forget_other_jobs(self) -> None:
        for table in ("files", "blocks"):
            self._database.execute(f"DELETE FROM {table} WHERE job != ?", (self._job,))

    def found(self, path: str) -> Found:
        """In all of a file. A sound that two blocks both report is the same in each, to the last bit."""
        query = "SELECT scores, hits FROM blocks WHERE job = ? AND path = ?"
        scores, hits = zip(*self._database.execute(query, self._key(path)), strict=True)
        best = np.max([np.frombuffer(each, "<f4") for each in scores], axis=0)
        return Found(best, np.unique(np.frombuffer(b"".join(hits), HIT)))

    def _key(self, path: str) -> tuple[str, bytes]:
        return self._job, path.encode("utf-8", "surrogatepass")  # A file's name need not be valid text.


@contextmanager
def open_ledger(path: Path, job: str, progress: Progress) -> Iterator[Ledger]:
    """Whatever has been entered is saved, however the block ends."""
    try:
        if path.exists() and not _is_sound(path):
            progress.warn(f"{path}: is damaged, so the scan starts afresh")
            path.unlink()
        with closing(sqlite3.connect(path)) as database:
            database.executescript(_SCHEMA)
            try:
                yield Ledger(database, job)
            except (KeyboardInterrupt, sqlite3.Error):
                raise  # These may strike between two statements that belong together.
            except BaseException:
                with suppress(sqlite3.Error):
                    database.commit()
                raise
            database.commit()
    except sqlite3.Error as error:
        raise InputError(path, f"the scan's progress cannot be saved: {error}") from error


def _is_sound(path: Path) -> bool:
    with closing(sqlite3.connect(path)) as database:
        try:
            return database.execute("PRAGMA quick_check(1)").fetchone() == ("ok",)
        except sqlite3.OperationalError:
            raise  # It cannot be reached, which is no reason to throw it away.
        except sqlite3.DatabaseError:
            return False
