"""What the workers do, on this computer or on a cluster."""

from collections.abc import Iterator
from contextlib import ExitStack, suppress
from functools import cache

import numpy as np
from threadpoolctl import threadpool_limits

from ....core.bags import Bag
from ....core.errors import EarmarkError, InputError
from ....core.grading import fires
from ....core.medium import Medium
from ....core.origin import origin_from_name
from ....core.recording import FileHeader, FileInfo, ReadStatus
from ....formats.scans.writing import HIT
from ....instances.stretches import Heard, WrongLength
from ....media.decoding.audio import AudioFile
from ....media.library import Track, track_of
from ....model import Model
from ....rules.batch import MatchBatch
from ....rules.windows import windows_s
from ....runtime.progress import Progress
from ...setup.headers import read_header
from .job import Block, Found, Job, ScanFile

_CHANGED = "changed while it was being scanned; scan again once it is finished"


def look_at_files(job: Job, paths: list[str]) -> list[ScanFile]:
    """Even this is left to a worker, since a damaged header can crash a decoder."""
    files = []
    for path in paths:
        try:
            stamp, track = job.stamp(path), track_of(job.root / path, job.channel)
            header, exact = read_header(path, job.root / path, job.channel, job.medium), True
            if job.medium is Medium.AUDIO and header.info.status is not ReadStatus.FAILED:
                with AudioFile(track) as audio:
                    exact = audio.seeks_exactly
            files.append(ScanFile(header, stamp, exact))
        except Exception as error:
            files.append(unread(path, _cause(error)))
    _check_root(job)
    return files


def unread(path: str, message: str) -> ScanFile:
    """Its name may still tell when it was made, and so which day was not analysed."""
    return ScanFile(
        FileHeader(path, None, FileInfo(ReadStatus.FAILED, message=message), origin_from_name(path)), ""
    )


def scan_blocks(job: Job, blocks: list[Block]) -> list[Found | ScanFile]:
    """A file comes back in place of results if it has failed, or is not as its header says."""
    _one_thread()
    results: list[Found | ScanFile] = []
    for block in blocks:
        try:
            result = _audio(job, block) if job.medium is Medium.AUDIO else _image(job, block.file)
            results.append(
                result if job.stamp(block.file.path) == block.file.stamp else block.file.failing(_CHANGED)
            )
        except Exception as error:
            if isinstance(error, EarmarkError) and not _is_about(error, job, block.file):
                raise
            results.append(block.file.failing(_cause(error)))
    _check_root(job)
    return results


def apply_rules(model: Model, heard: Heard, windows: list[np.ndarray], *, timed: bool) -> Found:
    """``heard`` has the concepts' matches, and each window lists its rows."""
    matcher, hits = model.classifier.matcher, []
    bags = [Bag(heard.values[rows], heard.boxes[rows, :2] if timed else None) for rows in windows]
    scores = matcher.rule_scores(
        MatchBatch(np.concatenate([heard.values[:0], *(b.features for b in bags)]), bags)
    )
    columns = {concept: column for column, concept in enumerate(model.concepts)}
    for window in np.flatnonzero(fires(scores).any(axis=1)).tolist():
        for fired in matcher.fired(MatchBatch(bags[window].features, [bags[window]]), scores[window]):
            for concept, at, match in fired.sounds():
                row, rule = windows[window][at], model.rules.position(fired.rule.id)
                hits.append((*heard.boxes[row], 0 if timed else row, rule, columns[concept], match))
    best = matcher.label_scores(scores).max(axis=0, initial=0).astype(np.float32)
    return Found(best, np.unique(np.array(hits, HIT)))


def apply_to_bag(model: Model, boxes: np.ndarray, features: np.ndarray) -> Found:
    return apply_rules(model, Heard(boxes, model.bank.match(features)), [np.arange(len(boxes))], timed=False)


def _image(job: Job, file: ScanFile) -> Found:
    bags, info = job.model.method.file_extractor().extract(job.root / file.path, Progress())
    return apply_to_bag(job.model, bags.boxes, bags.features)._replace(ending=info)


def _audio(job: Job, block: Block) -> Found | ScanFile:
    """Decoding stops at damage, which later blocks cannot know, so a damaged file is sent back measured."""
    track = track_of(job.root / block.file.path, job.channel)
    with suppress(WrongLength):
        return _listen(job, block, track)
    if block.file.decoded:
        return block.file.failing("its audio cannot be decoded the same way twice")
    with AudioFile(track) as audio:
        return block.file.found_to_be(audio.decoded_info(), decoded=True)


def _listen(job: Job, block: Block, track: Track) -> Found:
    """A block judges the windows that start in it."""
    (file, run), model, extractor = block, job.model, job.extractor
    grid, spans_s = job.stretches(file.info), windows_s(file.info.seconds, job.window_s)
    end_s = np.inf if run.stop == grid.count else grid.edge_s(run.stop)
    spans_s = spans_s[(spans_s[:, 0] >= grid.edge_s(run.start)) & (spans_s[:, 0] < end_s)]
    needed = range(run.start, max(run.stop, grid.at(spans_s[:, 1].max(initial=0)) + 1))
    read, measured = grid.with_neighbours(needed), []
    with ExitStack() as stack:
        audio, blocks = _decode_from(track, grid.first_frame(read.start), stack)
        extractor.check_rate(audio)
        for index, samples in zip(read, grid.cut(blocks, read), strict=True):
            boxes, features = grid.measure(extractor, index, samples)
            measured.append(Heard(boxes, model.bank.match(features)))
        if audio.invalid and not file.decoded:
            raise WrongLength  # They are only counted right from the start of the file.
        ending = audio.info() if run.stop == grid.count and not file.decoded else None
    heard, moments_s = grid.stitched(measured, needed)
    order = np.argsort(moments_s, kind="stable")
    windows = [np.sort(order[slice(*ends)]) for ends in np.searchsorted(moments_s[order], spans_s).tolist()]
    return apply_rules(model, heard, windows, timed=True)._replace(ending=ending)


def _decode_from(track: Track, frame: int, stack: ExitStack) -> tuple[AudioFile, Iterator[np.ndarray]]:
    audio = stack.enter_context(AudioFile(track))
    try:
        audio.seek(frame)
    except InputError:  # Some codecs, and some damaged files, can only be read from the start.
        audio = stack.enter_context(AudioFile(track))
        if not audio.skip(frame):
            raise WrongLength from None
    return audio, audio.blocks(frame)


def _is_about(error: EarmarkError, job: Job, file: ScanFile) -> bool:
    """Anything else, such as a missing BirdNET file, would fail every file alike."""
    return isinstance(error, InputError) and error.path == str(job.root / file.path)


def _cause(error: Exception) -> str:
    if isinstance(error, InputError):
        return error.cause
    return f"could not be analysed ({type(error).__name__}: {error})"


def _check_root(job: Job) -> None:
    """A drive that has gone must stop the scan, and not fail each of its files."""
    if not job.root.exists():
        raise InputError(
            job.root,
            "a worker cannot find it; connect its drive and scan again (on a cluster, every worker needs "
            "the same paths)",
        )


@cache
def _one_thread() -> None:
    threadpool_limits(1, "blas")
