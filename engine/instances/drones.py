"""Finding steady sounds, such as a cicada's, which hold so long that they become part of the background."""

from dataclasses import dataclass

import numpy as np

from .background import BLOCK_STEPS, Levels
from .filters import blur, opening, spread_maximum

_STRETCH_BLOCKS = 5  # A steady sound gets a box about every 2.5 s.
_WIDEST_ROWS = 31  # A broader hump is the colour of the noise.
_PROMINENCE_DB = 3.5


@dataclass(frozen=True, eq=False)
class Drones:
    """One entry for each band in each stretch of the clip."""

    extent: np.ndarray
    """(drones, 4): first step, step after the last, lowest row, row above the highest."""
    row: np.ndarray
    """Where it is strongest."""
    spectrum: np.ndarray
    """(drones, rows): the background of its stretch, in dB."""


def find_drones(levels: Levels) -> Drones:
    blocks, rows = levels.background.shape
    stretches = max(1, round(blocks / _STRETCH_BLOCKS))
    edges = np.linspace(0, blocks, stretches + 1).astype(int)
    spectra = blur(np.add.reduceat(levels.background, edges[:-1]) / np.diff(edges)[:, None], 0.25, axis=1)
    # Repeating the end rows makes a slope that rises to the edge, such as wind, count as no hump.
    padded = spectra.take(np.arange(-_WIDEST_ROWS, rows + _WIDEST_ROWS), axis=1, mode="clip")
    height = spectra - opening(padded, (0, _WIDEST_ROWS // 2))[:, _WIDEST_ROWS:-_WIDEST_ROWS]
    highest = spread_maximum(height, (0, 4))
    stretch, row = np.nonzero((height == highest) & (height > _PROMINENCE_DB) & (blocks > 1))
    faded, index = height[stretch] < height[stretch, row, None] / 2, np.arange(rows)
    bottom = np.where(faded & (index < row[:, None]), index + 1, 0).max(axis=1)
    top = np.where(faded & (index > row[:, None]), index, rows).min(axis=1)
    steps = np.append(edges[:-1] * BLOCK_STEPS, len(levels.smooth))
    extent = np.column_stack([steps[stretch], steps[stretch + 1], bottom, top])
    # Two ripples on one hump are one sound.
    first = np.sort(np.unique(stretch * (rows + 1) + top, return_index=True)[1])
    return Drones(extent[first], row[first], spectra[stretch[first]].astype(np.float32))
