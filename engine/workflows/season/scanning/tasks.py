"""What the workers do, on this computer or on a cluster."""

from collections.abc import Iterator
from contextlib import ExitStack, suppress
from functools import cache

import numpy as np
from threadpoolctl import threadpool_limits

from ....core.bags import Bag
from ....core.errors import EarmarkError, InputError
from ....core.grading import fires
from ....core.origin import origin_from_name
from ....core.recording import FileHeader, FileInfo, ReadStatus
from ....formats.scans.writing import HIT
from ....instances.songs.pieces import PIECE, find_pieces
from ....instances.stretches import WrongLength
from ....media.decoding.audio import AudioFile
from ....media.library import Track
from ....model import Model
from ....rules.batch import MatchBatch
from ....rules.windows import windows_s
from ....runtime.progress import Progress
from ....sources.problems import failure_cause
from .job import FileBlock, ScanFile, ScanJob, ScanResult

_CHANGED = "changed while it was being scanned; scan again once it is finished"


def read_headers(job: ScanJob, paths: list[str]) -> list[ScanFile]:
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
    """Apply the rules to each block. An error in one file, even an unexpected one, fails that file alone.

    A file comes back in place of results if it has failed, or is not as its header says.
    """
    _use_one_blas_thread()
    results: list[ScanResult | ScanFile] = []
    for block in blocks:
        try:
            result = _scan_audio(job, block) if job.source.audible else _scan_image(job, block.file)
            unchanged = job.stamp(block.file.path) == block.file.stamp
            results.append(result if unchanged else block.file.failing(_CHANGED))
        except Exception as error:
            if isinstance(error, EarmarkError) and not _is_about(error, job, block.file):
                raise
            results.append(block.file.failing(failure_cause(error)))
    _check_root(job)
    return results


def apply_to_bag(model: Model, boxes: np.ndarray, features: np.ndarray) -> ScanResult:
    """Judge one bag whose instances have no time, such as an image's."""
    bag = Bag(model.bank.match(features))
    scores, hits, _ = _apply_rules(model, boxes, [bag], [np.arange(len(boxes))])
    return ScanResult(scores, hits, np.zeros(len(hits), PIECE))


def _apply_rules(
    model: Model, boxes: np.ndarray, bags: list[Bag], windows: list[np.ndarray]
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Judge some bags, and return the labels' best scores, all the hits, and each hit's row of ``boxes``.

    The features of the bags are the concepts' matches, and ``windows`` lists each bag's rows.
    """
    matcher = model.classifier.matcher
    matches = np.concatenate([np.zeros((0, len(model.concepts)), np.float32), *(b.features for b in bags)])
    scores = matcher.rule_scores(MatchBatch(matches, bags))
    columns = {concept: column for column, concept in enumerate(model.concepts)}
    edges = boxes.tolist()
    rows = {}
    for window in np.flatnonzero(fires(scores).any(axis=1)).tolist():
        bag, bag_rows = bags[window], windows[window].tolist()
        for fired in matcher.fired(MatchBatch(bag.features, [bag]), scores[window]):
            rule = model.rules.position(fired.rule.id)
            for concept, at, match in fired.sounds():
                row = bag_rows[at]
                instance = row if bag.spans_s is None else 0
                rows[(*edges[row], instance, rule, columns[concept], match)] = row
    hits = sorted(rows)
    best = matcher.label_scores(scores).max(axis=0, initial=0).astype(np.float32)
    return best, np.array(hits, HIT), np.array([rows[hit] for hit in hits], np.intp)


def _scan_image(job: ScanJob, file: ScanFile) -> ScanResult:
    bags, info = job.model.method.file_extractor().extract(job.root / file.path, Progress())
    return apply_to_bag(job.model, bags.boxes, bags.features)._replace(decoded_info=info)


def _scan_audio(job: ScanJob, block: FileBlock) -> ScanResult | ScanFile:
    """Scan a block of audio, or return its file with its true length if the header's is wrong.

    Decoding stops at damage, which later blocks cannot know, so such a file has to be planned afresh.
    """
    track = job.source.library.track(block.file.path)
    with suppress(WrongLength):
        return _judge_windows(job, block, track)
    if block.file.decoded:
        return block.file.failing("its audio cannot be decoded the same way twice")
    with AudioFile(track) as audio:
        return block.file.with_info(audio.decoded_info(), decoded=True)


def _judge_windows(job: ScanJob, block: FileBlock, track: Track) -> ScanResult:
    """Judge the windows that start in a block, measuring as many stretches as they reach into."""
    file, run = block
    model, extractor = job.model, job.extractor
    grid = job.stretches(file.info)
    spans_s = windows_s(file.info.seconds, job.window_s)
    end_s = np.inf if run.stop == grid.count else grid.edge_s(run.stop)
    spans_s = spans_s[(spans_s[:, 0] >= grid.edge_s(run.start)) & (spans_s[:, 0] < end_s)]
    judged_s = (grid.edge_s(run.start), spans_s[:, 1].max(initial=0))
    needed = range(run.start, max(run.stop, grid.index_at(judged_s[1]) + 1))
    read = grid.with_neighbours(needed)
    measured = []
    with ExitStack() as stack:
        audio, blocks = _decode_from(track, grid.first_frame(read.start), stack)
        extractor.check_rate(audio)
        for index, samples in zip(read, grid.cut(blocks, read), strict=True):
            sounds = grid.measure(extractor, index, samples, judged_s)
            # Matches take far less memory than features.
            measured.append(sounds._replace(features=model.bank.match(sounds.features)))
        if audio.has_bad_samples and not file.decoded:
            raise WrongLength  # Bad samples are only counted right from the file's start.
        decoded_info = audio.info() if run.stop == grid.count and not file.decoded else None
    matched, moments_s = grid.stitched(measured, needed)
    order = np.argsort(moments_s, kind="stable")
    windows = [np.sort(order[slice(*ends)]) for ends in np.searchsorted(moments_s[order], spans_s).tolist()]
    frame_s, of_songs = extractor.segmenter.window_s, model.classifier.matcher.needs_songs
    bags = [
        Bag(
            matched.features[rows],
            matched.boxes[rows, :2],
            songs=matched.songs(frame_s, rows) if of_songs else None,
        )
        for rows in windows
    ]
    scores, hits, hit_rows = _apply_rules(model, matched.boxes, bags, windows)
    stretch = run.start + np.searchsorted([grid.edge_s(index) for index in needed[1:]], moments_s, "right")
    return ScanResult(scores, hits, find_pieces(matched, stretch, hit_rows, frame_s), decoded_info)


def _decode_from(track: Track, frame: int, stack: ExitStack) -> tuple[AudioFile, Iterator[np.ndarray]]:
    """Open a recording, and return it with its blocks of samples from ``frame`` on."""
    audio = stack.enter_context(AudioFile(track))
    try:
        audio.seek(frame)
    except InputError:  # Some codecs, and some damaged files, can only be read from the start.
        audio = stack.enter_context(AudioFile(track))
        if not audio.skip(frame):
            raise WrongLength from None
    return audio, audio.blocks(frame)


def _is_about(error: EarmarkError, job: ScanJob, file: ScanFile) -> bool:
    """Return whether an error is this file's own. A missing BirdNET file, say, would fail all alike."""
    return isinstance(error, InputError) and error.path == str(job.root / file.path)


def _check_root(job: ScanJob) -> None:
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
