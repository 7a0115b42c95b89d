"""The contract for turning audio into instances, and the walk through a file that all extractors share."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import ClassVar, NamedTuple

import numpy as np

from ..core.bags import Bags
from ..core.errors import InputError, SettingError
from ..core.feature_layout import FeatureLayout
from ..core.medium import Medium
from ..core.recording import FileInfo
from ..media.decoding.audio import AudioFile, read_span
from ..media.library import Track
from ..parameters.setting import NumberSetting, Setting
from ..runtime.progress import Progress
from ..runtime.threads import ordered_map
from .clips import clip_around, cut_clips
from .sound_words import TRAITS

BAND_SETTINGS = (
    NumberSetting("clip_s", "Clip length", "A rule's sounds must all fall within one clip.", 0.5, 60, "s"),
    NumberSetting("low_hz", "Lowest frequency", "Raise it to ignore wind and traffic.", 0, 250_000, "Hz"),
    NumberSetting("high_hz", "Highest frequency", "Sounds above it are ignored.", 100, 250_000, "Hz"),
    NumberSetting(
        "window_s", "Window", "Longer separates close pitches; shorter, fast notes.", 0.001, 0.2, "s"
    ),
)


LENGTH_SETTINGS = (
    NumberSetting("shortest_s", "Shortest sound", "Raise it to ignore clicks and raindrops.", 0, 60, "s"),
    NumberSetting("longest_s", "Longest sound", "Longer boxes are left out.", 0.001, 90, "s"),
)


class Sounds(NamedTuple):
    """One clip's instances, as in `Bags`."""

    boxes: np.ndarray
    features: np.ndarray
    traits: np.ndarray

    @classmethod
    def none(cls, features: int) -> "Sounds":
        return cls.undescribed(np.zeros((0, 4)), np.zeros((0, features), np.float32))

    @classmethod
    def undescribed(cls, boxes: np.ndarray, features: np.ndarray) -> "Sounds":
        return cls(boxes, features, np.zeros((len(boxes), len(TRAITS)), np.float32))


class Extractor(ABC):
    """Saved models depend on an extractor's exact output, so a changed recipe needs a new name."""

    medium: ClassVar = Medium.AUDIO
    rescaling: ClassVar = ("window_s",)
    """The settings that change what a feature means."""
    settings: ClassVar[tuple[Setting, ...]]
    features: ClassVar[tuple[tuple[str, str], ...]]
    """(name, unit) of each feature."""
    layout: ClassVar[FeatureLayout] = FeatureLayout()
    clip_s: float
    low_hz: float
    high_hz: float
    window_s: float
    threshold_db: float
    shortest_s: float
    longest_s: float

    @property
    def width(self) -> int:
        return len(self.features)

    def check_lengths(self) -> None:
        if self.longest_s <= self.shortest_s:
            raise SettingError("longest_s must be more than shortest_s")

    def prepare(self, progress: Progress) -> None:  # noqa: B027
        """Called before a run of files, so that something missing is not blamed on each of them."""

    @abstractmethod
    def can_hear(self, sample_rate: int) -> bool:
        """Whether audio at this rate reaches the band."""

    @abstractmethod
    def measure(self, samples: np.ndarray, sample_rate: int, *, described: bool = True) -> Sounds:
        """Box and measure the sounds of one clip, timed from its start. Traits are 0 unless ``described``."""

    def sounds(
        self, samples: np.ndarray, sample_rate: int, start_s: float, *, described: bool = True
    ) -> Sounds:
        """Those of a clip's sounds that are of a wanted length, timed from the start of the file."""
        found = self.measure(samples, sample_rate, described=described)
        length_s = found.boxes[:, 1] - found.boxes[:, 0]
        found.boxes[:, :2] += start_s
        return Sounds(*(part[(self.shortest_s <= length_s) & (length_s <= self.longest_s)] for part in found))

    def check_rate(self, audio: AudioFile) -> None:
        if not self.can_hear(rate := audio.sample_rate):
            raise InputError(
                audio.path, f"its sample rate of {rate} Hz is too low for sounds above {self.low_hz:g} Hz"
            )

    def extract_around(self, track: Track, moments_s: Iterable[float]) -> tuple[Bags, FileInfo]:
        """Only the clips that hold these moments. Each stretch between them becomes one empty clip."""
        with AudioFile(track) as audio:
            self.check_rate(audio)
            info = audio.info()
        edges_s, sounds = [0.0], []
        for start_s, end_s in sorted({clip_around(at_s, info.seconds, self.clip_s) for at_s in moments_s}):
            samples, rate = read_span(track, start_s, end_s)
            if len(samples):
                if start_s > edges_s[-1] + 1e-6:
                    edges_s.append(start_s)
                    sounds.append(Sounds.none(self.width))
                edges_s.append(end_s)
                sounds.append(self.sounds(samples, rate, start_s))
        if edges_s[-1] < info.seconds:
            edges_s.append(info.seconds)
            sounds.append(Sounds.none(self.width))
        return _as_bags(sounds, edges_s), info

    def extract(self, path: Track, progress: Progress, jobs: int = 1) -> tuple[Bags, FileInfo]:
        """Stream a file through `measure`, clip by clip."""
        with AudioFile(path) as audio:
            self.check_rate(audio)
            rate = audio.sample_rate

            def measure_clip(clip: tuple[int, np.ndarray]) -> tuple[float, Sounds]:
                progress.check()
                start_s = clip[0] / rate
                return start_s, self.sounds(clip[1], rate, start_s)

            clips = cut_clips(audio.blocks(), max(1, round(self.clip_s * rate)))
            starts, sounds = zip(*ordered_map(measure_clip, clips, jobs), strict=True)
            info = audio.info()
        return _as_bags(sounds, [*starts, info.seconds]), info


def _as_bags(sounds: Sequence[Sounds], edges_s: Sequence[float]) -> Bags:
    boxes, features, traits = map(np.concatenate, zip(*sounds, strict=True))
    offsets = np.cumsum([0, *(len(clip.boxes) for clip in sounds)])
    return Bags(boxes, features, offsets, np.array(edges_s), traits)
