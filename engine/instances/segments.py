"""Finding the separate sounds in a whitened spectrogram."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy

_EDGE_SHARE = 0.65  # Of the threshold: a sound must peak above it, but extends down to here.
_SKIRT_DB = 15  # Cells this far under a loud neighbour are its echo, and would join notes together.
_NEIGHBOURHOOD_CELLS = (41, 21)
_FEWEST_CELLS = 60


@dataclass(frozen=True, eq=False)
class Segments:
    """The cells of all sounds in a clip, as flat arrays sorted by sound and then by time."""

    sound: np.ndarray
    time: np.ndarray
    row: np.ndarray
    starts: np.ndarray
    """(sounds,): the index of each sound's first cell."""
    mask: np.ndarray
    """(time, frequency): True inside any candidate sound."""

    def __len__(self) -> int:
        return len(self.starts)

    def total(self, values: np.ndarray) -> np.ndarray:
        """Sum one value per cell over each sound."""
        return np.add.reduceat(values, self.starts)

    def extent(self, cells: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each sound's first index along an axis, and how many cells it spans."""
        first = np.minimum.reduceat(cells, self.starts)
        return first, np.maximum.reduceat(cells, self.starts) - first + 1


def find_segments(level: np.ndarray, threshold_db: float) -> Segments:
    """Connected regions that rise ``threshold_db`` above the noise, in order of onset."""
    nearby_peak = scipy.ndimage.maximum_filter(level, _NEIGHBOURHOOD_CELLS)
    mask = level > np.maximum(nearby_peak - _SKIRT_DB, _EDGE_SHARE * threshold_db)
    labelled: Any = scipy.ndimage.label(mask)
    regions, count = labelled
    time, row = np.nonzero(mask)
    region = regions[time, row]
    keep = np.bincount(region, minlength=count + 1) >= _FEWEST_CELLS
    keep &= np.bincount(region[level[time, row] > threshold_db], minlength=count + 1) > 0
    cells = np.flatnonzero(keep[region])
    cells = cells[np.argsort(region[cells], kind="stable")]
    sound = (np.cumsum(keep) - 1)[region[cells]]
    starts = np.flatnonzero(np.diff(sound, prepend=-1))
    return Segments(sound, time[cells], row[cells], starts, mask)
