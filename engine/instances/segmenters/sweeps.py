"""Measuring steep notes, whose pitch cannot be followed from moment to moment.

A steep note's echo still rings at its first pitches when it reaches the last, its loudest part outweighs its
ends, and it is often boxed in two or three pieces. So it is followed the other way, by when it reaches each
row.
"""

from typing import NamedTuple

import numpy as np
import scipy

from .cells import SoundCells

_DEPTH_DB = 22  # Rows that stay further under the note's peak are not part of its line.
_ARRIVAL_DB = 4  # A note reaches a row when it comes this near to the most that it will have there.
_LEAST_CORRELATION = 0.75
_LEAST_STEPS = 0.5  # The spread of the arrivals. With less, it is a click.
_WIDEST_GAP = 3  # Rows between two pieces. A note is faintest where it is fastest.
_SKIRT = 1.9  # How far a tone's cells reach to either side, in standard deviations of its power.


class Sweeps(NamedTuple):
    """Where each sound's note starts and ends, as fractional rows. The two are equal unless it is a sweep."""

    first_row: np.ndarray
    last_row: np.ndarray


def find_sweeps(level: np.ndarray, cells: SoundCells, tone_rows: float) -> Sweeps:
    """Follow each note that passes through its rows in order. All its pieces get the same answer."""
    whole = _whole_notes(cells)
    shape = (whole.max() + 1, level.shape[1])
    place = whole[cells.sound] * shape[1] + cells.row
    heights = level[cells.time, cells.row]
    peaks = np.zeros(shape, heights.dtype)
    np.maximum.at(peaks.ravel(), place, heights)
    arrivals = np.full(shape, len(level))
    reached = heights > peaks.take(place) - _ARRIVAL_DB
    np.minimum.at(arrivals.ravel(), place[reached], cells.time[reached])

    line = peaks > np.maximum(peaks.max(axis=1, keepdims=True) - _DEPTH_DB, 0)
    rows = np.arange(shape[1])

    def mean(values: np.ndarray) -> np.ndarray:
        return (values * line).sum(axis=1) / line.sum(axis=1)

    up, along = rows - mean(rows)[:, None], arrivals - mean(arrivals)[:, None]
    steps = np.sqrt(mean(along * along))
    correlation = mean(up * along) / np.maximum(steps * np.sqrt(mean(up * up)), 1e-9)
    bottom, top = line.argmax(axis=1), rows[-1] - line[:, ::-1].argmax(axis=1)
    reach = np.maximum((top - bottom) / 2 - _SKIRT * tone_rows, 0) * np.sign(correlation)
    reach *= (np.abs(correlation) > _LEAST_CORRELATION) & (steps > _LEAST_STEPS)
    centre = (top + bottom) / 2
    return Sweeps((centre - reach)[whole], (centre + reach)[whole])


def _whole_notes(cells: SoundCells) -> np.ndarray:
    """Number the notes, so that sounds which lie one on top of the other are one."""
    (first, steps), (bottom, rows) = cells.extent(cells.time), cells.extent(cells.row)
    after, above = first + steps, bottom + rows
    together = np.minimum(after[:, None], after) - np.maximum(first[:, None], first)
    at_once = 2 * together > np.maximum(steps[:, None], steps)
    near = bottom[:, None] <= above + _WIDEST_GAP
    stacked = at_once & near & near.T
    return scipy.sparse.csgraph.connected_components(stacked, directed=False)[1]
