"""A scan from start to end: which files, which are done already, and the tables."""

import time
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from ....core.errors import InputError, os_cause
from ....core.grading import fires
from ....core.origin import Origin
from ....core.recording import FileHeader, FileInfo, ReadStatus
from ....formats.scans.writing import WORK_FOLDER, ScanInfo, writing_scan
from ....instances.held_band import SILENT
from ....instances.songs.pieces import number_songs
from ....media import kernels
from ....model import Model
from ....runtime.lock import locked
from ....runtime.phrases import counted, duration
from ....runtime.process_pool import ProcessPool
from ....runtime.progress import Progress
from ....runtime.threads import available_cores
from ....runtime.worker_pool import WorkerPool, run_batches
from ....sources import source_to_scan
from ....sources.feature_bags import FeatureBagSource
from ....sources.problems import report_problem
from ....store.store_size import StoreEstimate
from .checking import check_files
from .cluster_pool import ClusterPool
from .hearing import file_top_hz, lowest_tops_hz, too_narrow_warning, with_cause
from .job import CRASHED, FileBlock, ScanFile, ScanJob, ScanResult
from .ledger import Ledger, open_ledger
from .pace import Pace
from .planning import batched, blocks_left, seconds_of, task_frames
from .storing import StoreFiller
from .tasks import apply_to_bag, scan_blocks

_LONG_S = 100 * 3600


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
    store: Path | None = None,
    announce: Callable[[StoreEstimate], object] = lambda _: None,
) -> ScanSummary:
    """Scan a folder tree or one file. What ``out`` holds of an earlier run with this model is not redone.

    The tables are the same whatever ``jobs``, ``scheduler``, ``block_frames`` and ``store`` are. The audio's
    sounds are kept in ``store`` if that is given, after ``announce`` has been told how much room they need.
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
                files = check_files(job, paths, ledger=ledger, pool=pool, progress=progress)
                filler = StoreFiller(job, store) if store and scanned.audible else None
                if scanned.audible:
                    _distrust_unchecked(files, ledger)
                if filler:
                    filler.check(files.values(), progress)
                    if (estimate := filler.estimate(files.values())).seconds:
                        announce(estimate)
                reused = _scan_what_is_left(
                    job,
                    files,
                    ledger=ledger,
                    pool=pool,
                    progress=progress,
                    frames=block_frames,
                    filler=filler,
                )
                if filler:
                    filler.top_up(files.values(), pool, progress)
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


def _distrust_unchecked(files: dict[str, ScanFile], ledger: Ledger) -> None:
    """Drop what release 0.1.0 found in files that may be dead, or whose codec may have cut their band."""
    for path in ledger.unchecked_bands():
        file = files.get(path)
        if file and not (file.seeks_exactly and ledger.result(path).scores.any()):
            ledger.start(file)


def _scan_what_is_left(
    job: ScanJob,
    files: dict[str, ScanFile],
    *,
    ledger: Ledger,
    pool: WorkerPool,
    progress: Progress,
    frames: int | None,
    filler: StoreFiller | None,
) -> int:
    """Scan what is left, and bring ``files`` up to date. Returns how many needed nothing."""
    done = ledger.done_stretches()
    readable = [file for file in files.values() if not file.failed]
    unfinished = [f for f in readable if sum(map(len, done[f.path])) < job.stretches(f.info).count]
    frames = frames or task_frames(job, unfinished, pool.workers)

    def plan(file: ScanFile, done: Sequence[range]) -> list[FileBlock]:
        to_store = filler is not None and filler.lacks(file)
        return [block._replace(to_store=to_store) for block in blocks_left(job, file, done, frames)]

    blocks = [block for file in unfinished for block in plan(file, done[file.path])]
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
            if filler and result.slices:
                filler.add(block.file, result.slices)
            ledger.add(block, result)
            if result.decoded_info:
                files[path] = block.file.with_info(result.decoded_info)
                ledger.put_file(files[path])
        else:
            file = files[path] = planned[path] = result or block.file.failing(CRASHED)
            ledger.start(file)
            if not file.failed:
                batches.extend(batched(job, plan(file, ()), frames))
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
    needs_hz = lowest_tops_hz(model, model.labels)
    too_narrow: dict[str, list[str]] = defaultdict(list)
    with writing_scan(out, model, info, progress.warn) as tables:
        for header, result in results:
            if result is None:  # With no scores, a failed file can never be read as an absence.
                report_problem(header.path, header.info, progress)
                tables.add_file(header)
            else:
                top_hz = file_top_hz(header.info, result.top_hz)
                out_of_reach = (top_hz == SILENT) | ((top_hz <= needs_hz) & ~fires(result.scores))
                unheard = [model.labels[at] for at in np.flatnonzero(out_of_reach).tolist()]
                report_problem(header.path, with_cause(header.info, top_hz), progress)
                for label in unheard if top_hz != SILENT else ():
                    too_narrow[label].append(header.path)
                tables.add_file(header._replace(info=with_cause(header.info, top_hz, unheard)))
                tables.add_scores(header.path, result.scores, unheard)
                if top_hz != SILENT:
                    songs = number_songs(result.pieces, job.extractor.segmenter.window_s) if audio else []
                    tables.add_detections(header.path, result.hits, songs)
                    detections += len(result.hits)
            statuses[header.info.status] += 1
            seconds += header.info.seconds
            progress.advance()
    for label, paths in too_narrow.items():
        progress.warn(too_narrow_warning(label, paths))
    return ScanSummary(statuses, detections, seconds)
