"""The ``encoder`` features, which need a pretrained encoder."""

from functools import cached_property

import numpy as np

from .descriptors.encoded import EncodedDescriptor
from .extractor import Extractor
from .pattern_extractor import PatternExtractor
from .segmenters.note_segmenter import NoteSegmenter
from .sounds import Sounds
from .spikes import mend_samples


class EncoderExtractor(Extractor, segmenter=NoteSegmenter, descriptor=EncodedDescriptor):
    """The sounds of ``pattern``, each with the embedding of its window before its own features."""

    @property
    def encoded(self) -> EncodedDescriptor:
        """The descriptor, which knows the encoder."""
        assert isinstance(self.descriptor, EncodedDescriptor)
        return self.descriptor

    @cached_property
    def without_encoder(self) -> Extractor:
        """The extractor that finds the same sounds, and gives them only their own features."""
        settings = {setting.key: getattr(self.segmenter, setting.key) for setting in self.segmenter.settings}
        return PatternExtractor(self.clip_s, **settings)

    def sounds(
        self, samples: np.ndarray, sample_rate: int, start_s: float, *, with_traits: bool = True
    ) -> Sounds:
        own = self.without_encoder.sounds(samples, sample_rate, start_s, with_traits=with_traits)
        everything = np.ones(len(own.boxes), bool)
        return self.with_embeddings(
            own, samples, sample_rate, start_s, span=range(len(samples)), wanted=everything
        )

    def with_embeddings(
        self,
        own: Sounds,
        samples: np.ndarray,
        sample_rate: int,
        start_s: float,
        *,
        span: range,
        wanted: np.ndarray,
    ) -> Sounds:
        """Complete the sounds of `without_encoder`, from windows that cover ``span`` of the samples.

        ``samples`` begin at ``start_s``. A sound that the mask ``wanted`` leaves out has zeros.
        """
        width = self.encoded.choice.width
        features = np.zeros((len(own.boxes), self.width), np.float32)
        features[:, width:] = own.features
        if wanted.any():
            middles_s = own.boxes[wanted, :2].mean(axis=1) - start_s
            mended = mend_samples(samples)
            features[wanted, :width] = self.encoded.embeddings(mended, sample_rate, middles_s, span)
        return own._replace(features=features)
