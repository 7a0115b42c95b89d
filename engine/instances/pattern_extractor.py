"""The ``pattern`` features, which are the default for audio."""

from .descriptors.pattern import PatternDescriptor
from .extractor import Extractor
from .segmenters.note_segmenter import NoteSegmenter


class PatternExtractor(Extractor, segmenter=NoteSegmenter, descriptor=PatternDescriptor):
    """Notes and steady sounds, each described by the spectrogram around it."""
