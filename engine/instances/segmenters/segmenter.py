"""The contract for finding where the sounds in a clip are."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from ...core.errors import SettingError
from ...parameters.setting import NumberSetting, Setting
from ..spikes import mend_samples


def segmenter_settings(lowest_threshold_db: float) -> tuple[Setting, ...]:
    """Return the settings that every segmenter has, in the order that forms show them."""
    return (
        NumberSetting("low_hz", "Lowest frequency", "Raise it to ignore wind and traffic.", 0, 250_000, "Hz"),
        NumberSetting("high_hz", "Highest frequency", "Sounds above it are ignored.", 100, 250_000, "Hz"),
        NumberSetting(
            "window_s", "Window", "Longer separates close pitches; shorter, fast notes.", 0.001, 0.2, "s"
        ),
        NumberSetting(
            "threshold_db",
            "Threshold",
            "Height above the noise. Lower finds fainter sounds.",
            lowest_threshold_db,
            40,
            "dB",
        ),
        NumberSetting("shortest_s", "Shortest sound", "Raise it to ignore clicks and raindrops.", 0, 60, "s"),
        NumberSetting("longest_s", "Longest sound", "Longer boxes are left out.", 0.001, 90, "s"),
    )


@dataclass(frozen=True, eq=False)
class Segmentation(ABC):
    """The sounds that a segmenter found in one clip.

    Each kind adds what it worked out on the way, such as a spectrogram, so a descriptor need not redo it.
    """

    samples: np.ndarray
    """The clip, as float32 and with any spikes mended."""
    sample_rate: int
    boxes: np.ndarray
    """(sounds, 4): start_s, end_s, low_hz and high_hz, in order of onset and timed from the clip's start."""

    @abstractmethod
    def loudness_db(self) -> np.ndarray:
        """Return how far each sound peaks above the background. A steady sound is part of that, and has 0."""

    @abstractmethod
    def traits(self) -> np.ndarray:
        """Measure what a person would of each sound, as (sounds, `TRAITS`) float32. There is at least one."""


@dataclass(frozen=True)
class Segmenter(ABC):
    """A way to box the sounds in a clip. A subclass is a frozen dataclass whose fields are its settings."""

    low_hz: float
    high_hz: float
    window_s: float
    threshold_db: float
    shortest_s: float = 0.0
    longest_s: float = 90.0

    settings: ClassVar[tuple[Setting, ...]]
    rescaling: ClassVar[tuple[str, ...]] = ("window_s",)
    """The settings that change what a feature means."""

    def __post_init__(self) -> None:
        if self.longest_s <= self.shortest_s:
            raise SettingError("longest_s must be more than shortest_s")

    @abstractmethod
    def can_hear(self, sample_rate: int) -> bool:
        """Return whether audio at this rate reaches the band."""

    def segment(self, samples: np.ndarray, sample_rate: int) -> Segmentation:
        """Find a clip's sounds of every length, since one that is left out still bears on its neighbours."""
        return self._segment(mend_samples(samples), sample_rate)

    @abstractmethod
    def _segment(self, samples: np.ndarray, sample_rate: int) -> Segmentation:
        """Do the work of `segment`, on finite float32 samples."""

    def has_wanted_length(self, boxes: np.ndarray) -> np.ndarray:
        """Return a mask of the boxes that last from ``shortest_s`` to ``longest_s``."""
        length_s = boxes[:, 1] - boxes[:, 0]
        return (self.shortest_s <= length_s) & (length_s <= self.longest_s)
