"""Trying settings for box detection on one clip, without touching the project."""

import numpy as np

from ...instances.extractor import Extractor
from ...media.decoding.audio import read_span
from ...media.library import Track


def preview_boxes(extractor: Extractor, track: Track, start_s: float, end_s: float) -> np.ndarray:
    """Return the (sounds, 4) boxes that learning would find in the clip between two moments.

    Only the extractor's segmenter runs, so no model is loaded and no features are measured.
    """
    segmenter = extractor.segmenter
    samples, rate = read_span(track, start_s, end_s)
    if not len(samples) or not segmenter.can_hear(rate):
        return np.zeros((0, 4))
    boxes = segmenter.segment(samples, rate).boxes
    return boxes[segmenter.has_wanted_length(boxes)] + np.array([start_s, start_s, 0, 0])
