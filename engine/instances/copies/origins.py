"""Telling which of a clip's own sounds each sound of its copy is."""

import numpy as np

from ...core.bags import NO_ORIGIN
from ..descriptors.pattern import PatternDescriptor, pitch_coordinate, pitch_hz
from ..extractor import Extractor
from ..sounds import Sounds

_LEAST_OVERLAP = 0.5  # Of the shorter of the two.
_FURTHEST_STEPS = 0.6  # Of the coordinates: about a fifth in pitch, and never from a note to a drone.
_DB_PER_STEP = (
    20  # The louder of two candidates wins, since that is the one still heard, unless it is far off.
)


def find_origins(extractor: Extractor, own: Sounds, copied: Sounds, speed: float) -> np.ndarray:
    """Return the row of ``own`` that each sound of a copy at some speed is, or `NO_ORIGIN`.

    Both are timed from the clip's start.
    """
    if not len(own.boxes):
        return np.full(len(copied.boxes), NO_ORIGIN)
    start_s, end_s = speed * copied.boxes.T[:2, :, None]
    own_start_s, own_end_s = own.boxes.T[:2]
    shared_s = np.minimum(end_s, own_end_s) - np.maximum(start_s, own_start_s)
    overlaps = shared_s > _LEAST_OVERLAP * np.minimum(end_s - start_s, own_end_s - own_start_s)
    steps = np.abs(
        _coordinates(extractor, copied, speed)[:, :, None] - _coordinates(extractor, own, 1)[:, None]
    )
    steps = steps.sum(axis=0)
    possible = overlaps & (steps < _FURTHEST_STEPS)
    best = np.where(possible, own.loudness_db - _DB_PER_STEP * steps, -np.inf).argmax(axis=1)
    return np.where(possible.any(axis=1), best, NO_ORIGIN)


def _coordinates(extractor: Extractor, sounds: Sounds, speed: float) -> np.ndarray:
    """Return (2, sounds): how steady each is, and its pitch before the change of speed."""
    window_s = extractor.segmenter.window_s
    if isinstance(extractor.descriptor, PatternDescriptor):
        steady, hz = sounds.features[:, -2], pitch_hz(sounds.features[:, -1], window_s)
    else:
        steady, hz = np.zeros(len(sounds.boxes)), sounds.boxes[:, 2:].mean(axis=1)
    return np.stack([steady, pitch_coordinate(hz / speed, window_s)])
