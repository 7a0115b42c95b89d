"""What the workers do, on this computer or on a cluster."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial

import numpy as np
from threadpoolctl import threadpool_limits

from ....core.bags import Bag
from ....core.errors import EarmarkError, InputError
from ....core.origin import origin_from_name
from ....core.recording import FileHeader, FileInfo, ReadStatus
from ....formats.scans.writing import HIT
from ....instances.songs.pieces import PIECE, find_pieces, songs_by_stretch
from ....instances.stretches import WrongLength
from ....media.decoding.audio import AudioFile
from ....model import Model
from ....rules.batch import MatchBatch
from ....rules.windows import windows_s
from ....runtime.progress import Progress
from ....sources.problems import failure_cause
from .job import FileBlock, ReadingJob, ScanFile, ScanJob, ScanResult
from .judging import Windows, apply_rules, lay_windows
from .measuring import measure_block

_CHANGED = "changed while it was being scanned; scan again once it is finished"


def read_headers(job: ReadingJob, paths: list[str]) -> list[ScanFile]:
    """Read each file's header. Even this is left to a worker, since a damaged one can crash a decoder."""
    files = []
    for path in paths:
        try:
            stamp = job.stamp(path)
            header = job.files.read_header(path)
            seeks_exactly = True
            if job.source.audible and header.info.status is not ReadStatus.FAILED:
                with AudioFile(job.source.library.track(path)) as audio:
                    seeks_exactly = audio.seeks_exactly
            files.append(ScanFile(header, stamp, seeks_exactly))
        except Exception as error:
            files.append(unreadable_file(path, failure_cause(error)))
    _check_root(job)
    return files


def unreadable_file(path: str, message: str) -> ScanFile:
    """Return a failed file. Its name may still tell when it was made, and so which day was not analysed."""
    info = FileInfo(ReadStatus.FAILED, message=message)
    return ScanFile(FileHeader(path, None, info, origin_from_name(path)), stamp="")


def scan_blocks(job: ScanJob, blocks: list[FileBlock]) -> list[ScanResult | ScanFile]:
    """Apply the rules to each block. A file comes back in place of results as for `_for_each`."""
    return _for_each(job, blocks, partial(_judge_windows if job.source.audible else _scan_image, job))


def store_blocks(job: ReadingJob, blocks: list[FileBlock]) -> list[ScanResult | ScanFile]:
    """Find each block's sounds for the store, with no rules to apply."""

    def measure(block: FileBlock) -> ScanResult:
        measured = measure_block(job, block)
        songs = songs_by_stretch(
            measured.sounds, measured.stretch, block.stretches, job.extractor.segmenter.window_s
        )
        nothing = (np.zeros(0, np.float32), np.zeros(0, HIT), np.zeros(0, PIECE))
        return ScanResult(*nothing, measured.decoded_info, measured.top_hz, measured.slices(songs))

    return _for_each(job, blocks, measure)


def apply_to_bag(model: Model, boxes: np.ndarray, features: np.ndarray) -> ScanResult:
    """Judge one bag whose instances have no time, such as an image's."""
    bag = Bag(model.bank.match(features))
    scores, hits, instances = apply_rules(
        model, boxes, Windows([bag], MatchBatch(bag.features, [bag]), np.arange(len(boxes)))
    )
    hits["instance"] = instances
    return ScanResult(scores, np.sort(hits), np.zeros(len(hits), PIECE))


def _for_each(
    job: ReadingJob, blocks: list[FileBlock], work: Callable[[FileBlock], ScanResult]
) -> list[ScanResult | ScanFile]:
    """Do some work on each block. An error in one file, even an unexpected one, fails that file alone.

    A file comes back in place of results if it has failed, or is not as its header says.
    """
    _use_one_blas_thread()
    results: list[ScanResult | ScanFile] = []
    for block in blocks:
        try:
            result = _result_or_true_length(job, block, work)
            unchanged = job.stamp(block.file.path) == block.file.stamp
            results.append(result if unchanged else block.file.failing(_CHANGED))
        except Exception as error:
            if isinstance(error, EarmarkError) and not _is_about(error, job, block.file):
                raise
            results.append(block.file.failing(failure_cause(error)))
    _check_root(job)
    return results


def _result_or_true_length(
    job: ReadingJob, block: FileBlock, work: Callable[[FileBlock], ScanResult]
) -> ScanResult | ScanFile:
    """Work on a block, or return its file with its true length if the header's is wrong.

    Decoding stops at damage, which later blocks cannot know, so such a file has to be planned afresh.
    """
    with suppress(WrongLength):
        return work(block)
    if block.file.decoded:
        return block.file.failing("its audio cannot be decoded the same way twice")
    with AudioFile(job.source.library.track(block.file.path)) as audio:
        return block.file.with_info(audio.decoded_info(), decoded=True)


def _scan_image(job: ScanJob, block: FileBlock) -> ScanResult:
    bags, info = job.method.file_extractor().extract(job.root / block.file.path, Progress())
    return apply_to_bag(job.model, bags.boxes, bags.features)._replace(decoded_info=info)


def _judge_windows(job: ScanJob, block: FileBlock) -> ScanResult:
    """Judge the windows that start in a block, measuring as many stretches as they reach into."""
    model, run, frame_s = job.model, block.stretches, job.extractor.segmenter.window_s
    spans_s = job.stretches(block.file.info).starting_in(
        run, windows_s(block.file.info.seconds, job.window_s)
    )
    match = partial(model.bank.match, roughly=True)
    measured = measure_block(job, block, match, until_s=spans_s[:, 1].max(initial=0))
    matched, stretch = measured.sounds, measured.stretch
    windows = lay_windows(model, frame_s, matched, measured.moments_s, spans_s)
    scores, hits, sounds = apply_rules(model, matched.boxes, windows)
    grouped = {*stretch[sounds].tolist(), *(run if block.to_store else ())}
    songs = songs_by_stretch(matched, stretch, grouped, frame_s)
    pieces = find_pieces(matched, stretch, songs)[sounds] if len(sounds) else np.zeros(0, PIECE)
    slices = measured.slices(songs) if block.to_store else ()
    return ScanResult(scores, hits, pieces, measured.decoded_info, measured.top_hz, slices)


def _is_about(error: EarmarkError, job: ReadingJob, file: ScanFile) -> bool:
    """Return whether an error is this file's own. A missing BirdNET file, say, would fail all alike."""
    return isinstance(error, InputError) and error.path == str(job.root / file.path)


def _check_root(job: ReadingJob) -> None:
    """Raise if the scanned folder has gone, which must stop the scan and not fail each of its files."""
    if not job.root.exists():
        raise InputError(
            job.root,
            "a worker cannot find it; connect its drive and scan again (on a cluster, every worker needs "
            "the same paths)",
        )


@cache
def _use_one_blas_thread() -> None:
    threadpool_limits(1, "blas")
