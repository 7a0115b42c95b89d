"""Measuring a sound that a person has boxed and the extractor had passed over."""

from dataclasses import replace

import numpy as np

from ..core.box import Box
from .extractor import Extractor

_THRESHOLD_SHARES = (1, 0.75, 0.5, 0.35)  # Tried in turn.


def faint_features(
    extractor: Extractor, samples: np.ndarray, sample_rate: int, start_s: float, box: Box
) -> np.ndarray:
    """Return one row of features for the sound that best fills a box, or no rows if there is none.

    ``samples`` are the clip that starts at ``start_s``. The threshold is lowered until a sound is found.
    """
    for share in _THRESHOLD_SHARES:
        segmenter = replace(extractor.segmenter, threshold_db=share * extractor.segmenter.threshold_db)
        segmentation = segmenter.segment(samples, sample_rate)
        fit, inside = box.overlaps(segmentation.boxes + np.array([start_s, start_s, 0, 0]))
        usable = (inside >= 0.5) | (fit >= 0.1)
        if usable.any():
            return extractor.descriptor.describe(segmentation)[[np.argmax(fit * usable)]]
    return np.zeros((0, extractor.width), np.float32)
