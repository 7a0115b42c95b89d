"""A scan from start to end: which files, which are done already, and the tables."""

import time
from collections import Counter, deque
from collections.abc import Iterable, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from ....core.errors import InputError, os_cause
from ....core.origin import Origin
from ....core.recording import FileHeader, FileInfo, ReadStatus
from ....formats.scans.writing import WORK_FOLDER, ScanInfo, writing_scan
from ....instances.songs.pieces import number_songs
from ....media import kernels
from ....model import Model
from ....runtime.lock import locked
from ....runtime.phrases import counted, duration
from ....runtime.process_pool import ProcessPool
from ....runtime.progress import Progress
from ....runtime.threads import available_cores, ordered_map
from ....runtime.worker_pool import WorkerPool, run_batches
from ....sources import source_to_scan
from ....sources.feature_bags import FeatureBagSource
from ....sources.problems import report_problem
from .cluster_pool import ClusterPool
from .job import ScanFile, ScanJob, ScanResult
from .ledger import Ledger, open_ledger
from .pace import Pace
from .planning import batched, blocks_left, seconds_of, task_frames
from .tasks import apply_to_bag, read_headers, scan_blocks, unreadable_file

_HEADERS_PER_TASK = 64
_BYTES_PER_WORKER = 16_000_000  # Less than this is done before another worker has started.
_LONG_S = 100 * 3600
_CRASHED = "crashed the worker that was reading it"


@dataclass(frozen=True)
class ScanSummary:
    """What a scan did, in numbers. As text, it is the sentence that the user sees."""

    files: Counter[ReadStatus]
    detections: int
    seconds: float = 0.0
    """Of audio that has been analysed, now or earlier."""
    reused: int = 0
    """How many files an earlier run had finished."""
    taken_s: float = 0.0

    def sentence(self, out: Path) -> str:
        """Say what the scan did, and where its detections went."""
        return f"{self} Wrote {counted(self.detections, 'detection')} to {out}."

    def __str__(self) -> str:
        statuses = ", ".join(f"{count:,} {status}" for status, count in self.files.most_common())
        audio = f", {duration(self.seconds)} of audio," if self.seconds else ""
        earlier = f"; {self.reused:,} had been done before" if self.reused else ""
        files = counted(self.files.total(), "file")
        return f"Scanned {files} ({statuses}){audio} in {duration(self.taken_s)}{earlier}."


def scan(
    model: Model,
    source: Path,
    out: Path,
    progress: Progress,
    jobs: int | None = None,
    *,
    scheduler: str | None = None,
    channel: int = 0,
    block_frames: int | None = None,
) -> ScanSummary:
    """Scan a folder tree or one file. What ``out`` holds of an earlier run with this model is not redone.

    The tables are the same whatever ``jobs``, ``scheduler`` and ``block_frames`` are.
    """
    started = time.monotonic()
    scanned, paths = source_to_scan(model.method.medium, source, channel, progress)
    job = ScanJob.of(model, scanned)

    with ExitStack() as stack:
        if isinstance(scanned, FeatureBagSource):
            results = _bag_results(job, scanned, progress)
            reused = 0
            _lock_work_folder(out, stack)
        else:
            model.method.file_extractor().prepare(progress)
            work_folder = _lock_work_folder(out, stack)
            ledger = stack.enter_context(open_ledger(work_folder / "ledger.sqlite", job.key, progress))
            size = jobs or available_cores()
            with ClusterPool(job, scheduler, progress) if scheduler else ProcessPool(job, size) as pool:
                files = _check_files(job, paths, ledger=ledger, pool=pool, progress=progress)
                reused = _scan_what_is_left(
                    job, files, ledger=ledger, pool=pool, progress=progress, frames=block_frames
                )
            ledger.forget_other_jobs()
            ledger.save()
            progress.stage("Writing the tables", len(paths))
            results = ((files[p].header, None if files[p].failed else ledger.result(p)) for p in paths)
        summary = _write_tables(job, out, results, progress)
    return replace(summary, reused=reused, taken_s=time.monotonic() - started)


def _lock_work_folder(out: Path, stack: ExitStack) -> Path:
    """Make the work folder in ``out``, lock it until the stack closes, and return it."""
    try:
        (out / WORK_FOLDER).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(out, f"cannot be written: {os_cause(error)}") from error
    try:
        stack.enter_context(locked(out / WORK_FOLDER, "another scan is writing there"))
    except InputError as error:
        raise InputError(out, error.cause) from error
    return out / WORK_FOLDER


