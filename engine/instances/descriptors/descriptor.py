"""The contract for giving each sound of a clip its features."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar, Generic, TypeVar

import numpy as np

from ...core.feature_layout import FeatureLayout
from ...parameters.setting import Setting
from ...runtime.progress import Progress
from ..segmenters.segmenter import Segmentation

SegmentationKind = TypeVar("SegmentationKind", bound=Segmentation)
FeatureNames = tuple[tuple[str, str], ...]
"""The name and the unit of each feature."""


@dataclass(frozen=True)
class Descriptor(ABC, Generic[SegmentationKind]):
    """A way to turn sounds into features. A subclass is a frozen dataclass whose fields are its settings.

    One that needs only samples and boxes is a ``Descriptor[Segmentation]``, and suits any segmenter. Making
    one must be quick and read no file, since that is how settings are checked.
    """

    settings: ClassVar[tuple[Setting, ...]] = ()
    layout: ClassVar[FeatureLayout] = FeatureLayout()
    rescaling: ClassVar[tuple[str, ...]] = ()
    """The settings that change what a feature means."""

    @property
    @abstractmethod
    def feature_names(self) -> FeatureNames:
        """The name and the unit of each feature. They may depend on the settings, or on a model's file."""

    @property
    def width(self) -> int:
        """How many features a sound has."""
        return len(self.feature_names)

    def prepare(self, progress: Progress) -> None:
        """Load what is needed before a run of files, so that something missing is not blamed on each."""

    @abstractmethod
    def describe(self, segmentation: SegmentationKind) -> np.ndarray:
        """Return (sounds, `width`) float32 features, in the order of the boxes. There is at least one."""
