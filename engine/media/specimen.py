"""One instance as something that can be drawn, whatever kind of data it comes from."""

from abc import ABC, abstractmethod

import numpy as np


class Specimen(ABC):
    """An instance with all that is needed to draw it. It is hashable, so its picture can be cached."""

    @abstractmethod
    def draw(self, width: int, height: int, colour_map: str = "Ink") -> np.ndarray:
        """Return its picture as (height, width, 3) uint8. Only a spectrogram takes the colour map."""


class BoxedSpecimen(Specimen):
    """A specimen that has a place in its file, and so is worth printing in a report."""

    @abstractmethod
    def png(self, width: int, height: int) -> bytes:
        """Return its picture as a PNG file for a report."""

    @abstractmethod
    def place_in(self, path: str) -> str:
        """Say where it lies in the recording or the image of that name."""