def _check_files(
    job: ScanJob, paths: Sequence[str], *, ledger: Ledger, pool: WorkerPool, progress: Progress
) -> dict[str, ScanFile]:
    """Return what is known of each file, reading the headers of those that are new or have changed.

    A file that failed before is tried again, since the cause may have been a passing one.
    """
    progress.stage(f"Checking {job.source.medium.unit}s", len(paths))
    known = ledger.files()
    files = {}
    seen_before = [path for path in paths if path in known]
    for path, stamp in zip(seen_before, ordered_map(job.stamp, seen_before), strict=True):
        progress.check()
        if stamp == known[path].stamp:
            files[path] = known[path]
            progress.advance()
    new = [path for path in paths if path not in files]
    pool.warm_up(_workers_wanted(job, new))
    batches = deque(new[at : at + _HEADERS_PER_TASK] for at in range(0, len(new), _HEADERS_PER_TASK))
    for path, file in run_batches(pool, read_headers, batches, progress):
        files[path] = file or unreadable_file(path, _CRASHED)
        ledger.start(files[path])
        ledger.save_soon()
        progress.advance()
    return {path: files[path] for path in paths}


def _workers_wanted(job: ScanJob, paths: Sequence[str]) -> int:
    """Guess from the sizes of the first files how many workers are worth starting."""
    size = 0
    for path in paths[: 16 * _HEADERS_PER_TASK]:
        with suppress(OSError):
            size += (job.root / path).stat().st_size
    return -(-size // _BYTES_PER_WORKER)


def _scan_what_is_left(
    job: ScanJob,
    files: dict[str, ScanFile],
    *,
    ledger: Ledger,
    pool: WorkerPool,
    progress: Progress,
    frames: int | None,
) -> int:
    """Scan what is left, and bring ``files`` up to date. Returns how many needed nothing."""
    done = ledger.done_stretches()
    readable = [file for file in files.values() if not file.failed]
    unfinished = [f for f in readable if sum(map(len, done[f.path])) < job.stretches(f.info).count]
    frames = frames or task_frames(job, unfinished, pool.workers)
    blocks = [block for f in unfinished for block in blocks_left(job, f, done[f.path], frames)]
    batches = deque(batched(job, blocks, frames))
    audio = job.source.audible
    total_s = sum(file.info.seconds for file in readable)
    pace = Pace(total_s, max(0, total_s - sum(seconds_of(job, block) for block in blocks)))
    if kernels.library is None and pace.total_s - pace.done_s > _LONG_S:
        progress.warn("Earmark was installed without a C compiler, with which it would scan faster")
    progress.stage("Scanning", 0 if audio else len(blocks))
    if audio:
        progress.reach(round(pace.done_s), round(pace.total_s), str(pace))
    planned = dict(files)
    for block, result in run_batches(pool, scan_blocks, batches, progress):
        path = block.file.path
        if block.file is not planned[path]:
            pass  # Its file has failed or been planned afresh meanwhile.
        elif isinstance(result, ScanResult):
            ledger.add(block, result)
            if result.decoded_info:
                files[path] = block.file.with_info(result.decoded_info)
                ledger.put_file(files[path])
        else:
            file = files[path] = planned[path] = result or block.file.failing(_CRASHED)
            ledger.start(file)
            if not file.failed:
                batches.extend(batched(job, blocks_left(job, file, (), frames), frames))
                pace.total_s += file.info.seconds
        ledger.save_soon()
        if audio:
            pace.add(seconds_of(job, block))
            progress.reach(round(pace.done_s), round(pace.total_s), str(pace))
        else:
            progress.advance()
    return len(readable) - len(unfinished)


def _bag_results(
    job: ScanJob, source: FeatureBagSource, progress: Progress
) -> Iterable[tuple[FileHeader, ScanResult | None]]:
    """Judge each bag of a feature file, in this process: they take no time worth sharing out."""
    bags = source.read_features(progress)
    wanted = job.model.bank.features
    if (width := next(iter(bags.values())).shape[1]) != wanted:
        raise InputError(job.root, f"has {width} features, but the rules were learnt on {wanted}")
    progress.stage("Scanning", len(bags))
    return (
        (
            FileHeader(name, None, FileInfo(ReadStatus.OK), Origin()),
            apply_to_bag(job.model, np.zeros((len(bag), 4)), bag),
        )
        for name, bag in bags.items()
    )


def _write_tables(
    job: ScanJob, out: Path, results: Iterable[tuple[FileHeader, ScanResult | None]], progress: Progress
) -> ScanSummary:
    """Write each file's rows, report the files that had a problem, and return the totals."""
    model = job.model
    info = ScanInfo(
        source=job.root,
        medium=job.source.medium,
        model=job.rules_digest,
        labels=model.labels_in_force,
        channel=job.source.library.channel,
    )
    audio = job.source.audible
    statuses = Counter[ReadStatus]()
    detections = 0
    seconds = 0.0
    with writing_scan(out, model, info) as tables:
        for header, result in results:
            report_problem(header.path, header.info, progress)
            tables.add_file(header)
            if result is not None:  # With no scores, a failed file can never be read as an absence.
                tables.add_scores(header.path, result.scores)
                songs = number_songs(result.pieces, job.extractor.segmenter.window_s) if audio else []
                tables.add_detections(header.path, result.hits, songs)
                detections += len(result.hits)
            statuses[header.info.status] += 1
            seconds += header.info.seconds
            progress.advance()
    return ScanSummary(statuses, detections, seconds)
