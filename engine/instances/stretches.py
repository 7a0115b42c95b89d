"""Measuring a long recording in overlapping stretches, so that no sound is cut in two or found twice.

The stretches lie on one grid from the start of the file, so any run of them can be measured on its own.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from .extractor import Extractor
from .scenes import scene_changes
from .spikes import mend_samples

_MARGIN_WINDOWS = 86  # A second for birds, so that the stretch which owns a call sees all of it.
_CLIPS = 2  # Longer stretches waste less on margins, but outgrow the cache of the processor.
_SAME_SOUND = 0.25  # Of the area that two boxes cover together, where their stretches overlap.


class WrongLength(Exception):
    """The audio ended earlier or later than its header says."""


class Heard(NamedTuple):
    boxes: np.ndarray
    values: np.ndarray
    """(sounds, columns): anything that goes with each box."""


@dataclass(frozen=True)
class Stretches:
    """In frames. Each has a margin on either side, and a tail of under half a length joins the last."""

    rate: int
    length: int
    margin: int
    count: int
    one_clip: bool = False
    """Whether the file is so short that it is measured whole, just as when rules are learnt."""

    @classmethod
    def of(cls, extractor: Extractor, seconds: float, rate: int) -> "Stretches":
        clip, frames = max(1, round(extractor.clip_s * rate)), round(seconds * rate)
        margin = min(round(_MARGIN_WINDOWS * extractor.window_s * rate), clip // 2)
        return cls(rate, _CLIPS * clip, margin, _count(frames, _CLIPS * clip), _count(frames, clip) == 1)

    def edge_s(self, index: int) -> float:
        return index * self.length / self.rate

    def at(self, time_s: float) -> int:
        return int(min(time_s * self.rate / self.length, self.count - 1))

    def first_frame(self, index: int) -> int:
        return max(0, index * self.length - self.margin)

    def with_neighbours(self, run: range) -> range:
        return range(max(0, run.start - 1), min(self.count, run.stop + 1))

    def cut(self, blocks: Iterator[np.ndarray], run: range) -> Iterator[np.ndarray]:
        """The samples of each stretch, valid until the next, from blocks that begin where the run does."""
        buffer, frames, rest = (
            np.empty(2 * (self.length + self.margin), np.float32),
            0,
            np.zeros(0, np.float32),
        )
        for index in run:
            first, last = self.first_frame(index), index == self.count - 1
            wanted = (index + 1 + last) * self.length + self.margin - first
            while frames < wanted and (block := rest if len(rest) else next(blocks, None)) is not None:
                taken = min(len(block), wanted - frames)
                buffer[frames : frames + taken], rest = block[:taken], block[taken:]
                frames += taken
            if _count(first + frames, self.length) != self.count if last else frames < wanted:
                raise WrongLength
            yield buffer[:frames]
            shared = buffer[self.first_frame(index + 1) - first : frames]
            buffer[: (frames := len(shared))] = shared

    def measure(self, extractor: Extractor, index: int, samples: np.ndarray) -> Heard:
        """Boxes and features, scene by scene. One that lies wholly in a margin is left to the neighbour."""
        samples = mend_samples(samples)
        step = max(16, round(2 * extractor.window_s * self.rate))
        first, (start_s, end_s) = self.first_frame(index), self._core_s(index)
        edges = [0, *(() if self.one_clip else scene_changes(samples, step)), len(samples)]
        scenes = [
            extractor.sounds(samples[start:end], self.rate, (first + start) / self.rate, described=False)
            for start, end in pairwise(edges)
            if first + end > start_s * self.rate and first + start < end_s * self.rate
        ]
        return Heard(np.concatenate([s.boxes for s in scenes]), np.concatenate([s.features for s in scenes]))

    def stitched(self, measured: Sequence[Heard], run: range) -> tuple[Heard, np.ndarray]:
        """The sounds of ``run``, given those of `with_neighbours`, and the moment that each counts at.

        A sound belongs to the stretch that holds its middle. If the stretches either side of an edge both
        claim it, the one that saw more of it wins, and its box takes in what the other saw.
        """
        indices, margin_s = self.with_neighbours(run), self.margin / self.rate
        claims = [self._claimed(heard, index) for heard, index in zip(measured, indices, strict=True)]
        boxes, kept = [c.boxes.copy() for c in claims], [np.ones(len(c.boxes), bool) for c in claims]
        for left, right in pairwise(range(len(claims))):
            edge_s, sides = self.edge_s(indices[right]), (claims[left].boxes, claims[right].boxes)
            for a, b in _twins(*sides, edge_s, margin_s, self.edge_s(1)):
                one, other = sides[0][a], sides[1][b]
                first_wins = one[1] - one[0] >= other[1] - other[0]
                kept[right if first_wins else left][b if first_wins else a] = False
                box = boxes[left][a] if first_wins else boxes[right][b]
                box[:2] = min(box[0], one[0], other[0]), max(box[1], one[1], other[1])
        own = [index - indices.start for index in run]
        moments_s = [
            claims[at].boxes[kept[at], :2].mean(axis=1).clip(*self._core_s(indices[at])) for at in own
        ]
        heard = Heard(
            np.concatenate([boxes[at][kept[at]] for at in own]),
            np.concatenate([claims[at].values[kept[at]] for at in own]),
        )
        return heard, np.concatenate(moments_s)

    def _core_s(self, index: int) -> tuple[float, float]:
        return self.edge_s(index), np.inf if index == self.count - 1 else self.edge_s(index + 1) - 1e-6

    def _claimed(self, heard: Heard, index: int) -> Heard:
        """With some slack, or a sound on the very edge might be left by each stretch to the other."""
        (start_s, end_s), slack_s = self._core_s(index), self.margin / self.rate / 8
        middles_s = heard.boxes[:, :2].mean(axis=1)
        own = (start_s - slack_s <= middles_s) & (middles_s < end_s + slack_s)
        return Heard(heard.boxes[own], heard.values[own])


def _count(frames: int, length: int) -> int:
    return max(1, (2 * frames + length) // (2 * length))


def _twins(
    before: np.ndarray, after: np.ndarray, edge_s: float, margin_s: float, length_s: float
) -> list[list[int]]:
    """Pairs of boxes that are alike within the overlap. One that fills its whole stretch stays on its own."""
    first = np.flatnonzero((before[:, 1] > edge_s - margin_s) & (before[:, 0] > edge_s - length_s + margin_s))
    second = np.flatnonzero((after[:, 0] < edge_s + margin_s) & (after[:, 1] < edge_s + length_s - margin_s))
    if not (len(first) and len(second)):
        return []
    a, b = before[first, None], after[None, second]
    for boxes in (a, b):
        boxes[..., :2] = boxes[..., :2].clip(edge_s - margin_s, edge_s + margin_s)
    shared = np.maximum(np.minimum(a, b)[..., 1::2] - np.maximum(a, b)[..., ::2], 0).prod(axis=-1)
    together = sum((boxes[..., 1::2] - boxes[..., ::2]).prod(axis=-1) for boxes in (a, b)) - shared
    rows, columns = np.nonzero(shared > _SAME_SOUND * together)
    return np.column_stack([first[rows], second[columns]]).tolist()
