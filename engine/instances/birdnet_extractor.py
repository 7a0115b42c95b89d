"""The ``birdnet`` features: each boxed sound with BirdNET's embedding of the three seconds around it."""

import os
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import ClassVar

import numpy as np
import scipy

from ..core.errors import EarmarkError
from ..parameters.setting import FileSetting
from ..runtime.progress import Progress
from .birdnet_model import EMBEDDING_SIZE, LICENCE, SAMPLE_RATE, WINDOW_FRAMES, BirdNet, load_birdnet
from .extractor import Sounds
from .pattern_extractor import PatternExtractor
from .spikes import mend_samples

VARIABLE = "EARMARK_BIRDNET"
_LONGEST_HOP = WINDOW_FRAMES // 2
_WEIGHT = 0.8  # Beside a pattern of length 2.5. More, and any box in the window would do as evidence.


@dataclass(frozen=True)
class BirdNetExtractor(PatternExtractor):
    """All the sounds in a window share its embedding. Their own patterns decide which one is the evidence."""

    birdnet_model: str = ""

    features: ClassVar = (*((f"birdnet_{i}", "") for i in range(EMBEDDING_SIZE)), *PatternExtractor.features)
    settings: ClassVar = (
        FileSetting("birdnet_model", "Model file", "BirdNET 2.4's .tflite. Its licence is non-commercial."),
        *PatternExtractor.settings,
    )

    def prepare(self, progress: Progress) -> None:
        self._model()
        progress.warn(LICENCE)

    def measure(self, samples: np.ndarray, sample_rate: int, *, described: bool = True) -> Sounds:
        samples = mend_samples(samples)
        boxes, patterns, traits = super().measure(samples, sample_rate, described=described)
        if not len(boxes):
            return Sounds.none(len(self.features))
        ratio = Fraction(SAMPLE_RATE, sample_rate).limit_denominator(1000)
        audio = scipy.signal.resample_poly(samples, ratio.numerator, ratio.denominator).astype(np.float32)
        audio = np.pad(audio, (0, max(0, WINDOW_FRAMES - len(audio))))
        spare = len(audio) - WINDOW_FRAMES
        starts = np.linspace(0, spare, -(-spare // _LONGEST_HOP) + 1).astype(int)
        middles = boxes[:, :2].mean(axis=1, keepdims=True) * SAMPLE_RATE
        used, window = np.unique(
            np.abs(starts + WINDOW_FRAMES / 2 - middles).argmin(axis=1), return_inverse=True
        )
        roots = np.sqrt(
            self._model().embed(np.stack([audio[s : s + WINDOW_FRAMES] for s in starts[used]])).clip(0)
        )
        roots *= _WEIGHT / np.maximum(np.linalg.norm(roots, axis=1, keepdims=True), 1e-9)
        return Sounds(boxes, np.hstack([roots[window], patterns]), traits)

    def _model(self) -> BirdNet:
        """The variable also stands in when a model has come from a computer with the file elsewhere."""
        given, fallback = self.birdnet_model, os.environ.get(VARIABLE, "")
        path = given if given and (Path(given).exists() or not fallback) else fallback
        if not path:
            raise EarmarkError(
                "the birdnet features need your own copy of BirdNET 2.4's .tflite file; give its path as the "
                f"setting birdnet_model (--set birdnet_model=PATH) or in the variable {VARIABLE}"
            )
        return load_birdnet(Path(path))
