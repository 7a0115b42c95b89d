"""Finding steady sounds, such as a cicada's, which hold so long that they become part of the background."""

from dataclasses import dataclass

import numpy as np

from ...media import kernels
from ..filters import blur, opening, spread_maximum
from .background import BLOCK_STEPS, Levels

_SECTION_BLOCKS = 5  # A steady sound gets a box about every 2.5 s.
_WIDEST_ROWS = 31  # A broader hump is the colour of the noise.
_PROMINENCE_DB = 3.5


@dataclass(frozen=True, eq=False)
class Drones:
    """A clip's steady sounds, with one entry for each band in each section of a few seconds."""

    extent: np.ndarray
    """(drones, 4): first step, step after the last, lowest row, row above the highest."""
    row: np.ndarray
    """(drones,): where each is strongest."""
    spectrum: np.ndarray
    """(drones, rows): the background of its section, in dB."""

    def __len__(self) -> int:
        return len(self.row)

    @property
    def middle_frame(self) -> np.ndarray:
        """The frame halfway through each. A step is two frames."""
        return self.extent[:, 0] + self.extent[:, 1]


def find_drones(levels: Levels) -> Drones:
    """Find the narrow humps in a clip's background."""
    blocks = len(levels.background)
    sections = max(1, round(blocks / _SECTION_BLOCKS))
    edges = (np.arange(sections + 1) * (blocks / sections)).astype(int)
    edges[-1] = blocks
    sizes = edges[1:, None] - edges[:-1, None]
    spectra = blur(np.add.reduceat(levels.background, edges[:-1]) / sizes, 0.25, axis=1)
    section, row, bottom, top = _humps(spectra).T if blocks > 1 else np.zeros((4, 0), np.int64)
    steps = edges * BLOCK_STEPS
    steps[-1] = len(levels.smooth)
    extent = np.array([steps[section], steps[section + 1], bottom, top]).T
    return Drones(extent, row, spectra[section].astype(np.float32))


def _humps(spectra: np.ndarray) -> np.ndarray:
    """Return (humps, 4): each one's section, strongest row, lowest row and row above the highest."""
    rows = spectra.shape[1]
    if kernels.library is not None:
        humps, found = np.empty((spectra.size, 4), np.int64), np.empty(1, np.int64)
        kernels.call("find_humps", spectra, *spectra.shape, humps, found)
        return humps[: found[0]]
    # Repeating the end rows makes a slope that rises to the edge, such as wind, count as no hump.
    padded = spectra.take(np.arange(-_WIDEST_ROWS, rows + _WIDEST_ROWS), axis=1, mode="clip")
    height = spectra - opening(padded, (0, _WIDEST_ROWS // 2))[:, _WIDEST_ROWS:-_WIDEST_ROWS]
    section, row = np.nonzero((height == spread_maximum(height, (0, 4))) & (height > _PROMINENCE_DB))
    faded = height[section] < height[section, row, None] / 2
    index = np.arange(rows)
    bottom = np.where(faded & (index < row[:, None]), index + 1, 0).max(axis=1)
    top = np.where(faded & (index > row[:, None]), index, rows).min(axis=1)
    # Two ripples on one hump are one sound.
    first = np.sort(np.unique(section * (rows + 1) + top, return_index=True)[1])
    return np.column_stack([section, row, bottom, top])[first]
