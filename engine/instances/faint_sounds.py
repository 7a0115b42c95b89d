"""Measuring a sound that a person has boxed and the extractor had passed over."""

from dataclasses import replace
from typing import Any

import numpy as np

from ..core.box import Box
from .extractor import Extractor

_SHARES = (1, 0.75, 0.5, 0.35)  # Of the threshold, tried in turn.


def faint_features(
    extractor: Extractor, samples: np.ndarray, sample_rate: int, start_s: float, box: Box
) -> np.ndarray:
    """One row for the sound that best fills a box in a clip that starts at ``start_s``, or none."""
    recipe: Any = extractor
    for share in _SHARES:
        sounds = replace(recipe, threshold_db=share * extractor.threshold_db).measure(samples, sample_rate)
        fit, inside = box.overlaps(sounds.boxes + np.array([start_s, start_s, 0, 0]))
        if (usable := (inside >= 0.5) | (fit >= 0.1)).any():
            return sounds.features[[np.argmax(fit * usable)]]
    return np.zeros((0, len(extractor.features)), np.float32)
