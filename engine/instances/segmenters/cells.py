"""Which cells of a spectrogram belong to which sound."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True, eq=False)
class SoundCells:
    """The cells of all sounds in a clip, as flat arrays sorted by sound and then by time."""

    sound: np.ndarray
    time: np.ndarray
    row: np.ndarray
    starts: np.ndarray
    """(sounds,): the index of each sound's first cell."""
    mask: np.ndarray
    """(time, frequency): True inside any candidate sound."""

    @classmethod
    def of(cls, sound: np.ndarray, time: np.ndarray, row: np.ndarray, mask: np.ndarray) -> "SoundCells":
        """Gather cells that are already sorted, and whose sounds are numbered from 0."""
        return cls(sound, time, row, starts=np.flatnonzero(np.diff(sound, prepend=-1)), mask=mask)

    def __len__(self) -> int:
        return len(self.starts)

    def total(self, values: np.ndarray) -> np.ndarray:
        """Sum one value per cell over each sound."""
        return np.add.reduceat(values, self.starts)

    def extent(self, places: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return each sound's first index along ``time`` or ``row``, and how many cells it spans."""
        first = np.minimum.reduceat(places, self.starts)
        return first, np.maximum.reduceat(places, self.starts) - first + 1
