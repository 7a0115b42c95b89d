"""Describing each sound by a pretrained encoder's embedding of its window, and by its own pattern."""

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np

from ...core.feature_layout import FeatureLayout
from ...parameters.setting import NameOrFileSetting, NumberSetting, RecordedSetting, TextSetting, Value
from ...runtime.progress import Progress
from ..encoders.choice import EncoderChoice
from ..encoders.encoder import Encoder
from ..encoders.fingerprints import EncoderId
from ..encoders.published import BIRDNET, PUBLISHED
from ..encoders.windows import embed_sounds
from ..segmenters.note_segmenter import NoteSegmentation
from .descriptor import FeatureNames
from .pattern import PatternDescriptor

ENCODER_DETAILS = ("encoder_rate", "encoder_window_s", "encoder_peak", "encoder_output", "encoder_id")
"""The settings that belong to one encoder, and mean nothing for another."""
_PATTERN = PatternDescriptor()


@dataclass(frozen=True)
class EncodedDescriptor(PatternDescriptor):
    """Puts the embedding of each sound's window before its pattern.

    The window says which bird it is, and the pattern says which of the window's sounds is that bird's.
    """

    encoder: str = BIRDNET.name
    encoder_rate: int | None = None
    encoder_window_s: float | None = None
    encoder_peak: float | None = None
    encoder_output: str = ""
    encoder_id: str = ""

    settings: ClassVar = (
        NameOrFileSetting(
            "encoder", "Encoder", "A model's path, or birdnet-2.4 or perch-2.", tuple(PUBLISHED)
        ),
        NumberSetting(
            "encoder_rate",
            "Its sample rate",
            "Auto, if the model states it.",
            1000,
            500_000,
            "Hz",
            whole=True,
            automatic=True,
        ),
        NumberSetting(
            "encoder_window_s", "Its window", "Auto, if the model states it.", 0.01, 60, "s", automatic=True
        ),
        NumberSetting(
            "encoder_peak", "Its peak level", "Set it if each window must be scaled.", 0.01, 1, automatic=True
        ),
        TextSetting("encoder_output", "Its output", "The embedding's name, if that is not plain."),
        RecordedSetting(
            "encoder_id", "Its content", "The file's digest and size, and the embedding's width."
        ),
    )
    layout: ClassVar = FeatureLayout(comparable=True, coordinates=2, own_features=_PATTERN.width)
    rescaling: ClassVar = ENCODER_DETAILS

    @cached_property
    def choice(self) -> EncoderChoice:
        """The encoder, as it is recorded or would be."""
        known = EncoderId.parse(self.encoder_id) if self.encoder_id else None
        return EncoderChoice(
            self.encoder,
            self.encoder_rate,
            self.encoder_window_s,
            self.encoder_peak,
            self.encoder_output,
            known,
        ).recorded()

    @property
    def details(self) -> dict[str, Value]:
        """The values of `ENCODER_DETAILS`, spelt out."""
        choice = self.choice
        values = (choice.rate, choice.window_s, choice.peak, choice.output, str(choice.id))
        return dict(zip(ENCODER_DETAILS, values, strict=True))

    @property
    def feature_names(self) -> FeatureNames:
        return tuple((f"embedding_{at}", "") for at in range(self.choice.width)) + _PATTERN.feature_names

    @property
    def width(self) -> int:
        return self.choice.width + _PATTERN.width

    def prepare(self, progress: Progress) -> None:
        self.choice.load()
        if caution := self.choice.licence_caution:
            progress.warn(caution)

    def describe(self, segmentation: NoteSegmentation) -> np.ndarray:
        samples, middles_s = segmentation.samples, segmentation.boxes[:, :2].mean(axis=1)
        embeddings = self.embeddings(samples, segmentation.sample_rate, middles_s, range(len(samples)))
        return np.hstack([embeddings, super().describe(segmentation)])

    def embeddings(self, samples: np.ndarray, rate: int, middles_s: np.ndarray, span: range) -> np.ndarray:
        """Return the embedding for the sound at each moment, from windows that cover ``span``."""
        return embed_sounds(self._loaded, samples, rate, middles_s, span)

    @cached_property
    def _loaded(self) -> Encoder:
        return self.choice.load()

    def __getstate__(self) -> dict[str, object]:
        """Leave out the loaded model, which each process loads for itself."""
        return {key: value for key, value in vars(self).items() if key != "_loaded"}
