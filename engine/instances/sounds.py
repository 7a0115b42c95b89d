"""Boxed sounds with their features, on their way from an extractor to a bag or a scan."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ..core.bags import Bag
from .songs.grouping import group_songs
from .sound_words import TRAITS

_LOUDNESS = TRAITS.index("loudness_db")


class Sounds(NamedTuple):
    """Some sounds, as arrays with one row for each. The columns are those of `Bags`."""

    boxes: np.ndarray
    """(sounds, 4): start_s, end_s, low_hz and high_hz."""
    features: np.ndarray
    """(sounds, width), float32. A scan puts each sound's matches with the concepts here once it has them."""
    traits: np.ndarray
    """(sounds, `TRAITS`), float32."""

    @classmethod
    def empty(cls, width: int) -> "Sounds":
        """Return no sounds, with room for ``width`` features."""
        return cls.without_traits(np.zeros((0, 4)), np.zeros((0, width), np.float32))

    @classmethod
    def without_traits(
        cls, boxes: np.ndarray, features: np.ndarray, loudness_db: np.ndarray | float = 0
    ) -> "Sounds":
        """Return sounds that will not be put into words. They keep only the loudness, which songs need."""
        traits = np.zeros((len(boxes), len(TRAITS)), np.float32)
        traits[:, _LOUDNESS] = loudness_db
        return cls(boxes, features, traits)

    @classmethod
    def joined(cls, parts: Iterable["Sounds"]) -> "Sounds":
        """Return the sounds of one or more parts, in the order given."""
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def songs(self, window_s: float) -> np.ndarray:
        """Group the sounds of one clip into songs, and return each one's. ``window_s`` is the segmenter's."""
        return group_songs(self.boxes, self.traits[:, _LOUDNESS], window_s)

    def as_bag(self, window_s: float) -> Bag:
        """Return the sounds of one clip as a bag, with their times and their songs."""
        return Bag(self.features, self.boxes[:, :2], songs=self.songs(window_s))

    def only(self, rows: np.ndarray) -> "Sounds":
        """Return a copy of the sounds that a mask or an array of indices picks."""
        return Sounds(self.boxes[rows], self.features[rows], self.traits[rows])
