"""The windows over which rules are applied to a long recording."""

import numpy as np


def windows_s(seconds: float, length_s: float) -> np.ndarray:
    """Return the (windows, 2) starts and ends. They overlap by half, so that a song is whole in one of them.

    The last takes in whatever is left, and a recording of under one and a half lengths is a single window.
    """
    count = 1 if seconds < 1.5 * length_s else round(2 * seconds / length_s) - 1
    starts_s = np.arange(count) * length_s / 2
    return np.column_stack([starts_s, np.append(starts_s[:-1] + length_s, np.inf)])
