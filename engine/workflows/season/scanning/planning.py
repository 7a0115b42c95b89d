"""Cutting what is left of a scan into tasks."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

import numpy as np

from ....core.medium import Medium
from .job import Block, Job, ScanFile

_BLOCK_FRAMES = (8_000_000, 80_000_000)
"""The least and most: 3 to 30 minutes at 44.1 kHz. A block also measures three stretches beside it."""
_TASKS_PER_WORKER = 2
_INEXACT_STRETCHES = 45
_MOST_FILES = 64
_IMAGE_FRAMES = 1_000_000  # An image takes about as long as so much audio.


def task_frames(job: Job, files: Iterable[ScanFile], workers: int) -> int:
    """How much to give a worker at a time, so that all have some and none is long without reporting."""
    total = sum(frames_of(job, Block(file, range(job.stretches(file.info).count))) for file in files)
    return int(np.clip(total / (_TASKS_PER_WORKER * workers), *_BLOCK_FRAMES))


def blocks_left(job: Job, file: ScanFile, done: Sequence[range], frames: int) -> Iterator[Block]:
    grid = job.stretches(file.info)
    starts, stops = [0, *(run.stop for run in done)], [*(run.start for run in done), grid.count]
    for start, stop in zip(starts, stops, strict=True):
        if start == stop:
            continue
        if file.seeks_exactly:
            parts = int(np.clip(round((stop - start) * grid.length / frames), 1, stop - start))
            edges = [start + (stop - start) * part // parts for part in range(parts + 1)]
        else:  # A lossy decoder's samples depend a little on where it began, so it always begins at the same.
            edges = [*range(start, stop, _INEXACT_STRETCHES), stop]
        yield from (Block(file, range(*ends)) for ends in pairwise(edges))


def batched(job: Job, blocks: Iterable[Block], frames: int) -> Iterator[list[Block]]:
    """Short files go together, so that the time spent passing on tasks stays small."""
    batch, held = [], 0
    for block in blocks:
        size = frames_of(job, block)
        if batch and (held + size > frames or len(batch) == _MOST_FILES):
            yield batch
            batch, held = [], 0
        batch.append(block)
        held += size
    if batch:
        yield batch


def seconds_of(job: Job, block: Block) -> float:
    grid, run = job.stretches(block.file.info), block.run
    end_s = block.file.info.seconds if run.stop == grid.count else grid.edge_s(run.stop)
    return end_s - grid.edge_s(run.start)


def frames_of(job: Job, block: Block) -> int:
    if job.medium is Medium.AUDIO:
        return round(seconds_of(job, block) * block.file.info.sample_rate)
    return _IMAGE_FRAMES
