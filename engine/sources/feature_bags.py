"""The adapter for a file of feature bags, whose instances were measured by another program."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import ClassVar, Self

import numpy as np

from ..catalogue import Method
from ..core.bags import Bags
from ..core.box import Box, PixelBox
from ..core.errors import InputError
from ..core.medium import Medium
from ..core.origin import Origin
from ..core.recording import FileHeader, FileInfo, ReadStatus, Recording
from ..formats.bags.bag_file import read_bag_file
from ..formats.bags.hja import is_hja_labels
from ..media.images.patches import Profile
from ..media.library import Library
from ..runtime.phrases import first_few
from ..runtime.progress import Progress
from .instance_cache import InstanceCache
from .source import FeatureRange, FirstLook, Loaded, Source


@dataclass(frozen=True)
class FeatureBagSource(Source):
    """Bags of numbers in one file. A bag's name stands where a recording's path would."""

    file_name: str
    """Of the file, which lies in the library's folder."""
    empty_bags: tuple[str, ...] = ()
    """The bags that only a file of labels named, and that have no instances."""

    medium: ClassVar = Medium.FEATURES
    in_one_file: ClassVar = True
    bag_word: ClassVar = "bag"

    @classmethod
    def at(cls, place: Path, channel: int = 0) -> Self:
        return cls(Library(place.parent, channel), place.name)

    @property
    def place(self) -> Path:
        return self.library.folder / self.file_name

    def read_features(self, progress: Progress) -> dict[str, np.ndarray]:
        """Read the file, and return each bag's (instances, features) array by its name."""
        progress.stage("Reading bags")
        bags = read_bag_file(self.place).bags
        width = next(iter(bags.values())).shape[1]
        return dict.fromkeys(self.empty_bags, np.zeros((0, width), np.float32)) | bags

    def list_paths(self, progress: Progress) -> list[str]:
        return list(self.read_features(progress))

    def first_look(self, paths: list[str] | None, labels: Path | None, progress: Progress) -> FirstLook:
        """Read the bags and their labels. An ordinary label table takes the place of those."""
        progress.stage("Reading bags")
        own_layout = labels is None or is_hja_labels(labels)
        content = read_bag_file(self.place, labels if own_layout else None)
        for warning in content.warnings:
            progress.warn(warning)
        headers = [
            FileHeader(name, _fingerprint(features), FileInfo(ReadStatus.OK), Origin())
            for name, features in content.bags.items()
        ]
        empty = tuple(name for name, features in content.bags.items() if not len(features))
        return FirstLook(replace(self, empty_bags=empty), headers, content.labels if own_layout else None)

    def fingerprints(self, paths: Sequence[str], progress: Progress) -> dict[str, str | None]:
        bags = self.read_features(progress)
        return {name: _fingerprint(bags[name]) if name in bags else None for name in paths}

    def suited(self, method: Method) -> Method:
        """Return the method without its choice of features, since the file gives those."""
        return method.for_given_features()

    def load(
        self, recordings: Sequence[Recording], method: Method, cache: InstanceCache, progress: Progress
    ) -> list[Loaded]:
        bags = self.read_features(progress)
        if missing := [recording.path for recording in recordings if recording.path not in bags]:
            raise InputError(self.place, f"no longer has these bags of the project: {first_few(missing)}")
        return [
            Loaded(recording.info, _fingerprint(bags[recording.path]), Bags.of_features(bags[recording.path]))
            for recording in recordings
        ]

    def box(self, bags: Bags, instance: int) -> PixelBox:
        """Return an empty box, since such an instance has no place."""
        return PixelBox(0, 0, 0, 0)

    def specimen(self, path: str, bags: Bags, instance: int, feature_range: FeatureRange) -> Profile:
        least, span = feature_range()
        return Profile((255 * (bags.features[instance] - least) / span).astype(np.uint8).tobytes())

    def whereabouts(self, path: str, bags: Bags, instance: int) -> str:
        return f"bag {path}, instance {instance + 1}"

    def caption(self, box: Box | PixelBox, instance: int) -> str:
        return f"Instance {instance + 1}"

    def describe(self, boxes: np.ndarray, traits: np.ndarray) -> str:
        """Return nothing, since the features' meanings are unknown."""
        return ""


def _fingerprint(features: np.ndarray) -> str:
    return hashlib.blake2b(features.tobytes(), digest_size=12).hexdigest()
