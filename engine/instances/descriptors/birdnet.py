"""Describing each sound by BirdNET's embedding of the three seconds around it, and by its own pattern."""

import math
import os
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import ClassVar

import numpy as np
import scipy

from ...core.errors import EarmarkError
from ...parameters.setting import FileSetting
from ...runtime.progress import Progress
from ..birdnet_model import (
    EMBEDDING_SIZE,
    LICENCE,
    MODEL_VARIABLE,
    SAMPLE_RATE,
    WINDOW_FRAMES,
    BirdNet,
    load_birdnet,
)
from ..segmenters.note_segmenter import NoteSegmentation
from ..segmenters.segmenter import Segmentation
from .descriptor import FeatureNames
from .pattern import PatternDescriptor

_LONGEST_HOP = WINDOW_FRAMES // 2
_WEIGHT = 0.8  # Beside a pattern of length 2.5. More, and any box in the window would do as evidence.
_EMBEDDING_NAMES = tuple((f"birdnet_{index}", "") for index in range(EMBEDDING_SIZE))


@dataclass(frozen=True)
class BirdNetDescriptor(PatternDescriptor):
    """Puts BirdNET's embedding before each sound's pattern.

    All the sounds in a window share its embedding, so their patterns decide which one is the evidence.
    """

    birdnet_model: str = ""

    settings: ClassVar = (
        FileSetting("birdnet_model", "Model file", "BirdNET 2.4's .tflite. Its licence is non-commercial."),
    )

    @property
    def feature_names(self) -> FeatureNames:
        return _EMBEDDING_NAMES + super().feature_names

    def prepare(self, progress: Progress) -> None:
        self._model()
        progress.warn(LICENCE)

    def describe(self, segmentation: NoteSegmentation) -> np.ndarray:
        windows, window_of_sound = _nearest_windows(segmentation)
        embeddings = np.sqrt(self._model().embed(windows).clip(0))
        embeddings *= _WEIGHT / np.maximum(np.linalg.norm(embeddings, axis=1, keepdims=True), 1e-9)
        return np.hstack([embeddings[window_of_sound], super().describe(segmentation)])

    def _model(self) -> BirdNet:
        """Load the model. The variable also stands in for a path that was set on another computer."""
        given, fallback = self.birdnet_model, os.environ.get(MODEL_VARIABLE, "")
        path = given if given and (Path(given).exists() or not fallback) else fallback
        if not path:
            raise EarmarkError(
                "the birdnet features need your own copy of BirdNET 2.4's .tflite file; give its path as the "
                f"setting birdnet_model (--set birdnet_model=PATH) or in the variable {MODEL_VARIABLE}"
            )
        return load_birdnet(Path(path))


def _nearest_windows(segmentation: Segmentation) -> tuple[np.ndarray, np.ndarray]:
    """Return the windows of audio that some sound is nearest the middle of, and which is each sound's."""
    ratio = Fraction(SAMPLE_RATE, segmentation.sample_rate).limit_denominator(1000)
    resampled = scipy.signal.resample_poly(segmentation.samples, ratio.numerator, ratio.denominator)
    audio = np.pad(resampled.astype(np.float32), (0, max(0, WINDOW_FRAMES - len(resampled))))
    last_start = len(audio) - WINDOW_FRAMES
    starts = np.linspace(0, last_start, math.ceil(last_start / _LONGEST_HOP) + 1).astype(int)
    middles = segmentation.boxes[:, :2].mean(axis=1, keepdims=True) * SAMPLE_RATE
    nearest = np.abs(starts + WINDOW_FRAMES / 2 - middles).argmin(axis=1)
    used, window_of_sound = np.unique(nearest, return_inverse=True)
    return np.stack([audio[start : start + WINDOW_FRAMES] for start in starts[used]]), window_of_sound
