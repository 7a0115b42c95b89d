"""Boxed sounds with their features, on their way from an extractor to a bag or a scan."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from .songs.grouping import group_songs
from .sound_words import TRAITS

_LOUDNESS = TRAITS.index("loudness_db")
_ALL = slice(None)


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
        first, *others = parts
        return cls(*map(np.concatenate, zip(first, *others, strict=True))) if others else first

    @property
    def loudness_db(self) -> np.ndarray:
        """How far each peaks above the background."""
        return self.traits[:, _LOUDNESS]

    def songs(self, window_s: float, rows: np.ndarray | slice = _ALL) -> np.ndarray:
        """Return the song of each of a clip's sounds, or of some rows. ``window_s`` is the segmenter's."""
        return group_songs(self.boxes[rows], self.loudness_db[rows], window_s)

    def only(self, rows: np.ndarray) -> "Sounds":
        """Return a copy of the sounds that a mask or an array of indices picks."""
        return Sounds(self.boxes[rows], self.features[rows], self.traits[rows])
