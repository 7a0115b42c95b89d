"""Small image filters on float32. They are several times faster than SciPy's, which work in float64."""

from typing import Any

import numpy as np
import scipy

from ..media import kernels


def blur(values: np.ndarray, share: float, axis: int) -> np.ndarray:
    """Give ``share`` of each cell of a 2-D array to either neighbour."""
    if kernels.accepts(values):
        blurred = np.empty(values.shape, np.float32)
        kernels.call("blur", values, *values.shape, float(share), axis, blurred)
        return blurred
    # One long run of memory is twice as fast as many short rows.
    flat = values.reshape(-1)
    width = values.shape[1]
    step = 1 if axis else width
    flow = flat[step:] - flat[:-step]
    flow *= share
    if axis:
        flow[width - 1 :: width] = 0
    blurred = np.empty_like(flat)
    np.add(flat[:-step], flow, out=blurred[:-step])
    blurred[-step:] = flat[-step:]
    blurred[step:] -= flow
    return blurred.reshape(values.shape)


def difference(values: np.ndarray, axis: int) -> np.ndarray:
    """Return each cell's next neighbour less its previous one. At an edge, the cell itself stands in."""
    flat = values.reshape(-1)
    step = 1 if axis else values.shape[1]
    change = np.empty(values.shape, values.dtype)
    np.subtract(flat[2 * step :], flat[: -2 * step], out=change.reshape(-1)[step:-step])
    cells, ends = values.swapaxes(0, axis), change.swapaxes(0, axis)
    ends[0], ends[-1] = cells[1] - cells[0], cells[-1] - cells[-2]
    return change


def opening(values: np.ndarray, reach: tuple[int, int]) -> np.ndarray:
    """Remove the peaks that are narrower than twice the reach. Steps stay where they are."""
    return spread_maximum(-spread_maximum(-values, reach), reach)


def spread_maximum(values: np.ndarray, reach: tuple[int, int]) -> np.ndarray:
    """Return the highest value within so many cells along each axis."""
    if kernels.accepts(values):
        highest = np.empty(values.shape, np.float32)
        kernels.call("spread_maximum", values, *values.shape, *reach, highest)
        return highest
    for cells in reach:
        if not cells:
            values = values.T
            continue
        values = np.ascontiguousarray(values)
        done = 0
        while done < cells:
            shift = min(done + 1, cells - done)
            wider = values.copy()
            np.maximum(wider[shift:], values[:-shift], out=wider[shift:])
            np.maximum(wider[:-shift], values[shift:], out=wider[:-shift])
            values = wider
            done += shift
        values = values.T
    return np.ascontiguousarray(values)


def connected(mask: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the flat places of a 2-D mask's cells, and the connected region that each is in.

    Regions are numbered from 0, in the order of their first cells.
    """
    cells = np.flatnonzero(mask)
    if kernels.library is None:
        labelled: Any = scipy.ndimage.label(mask)
        return cells, labelled[0].take(cells) - 1
    regions = np.empty(len(cells), np.int32)
    kernels.call("number_regions", cells.astype(np.int64, copy=False), len(cells), mask.shape[1], regions)
    return cells, regions
