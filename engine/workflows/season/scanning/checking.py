"""Reading the headers of a season's files, unless a ledger has them already."""

from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from ....core.name_forms import spelt_as_known
from ....runtime.progress import Progress
from ....runtime.threads import ordered_map
from ....runtime.worker_pool import WorkerPool, run_batches
from .job import CRASHED, ReadingJob, ScanFile
from .ledger import Ledger
from .tasks import read_headers, unreadable_file

_HEADERS_PER_TASK = 64
_BYTES_PER_WORKER = 16_000_000  # Less than this is done before another worker has started.


def check_files(
    job: ReadingJob, paths: Sequence[str], *, ledger: Ledger, pool: WorkerPool, progress: Progress
) -> dict[str, ScanFile]:
    """Return what is known of each file, reading the headers of those that are new or have changed.

    A file that failed before is tried again, since the cause may have been a passing one.
    """
    progress.stage(f"Checking {job.source.medium.unit}s", len(paths))
    entered = ledger.files()
    known = {
        path: entered[path] if as_entered == path else ledger.rename(entered[as_entered], path)
        for path, as_entered in zip(paths, spelt_as_known(paths, entered), strict=True)
        if as_entered in entered
    }
    files = {}
    for file in ordered_map(partial(_if_unchanged, job), known.values()):
        progress.check()
        if file:
            if file != known[file.path]:
                ledger.put_file(file)
            files[file.path] = file
            progress.advance()
    new = [path for path in paths if path not in files]
    pool.warm_up(_workers_wanted(job, new))
    batches = deque(new[at : at + _HEADERS_PER_TASK] for at in range(0, len(new), _HEADERS_PER_TASK))
    for path, file in run_batches(pool, read_headers, batches, progress):
        files[path] = file or unreadable_file(path, CRASHED)
        ledger.start(files[path])
        ledger.save_soon()
        progress.advance()
    return {path: files[path] for path in paths}


def _if_unchanged(job: ReadingJob, file: ScanFile) -> ScanFile | None:
    """Return a file that has not changed, with its origin read afresh: an earlier release read fewer tags."""
    with suppress(OSError):
        if job.stamp(file.path) == file.stamp:
            return replace(file, header=job.files.with_origin(file.header))
    return None


def _workers_wanted(job: ReadingJob, paths: Sequence[str]) -> int:
    """Guess from the sizes of the first files how many workers are worth starting."""
    size = 0
    for path in paths[: 16 * _HEADERS_PER_TASK]:
        with suppress(OSError):
            size += (job.root / path).stat().st_size
    return -(-size // _BYTES_PER_WORKER)
