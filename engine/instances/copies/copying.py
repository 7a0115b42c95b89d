"""Degrading one clip, and finding the sounds of the result."""

import zlib

import numpy as np

from ...core.bags import NO_ORIGIN, Copy
from ..extractor import Extractor, HeardClip
from .degrading import estranged, from_afar
from .origins import find_origins

STRANGER = 0
"""The number of a clip's stranger. Its other copies count from 1."""
_AUDIBLE_HZ = 24_000


def copy_numbers(extractor: Extractor, copies: int) -> list[int]:
    """Return the numbers of the copies that each clip gets. Only an encoder's features have a stranger."""
    return [*range(1, copies + 1), *([STRANGER] if copies and extractor.layout.own_features else [])]


def make_copy(extractor: Extractor, clip: HeardClip, number: int) -> Copy:
    """Return one of a clip's copies. Only its samples and the number decide how it is degraded."""
    samples = np.ascontiguousarray(clip.samples, np.float32)
    random = np.random.default_rng([zlib.crc32(samples.data), number])
    if number == STRANGER:
        samples = estranged(samples, random)
    # Ultrasound is degraded as if it were slowed into hearing, or the dulling would leave none of it.
    slowdown = max(1, min(extractor.high_hz, clip.sample_rate / 2) / _AUDIBLE_HZ)
    samples, speed = from_afar(samples, clip.sample_rate / slowdown, random)
    sounds = extractor.sounds(samples, clip.sample_rate, 0.0, with_traits=False)
    if number == STRANGER:
        return Copy(sounds.features, np.full(len(sounds.boxes), NO_ORIGIN), stranger=True)
    own = clip.sounds._replace(boxes=clip.sounds.boxes - [clip.start_s, clip.start_s, 0, 0])
    return Copy(sounds.features, find_origins(extractor, own, sounds, speed))
