"""The contract for turning an image into instances."""

from abc import ABC, abstractmethod
from pathlib import Path
from typing import ClassVar

import numpy as np
from PIL import Image

from ...core.bags import Bags
from ...core.feature_layout import FeatureLayout
from ...core.medium import Medium
from ...core.recording import FileInfo
from ...media.images.reading import read_image
from ...parameters.setting import Setting
from ...runtime.progress import Progress

_READ_SIDE, _LOOKS_SIDE = 256, 64


class ImageExtractor(ABC):
    """A way to cut an image into patches and give each its features.

    Saved models depend on an extractor's exact output, so a changed recipe needs a new name.
    """

    medium: ClassVar = Medium.IMAGES
    settings: ClassVar[tuple[Setting, ...]]
    layout: ClassVar[FeatureLayout] = FeatureLayout()
    rescaling: ClassVar[tuple[str, ...]] = ()
    """The settings that change what a feature means."""

    @property
    @abstractmethod
    def width(self) -> int:
        """How many features an instance has."""

    @abstractmethod
    def measure(self, image: Image.Image) -> tuple[np.ndarray, np.ndarray]:
        """Return boxes as (left, right, top, bottom) shares of the image, and their features."""

    def prepare(self, progress: Progress) -> None:  # noqa: B027
        """Load what is needed before a run of files, such as a model."""

    def extract(self, path: Path, progress: Progress, jobs: int = 1) -> tuple[Bags, FileInfo]:
        """Return an image's one bag, with boxes in pixels, and what was read."""
        progress.check()
        image, size, info = read_image(path, _READ_SIDE)
        shares, features = self.measure(image)
        boxes = shares * np.repeat(size, 2)
        return Bags.timeless(boxes, features.astype(np.float32), _looks(image, shares)), info


def box_means(planes: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """Return (boxes, planes): the mean of (height, width, planes) values within each box."""
    height, width, _ = planes.shape
    sums = np.pad(planes.cumsum(axis=0, dtype=float).cumsum(axis=1), ((1, 0), (1, 0), (0, 0)))
    left, right, top, bottom = np.rint(shares * (width, width, height, height)).astype(np.intp).T
    left, top = np.minimum(left, width - 1), np.minimum(top, height - 1)
    right, bottom = np.maximum(right, left + 1), np.maximum(bottom, top + 1)
    total = sums[bottom, right] - sums[top, right] - sums[bottom, left] + sums[top, left]
    return total / ((right - left) * (bottom - top))[:, None]


def steepest_slopes(rgb: np.ndarray) -> np.ndarray:
    """Return the slopes down and across, as (2, height, width).

    They are those of whichever colour changes most, since grey can hide an edge.
    """
    slopes = np.array(np.gradient(rgb, axis=(0, 1)))
    return np.take_along_axis(slopes, np.hypot(*slopes).argmax(axis=2)[None, ..., None], axis=3)[..., 0]


def _looks(image: Image.Image, shares: np.ndarray) -> np.ndarray:
    """Return (boxes, `LOOKS`): what a person would notice of each patch."""
    rgb = np.asarray(image.resize((_LOOKS_SIDE, _LOOKS_SIDE), Image.Resampling.BILINEAR)) / 255
    down, across = steepest_slopes(rgb)
    edges = box_means(np.dstack([across**2 - down**2, 2 * across * down, across**2 + down**2]), shares)
    means, squares = np.hsplit(box_means(np.dstack([rgb, rgb**2]), shares), 2)
    contrast = np.sqrt(np.maximum(squares - means**2, 0).max(axis=1))
    # The most vivid colour is the one that is noticed. A plain mean of red on green would be brown.
    vivid = np.ptp(rgb, axis=2, keepdims=True) ** 4 + 1e-4
    colour = box_means(rgb * vivid, shares) / box_means(vivid, shares)
    left, right, top, bottom = shares.T
    places = ((left + right) / 2, (top + bottom) / 2, right - left)
    direction = edges[:, :2] / (edges[:, 2:] + 1e-9)
    return np.column_stack([*places, colour, contrast, direction]).astype(np.float32)
