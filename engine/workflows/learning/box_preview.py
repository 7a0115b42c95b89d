"""Trying settings for box detection on one clip, without touching the project."""

from dataclasses import fields

import numpy as np

from ...instances.extractor import Extractor
from ...instances.pattern_extractor import PatternExtractor
from ...media.decoding.audio import read_span
from ...media.library import Track


def preview_boxes(extractor: Extractor, path: Track, start_s: float, end_s: float) -> np.ndarray:
    """(sounds, 4): the boxes that learning would find in the clip between two moments."""
    if isinstance(extractor, PatternExtractor):  # What a subclass adds is slow, and changes no box.
        extractor = PatternExtractor(
            **{field.name: getattr(extractor, field.name) for field in fields(PatternExtractor)}
        )
    samples, rate = read_span(path, start_s, end_s)
    if not len(samples) or not extractor.can_hear(rate):
        return np.zeros((0, 4))
    return extractor.sounds(samples, rate, start_s).boxes
