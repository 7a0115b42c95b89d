"""Scores from 0 to 1 whose boundary is one half."""

import numpy as np

from .concept import MEMBERSHIP

JUST_OVER = np.nextafter(np.float32(MEMBERSHIP), np.float32(1))
"""The lowest score that fires."""


def fires(scores: np.ndarray) -> np.ndarray:
    """Return, for each score, whether its condition holds, its rule fires or its label is present."""
    return scores > MEMBERSHIP


def graded(matches: np.ndarray, threshold: np.ndarray | float) -> np.ndarray:
    """Stretch matches so that the threshold falls on one half, and 0 and 1 stay where they are."""
    threshold = np.asarray(threshold, np.float32)
    above = np.maximum(1 - (1 - matches) / (2 * (1 - threshold)), JUST_OVER)
    return np.where(matches > threshold, above, matches / (2 * threshold))
