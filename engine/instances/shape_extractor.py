"""The ``shape`` features, as published."""

from .descriptors.shape import ShapeDescriptor
from .extractor import Extractor
from .segmenters.region_segmenter import RegionSegmenter


class ShapeExtractor(Extractor, segmenter=RegionSegmenter, descriptor=ShapeDescriptor):
    """Connected regions of the spectrogram, each described by measurements of its shape."""
