"""Finding notes at the peaks of a spectrogram, so that birds that overlap are boxed apart."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...media import kernels
from ..filters import connected, spread_maximum
from .cells import SoundCells

_PEAK_REACH = (4, 4)  # Steps and rows within which a peak is the highest.
_ECHO_REACH = (3, 2)  # Beyond that.
_ECHO_DB = 12  # Cells this far under a loud neighbour are its echo, and would join notes together.
_EDGE_SHARE = 0.6  # Of the threshold: a note must peak above it, but extends down to here.
_APART_CELLS = (14, 12)  # Two peaks of one connected sound are one note unless they are this far apart.
_WHOLE_STEPS = 70  # A connected sound is only cut in time if it lasts longer than this.
_FEWEST_CELLS = 14  # Anything smaller is a speck of noise.
_LOWEST_ROW = 2
_MOST_PER_STEP = 0.16  # About 14 notes a second.


@dataclass(frozen=True, eq=False)
class Notes:
    """A clip's notes, in the order of their peaks."""

    step: np.ndarray
    """(notes,): when each note peaks."""
    row: np.ndarray
    """(notes,): the row in which it peaks."""
    extent: np.ndarray
    """(notes, 4): its first step, step after the last, lowest row and row above the highest."""
    owners: np.ndarray
    """(steps, rows): the note that each cell is part of, or -1."""
    loudest_nearby: np.ndarray
    """(steps, rows): the highest level around each cell, in dB above the background."""

    def __len__(self) -> int:
        return len(self.row)

    @cached_property
    def cells(self) -> SoundCells:
        """The cells of each note."""
        return _cells(self.owners)


def find_notes(level: np.ndarray, threshold_db: np.ndarray) -> Notes:
    """Find the notes in (steps, rows) of level above the background. ``threshold_db`` has one value a row."""
    most = int(_MOST_PER_STEP * len(level)) + 1
    if kernels.accepts(level):
        nearby, owners = np.empty(level.shape, np.float32), np.empty(level.shape, np.int32)
        places, extent, found = (np.empty(shape, np.int64) for shape in ((most, 2), (most, 4), 1))
        kernels.call(
            "find_notes", level, *level.shape, threshold_db, most, nearby, owners, places, extent, found
        )
        return Notes(places[: found[0], 0], places[: found[0], 1], extent[: found[0]], owners, nearby)
    peak = spread_maximum(level, _PEAK_REACH)
    nearby = spread_maximum(peak, _ECHO_REACH)
    faintest = nearby - _ECHO_DB
    mask = level > np.maximum(faintest, _EDGE_SHARE * threshold_db, out=faintest)
    places, cell_region = connected(mask)
    cell_step, cell_row = np.divmod(places, mask.shape[1])
    heights = level.take(places)

    peaks = np.flatnonzero((heights == peak.take(places)) & (heights > threshold_db[cell_row]))
    sizes = np.bincount(cell_region, minlength=1)
    # What peaks at the foot of the band is the top of something lower, and nearly always wind.
    peaks = peaks[(sizes[cell_region[peaks]] >= _FEWEST_CELLS) & (cell_row[peaks] >= _LOWEST_ROW)]
    peaks = peaks[np.argsort(-heights[peaks], kind="stable")[: int(4 * _MOST_PER_STEP * len(level)) + 4]]
    step, row, region = cell_step[peaks], cell_row[peaks], cell_region[peaks]

    first, last = np.full(len(sizes), len(level)), np.zeros(len(sizes), np.intp)
    np.minimum.at(first, cell_region, cell_step)
    np.maximum.at(last, cell_region, cell_step)
    kept = _distinct(step, row, region, brief=(last - first)[region] <= _WHOLE_STEPS)[:most]
    kept = kept[np.lexsort((row[kept], step[kept]))]
    step, row, region = step[kept], row[kept], region[kept]

    owners = np.full(level.shape, -1, np.int32)
    owners[mask] = _owners(step, row, region, cell_step=cell_step, cell_row=cell_row, cell_region=cell_region)
    cells = _cells(owners)
    (start, steps), (bottom, rows) = cells.extent(cells.time), cells.extent(cells.row)
    return Notes(step, row, np.column_stack([start, start + steps, bottom, bottom + rows]), owners, nearby)


def _cells(owners: np.ndarray) -> SoundCells:
    owned = owners >= 0
    places = np.flatnonzero(owned)
    places = places[np.argsort(owners.take(places), kind="stable")]
    return SoundCells.of(owners.take(places).astype(np.intp), *np.divmod(places, owners.shape[1]), owned)


def _distinct(step: np.ndarray, row: np.ndarray, region: np.ndarray, brief: np.ndarray) -> np.ndarray:
    """Return which peaks, given loudest first, are not part of a louder one's note."""
    same = (region[:, None] == region) & (np.abs(row[:, None] - row) < _APART_CELLS[1])
    same &= (np.abs(step[:, None] - step) < _APART_CELLS[0]) | brief
    kept = np.ones(len(step), bool)
    for peak in np.flatnonzero(same.sum(axis=1) > 1).tolist():
        if kept[peak]:
            kept[peak + 1 :] &= ~same[peak, peak + 1 :]
    return np.flatnonzero(kept)


def _owners(
    step: np.ndarray,
    row: np.ndarray,
    region: np.ndarray,
    *,
    cell_step: np.ndarray,
    cell_row: np.ndarray,
    cell_region: np.ndarray,
) -> np.ndarray:
    """Return, for each cell, the nearest note in its connected region, or -1."""
    regions = int(cell_region.max(initial=0)) + 1
    note_of = np.full(regions, -1)
    note_of[region] = np.arange(len(region))
    owner = note_of[cell_region]
    for shared in np.flatnonzero(np.bincount(region, minlength=regions) > 1).tolist():
        notes, cells = np.flatnonzero(region == shared), np.flatnonzero(cell_region == shared)
        across = (cell_step[cells, None] - step[notes]) * _APART_CELLS[1]
        up = (cell_row[cells, None] - row[notes]) * _APART_CELLS[0]
        owner[cells] = notes[(across * across + up * up).argmin(axis=1)]
    return owner
