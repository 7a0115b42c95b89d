"""What every kind of data must be able to do for a project."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar, NamedTuple, Self

import numpy as np

from ..catalogue import Method, entries_for
from ..core.bags import Bags
from ..core.box import Box, PixelBox
from ..core.errors import SettingError
from ..core.medium import Medium
from ..core.recording import FileHeader, FileInfo, Recording
from ..media.library import Library
from ..media.specimen import Specimen
from ..runtime.progress import Progress
from .instance_cache import InstanceCache

SpeciesLists = Mapping[str, Sequence[str] | None]
"""Each recording's labels, by its path. None leaves it unchecked."""
FeatureRange = Callable[[], tuple[np.ndarray, np.ndarray]]
"""Gives the least value of each feature in a project and its span, which few sources need."""


class FirstLook(NamedTuple):
    """What a new project takes from its source."""

    source: "Source"
    """The source, with whatever it must remember from this look."""
    headers: list[FileHeader]
    lists: SpeciesLists | None
    """The labels, if they came in the source's own layout. Otherwise a table or the folders give them."""


class Loaded(NamedTuple):
    """The outcome of finding one recording's instances."""

    info: FileInfo
    fingerprint: str | None = None
    bags: Bags | None = None
    """None if it could not be analysed, and `info` then says why."""


@dataclass(frozen=True)
class Source(ABC):
    """The place that a project's data comes from, with the means to list, read, describe and show it.

    Each labelled example has a path and a `Recording` record, be it an audio file, an image or a bag.
    """

    library: Library

    medium: ClassVar[Medium]
    audible: ClassVar[bool] = False
    """Whether it has time and pitch, which listening, drawing boxes, review and seasons all need."""
    in_one_file: ClassVar[bool] = False
    """Whether the examples are always parts of one file, and so cannot be added to or renamed."""
    bag_word: ClassVar[str]
    """What the stretch that a rule judges is called."""
    how_to_find_more: ClassVar[str] = ""
    """The advice to give when no instance is found."""

    @classmethod
    def at(cls, place: Path, channel: int = 0) -> Self:
        """Return the source for a folder or a file that the user has picked."""
        return cls(Library(place, channel))

    @property
    def place(self) -> Path:
        """The folder or the file that the user picked."""
        return self.library.folder

    @abstractmethod
    def list_paths(self, progress: Progress) -> list[str]:
        """List the paths of all its examples."""

    @abstractmethod
    def first_look(self, paths: list[str] | None, labels: Path | None, progress: Progress) -> FirstLook:
        """Read what a new project starts from. ``paths`` spares the listing, if it has been done."""

    @abstractmethod
    def fingerprints(self, paths: Sequence[str], progress: Progress) -> dict[str, str | None]:
        """Return the fingerprint that each path has now, or None if it cannot be read."""

    def suited(self, method: Method) -> Method:
        """Return the method as it applies here, or raise `SettingError` if it is for other data."""
        if method.medium is not self.medium:
            choices = ", ".join(entries_for("features", self.medium))
            raise SettingError(
                f"the {method.features} features are for {method.medium}; "
                f"for {self.medium}, choose from: {choices}"
            )
        return method

    @abstractmethod
    def load(
        self, recordings: Sequence[Recording], method: Method, cache: InstanceCache, progress: Progress
    ) -> list[Loaded]:
        """Find the instances of each recording. One that fails does not stop the others."""

    @abstractmethod
    def box(self, bags: Bags, instance: int) -> Box | PixelBox:
        """Return where an instance lies in its recording."""

    @abstractmethod
    def specimen(self, path: str, bags: Bags, instance: int, feature_range: FeatureRange) -> Specimen:
        """Return an instance as something that can be drawn."""

    @abstractmethod
    def whereabouts(self, path: str, bags: Bags, instance: int) -> str:
        """Say where an instance is, such as ``dawn.wav at 3.20 s``."""

    def caption(self, box: Box | PixelBox, instance: int) -> str:
        """Name an instance of the recording in view by its box, such as ``4.3–6.1 kHz, 120 ms``."""
        return box.describe()

    @abstractmethod
    def describe(self, boxes: np.ndarray, traits: np.ndarray) -> str:
        """Say what is typical of some instances, such as ``falling whistle, 6.1 to 4.3 kHz``."""
