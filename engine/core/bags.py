"""The instances of one recording, one bag per clip."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from .box import Box
from .medium import Medium


@dataclass(frozen=True, eq=False)
class Bag:
    """The instances of one clip."""

    features: np.ndarray
    spans_s: np.ndarray | None = None
    """(instances, 2): when each starts and ends, if that is known."""
    states: tuple[tuple[Hashable, int], ...] = ()
    """(label, state) where more is known of this clip than of its recording. Only learning reads it."""
    verdicts: tuple[tuple[int, Hashable, bool], ...] = ()
    """(row, label, whether that instance is the label). The label None is every label."""

    def __len__(self) -> int:
        return len(self.features)

    def without(self, gone: np.ndarray) -> "Bag":
        if not gone.any():
            return self
        rows = (np.cumsum(~gone) - 1).tolist()
        verdicts = tuple((rows[row], label, yes) for row, label, yes in self.verdicts if not gone[row])
        spans_s = None if self.spans_s is None else self.spans_s[~gone]
        return Bag(self.features[~gone], spans_s, self.states, verdicts)


@dataclass(frozen=True, eq=False)
class Bags:
    """Instances are numbered through the recording, clip after clip. A clip may have none."""

    boxes: np.ndarray
    """(instances, 4): the fields of a `Box`, or in an image those of a `PixelBox`."""
    features: np.ndarray
    """(instances, features), float32."""
    offsets: np.ndarray
    """(clips + 1,): clip ``c`` holds instances ``offsets[c]:offsets[c + 1]``."""
    edges_s: np.ndarray
    """(clips + 1,): where each clip starts, then where the last one ends."""
    traits: np.ndarray
    """(instances, `TRAITS` or `LOOKS`): what is said of each in words. Feature bags have no columns."""
    medium: Medium = Medium.AUDIO

    @classmethod
    def of_features(cls, features: np.ndarray) -> "Bags":
        """One bag from a feature file, whose instances have no place in time or frequency."""
        count = len(features)
        return cls.of_one(np.zeros((count, 4)), features, np.zeros((count, 0)), Medium.FEATURES)

    @classmethod
    def of_one(cls, boxes: np.ndarray, features: np.ndarray, traits: np.ndarray, medium: Medium) -> "Bags":
        """A single bag that takes no time."""
        return cls(boxes, features, np.array([0, len(features)]), np.zeros(2), traits, medium)

    @property
    def is_audio(self) -> bool:
        return self.medium is Medium.AUDIO

    @property
    def n_clips(self) -> int:
        return len(self.offsets) - 1

    @property
    def seconds(self) -> float:
        return float(self.edges_s[-1])

    def bag(self, clip: int) -> Bag:
        rows = slice(self.offsets[clip], self.offsets[clip + 1])
        return Bag(self.features[rows], self.boxes[rows, :2] if self.is_audio else None)

    def as_list(self) -> list[Bag]:
        return [self.bag(clip) for clip in range(self.n_clips)]

    def box(self, instance: int) -> Box:
        return Box(*self.boxes[instance].tolist())

    def clip_at(self, time_s: float) -> int:
        """The clip that holds a moment, or the nearest one."""
        return int(np.searchsorted(self.edges_s[1:-1], time_s, side="right"))


def runs(sizes: Sequence[int], about: int) -> list[slice]:
    """Cut a list of bags into runs whose sizes add up to ``about`` each, without splitting a bag."""
    run = np.cumsum(sizes, dtype=np.intp) // about
    return [slice(*ends) for ends in pairwise([*np.flatnonzero(np.diff(run, prepend=-1)).tolist(), len(run)])]
