"""The ``texture`` features: colour and edges in overlapping squares of several sizes, for any photograph."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import scipy
from PIL import Image

from ...core.feature_layout import FeatureLayout
from ...parameters.setting import NumberSetting
from .extractor import ImageExtractor, box_means, steepest_slopes

_SIDE = 96
_LARGEST = 0.8  # The first square's share of the shorter side.
_SHRINK = 0.55  # Each next square's share of the last.
_MOST_ALONG = 24
_DIRECTIONS, _HUES, _BLURS = 8, 8, (0.7, 1.5, 3.0)
_FAINT = 0.01  # A slope below this is noise, and is not stretched into an edge.


@dataclass(frozen=True)
class TextureExtractor(ImageExtractor):
    """Describes each square by the edges in its ninths, its hues, its colour, its contrast and its detail."""

    scales: int = 3

    layout: ClassVar = FeatureLayout(comparable=True)
    settings: ClassVar = (
        NumberSetting(
            "scales", "Sizes", "Each is about half the last, and finds smaller things.", 1, 4, whole=True
        ),
    )

    @property
    def width(self) -> int:
        return 9 * _DIRECTIONS + _HUES + 3 + 1 + len(_BLURS)

    def measure(self, image: Image.Image) -> tuple[np.ndarray, np.ndarray]:
        zoom = _SIDE / np.sqrt(image.width * image.height)
        size = (max(4, round(image.width * zoom)), max(4, round(image.height * zoom)))
        rgb = np.asarray(image.resize(size, Image.Resampling.BICUBIC), np.float32) / 255
        boxes = self._squares(*size)
        grey = rgb.mean(axis=2)
        directions = _edge_planes(rgb)

        edges = np.hstack(np.vsplit(box_means(directions, np.vstack(_ninths(boxes))), 9)).clip(0)
        edges = np.sqrt(edges / (edges.sum(axis=1, keepdims=True) + 9 * _FAINT))
        details = [np.abs(grey - scipy.ndimage.gaussian_filter(grey, blur)) for blur in _BLURS]
        hues, colour, square, detail = np.split(
            box_means(np.dstack([_hue_planes(rgb), rgb, grey**2, *details]), boxes).clip(0),
            np.cumsum([_HUES, 3, 1]),
            axis=1,
        )
        contrast = np.sqrt(np.maximum(square - colour.mean(axis=1, keepdims=True) ** 2, 0))
        features = np.hstack([edges, np.sqrt(hues), colour / 2, contrast, np.sqrt(detail)])
        # A plain background would otherwise be most of the bag.
        kept = np.sort(np.unique(np.rint(features * 50) + 0.0, axis=0, return_index=True)[1])
        return boxes[kept], features[kept]

    def _squares(self, width: int, height: int) -> np.ndarray:
        """Return the squares of every size, as shares of the image. Neighbours overlap by about half."""
        boxes = []
        for scale in range(self.scales):
            across, down = _LARGEST * _SHRINK**scale * min(width, height) / np.array([width, height])
            lefts, tops = (
                np.linspace(0, 1 - side, int(np.clip(round(2 / side - 1), 2, _MOST_ALONG)))
                for side in (across, down)
            )
            boxes += [(left, left + across, top, top + down) for top in tops for left in lefts]
        return np.array(boxes)


def _ninths(boxes: np.ndarray) -> list[np.ndarray]:
    """Cut each box three by three, and return the boxes of each ninth in turn."""
    across, down = (np.linspace(boxes[:, at], boxes[:, at + 1], 4) for at in (0, 2))
    return [np.column_stack([*across[x : x + 2], *down[y : y + 2]]) for y in range(3) for x in range(3)]


def _spread(angles: np.ndarray, strengths: np.ndarray, bins: int) -> np.ndarray:
    """Share each pixel's strength between the two directions nearest to its angle."""
    apart = (angles[..., None] * bins / (2 * np.pi) - np.arange(bins) + bins / 2) % bins - bins / 2
    return strengths[..., None] * np.maximum(1 - np.abs(apart), 0)


def _edge_planes(rgb: np.ndarray) -> np.ndarray:
    """Return (height, width, directions): how strong an edge each pixel has in each direction."""
    down, across = steepest_slopes(scipy.ndimage.gaussian_filter(rgb, (0.7, 0.7, 0)))
    return _spread(np.arctan2(down, across), np.hypot(down, across), _DIRECTIONS)


def _hue_planes(rgb: np.ndarray) -> np.ndarray:
    """Return (height, width, hues): how much of each hue each pixel has."""
    red, green, blue = np.moveaxis(rgb, 2, 0)
    redness, greenness = red - (green + blue) / 2, (green - blue) * np.sqrt(3) / 2
    return _spread(np.arctan2(greenness, redness), np.hypot(redness, greenness), _HUES)
