"""The contract for turning audio into instances, and the walk through a file that all extractors share."""

from abc import ABC, abstractmethod
from pathlib import Path
from typing import ClassVar

import numpy as np

from ..core.bags import Bags
from ..core.errors import InputError
from ..core.parallel import ordered_map
from ..core.progress import Progress
from ..core.recording import AudioInfo
from ..core.setting import Setting
from ..media.audio import AudioFile
from .clips import cut_clips


class Extractor(ABC):
    """Saved models depend on an extractor's exact output, so a changed recipe needs a new name."""

    settings: ClassVar[tuple[Setting, ...]]
    features: ClassVar[tuple[tuple[str, str], ...]]
    """(name, unit) of each feature."""
    clip_s: float

    @abstractmethod
    def objection(self, sample_rate: int) -> str | None:
        """Why audio at this rate cannot be analysed, if it cannot."""

    @abstractmethod
    def measure(self, samples: np.ndarray, sample_rate: int) -> tuple[np.ndarray, np.ndarray]:
        """One clip's (n, 4) boxes, timed from its start, and its (n, d) float32 features."""

    def extract(self, path: Path, progress: Progress, jobs: int = 1) -> tuple[Bags, AudioInfo]:
        """Stream a file through `measure`, clip by clip."""
        with AudioFile(path) as audio:
            rate = audio.sample_rate
            if objection := self.objection(rate):
                raise InputError(path, objection)

            def measure_clip(clip: tuple[int, np.ndarray]) -> tuple[float, np.ndarray, np.ndarray]:
                progress.check()
                start_s = clip[0] / rate
                boxes, features = self.measure(clip[1], rate)
                boxes[:, :2] += start_s
                return start_s, boxes, features

            clips = cut_clips(audio.blocks(), max(1, round(self.clip_s * rate)))
            starts, boxes, features = zip(*ordered_map(measure_clip, clips, jobs), strict=True)
            info = audio.info()
        offsets = np.cumsum([0, *map(len, boxes)])
        edges_s = np.array([*starts, info.seconds])
        return Bags(np.concatenate(boxes), np.concatenate(features), offsets, edges_s), info
