"""The ``birdnet`` features, which need the user's own copy of BirdNET."""

from .descriptors.birdnet import BirdNetDescriptor
from .extractor import Extractor
from .segmenters.note_segmenter import NoteSegmenter


class BirdNetExtractor(Extractor, segmenter=NoteSegmenter, descriptor=BirdNetDescriptor):
    """Notes and steady sounds, each described by BirdNET's embedding and the spectrogram around it."""
