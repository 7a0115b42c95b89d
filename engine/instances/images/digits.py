"""The thesis's two ways to cut up a light figure on a dark ground (van der Wal 2022, appendix C)."""

import zlib
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import scipy
from PIL import Image

from ...core.errors import SettingError
from ...core.feature_layout import FeatureLayout
from ...parameters.setting import NumberSetting, SwitchSetting
from .extractor import ImageExtractor

_SETTINGS = (
    NumberSetting(
        "side_px",
        "Working size",
        "Each image is first made a grey square of this side.",
        4,
        256,
        "px",
        whole=True,
    ),
    NumberSetting("darkest", "Darkest", "A part whose mean grey, of 255, is below this is dropped.", 0, 255),
    SwitchSetting("deskew", "Deskew", "Stands a slanted figure upright, and centres it."),
    SwitchSetting("invert", "Invert", "For dark ink on light paper."),
)
_MOST_SLANT = 1.0


@dataclass(frozen=True)
class _FigureExtractor(ImageExtractor):
    """What both ways share: a small grey square, stood upright, whose dark parts are dropped."""

    side_px: int = 28
    darkest: float = 25.0
    deskew: bool = True
    invert: bool = False

    def _grey(self, image: Image.Image) -> np.ndarray:
        grey = np.asarray(
            image.convert("L").resize((self.side_px, self.side_px), Image.Resampling.BILINEAR), float
        )
        return 255 - grey if self.invert else grey

    def _cut(
        self, grey: np.ndarray, corners: np.ndarray, side: int
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Cut squares at (row, column) corners. Return which are light enough, and their boxes and pixels."""
        matrix, offset = np.eye(2), np.zeros(2)
        if self.deskew:
            matrix, offset = _upright(grey)
            grey = scipy.ndimage.affine_transform(
                grey, np.column_stack([matrix, offset]), order=1, mode="grid-constant"
            )
        squares = np.lib.stride_tricks.sliding_window_view(grey, (side, side))[tuple(corners.T)]
        pixels = squares.reshape(len(corners), -1)
        kept = pixels.mean(axis=1) >= self.darkest
        # A box is shown on the image as it was, centred where the middle of its square came from.
        top, left = ((corners[kept] + (side - 1) / 2) @ matrix.T + offset - (side - 1) / 2).T
        top, left = (edge.clip(0, self.side_px - side) for edge in (top, left))
        return kept, np.column_stack([left, left + side, top, top + side]) / self.side_px, pixels[kept]


@dataclass(frozen=True)
class GridExtractor(_FigureExtractor):
    """The ``grid`` features: an instance is the column and the row of a cell that is not dark."""

    darkest: float = 64.0
    cell_px: int = 4

    rescaling: ClassVar = ("side_px", "cell_px")
    settings: ClassVar = (
        *_SETTINGS,
        NumberSetting("cell_px", "Cell", "The side of a cell.", 1, 128, "px", whole=True),
    )

    def __post_init__(self) -> None:
        if self.side_px % self.cell_px:
            raise SettingError("side_px must be a multiple of cell_px")

    @property
    def width(self) -> int:
        return 2

    def measure(self, image: Image.Image) -> tuple[np.ndarray, np.ndarray]:
        cells = np.argwhere(np.ones((self.side_px // self.cell_px,) * 2))
        kept, boxes, _ = self._cut(self._grey(image), cells * self.cell_px, self.cell_px)
        return boxes, cells[kept, ::-1]


@dataclass(frozen=True)
class PatchExtractor(_FigureExtractor):
    """The ``patches`` features: an instance is the grey levels of a square at a random place.

    An image always gets the same places.
    """

    patch_px: int = 8
    patches: int = 20

    layout: ClassVar = FeatureLayout(comparable=True)
    rescaling: ClassVar = ("side_px", "patch_px", "invert")
    settings: ClassVar = (
        *_SETTINGS,
        NumberSetting("patch_px", "Patch", "The side of a patch.", 2, 32, "px", whole=True),
        NumberSetting(
            "patches", "Patches", "How many to draw from an image, dark ones included.", 1, 1000, whole=True
        ),
    )

    def __post_init__(self) -> None:
        if self.patch_px > self.side_px:
            raise SettingError("patch_px must be at most side_px")

    @property
    def width(self) -> int:
        return self.patch_px**2

    def measure(self, image: Image.Image) -> tuple[np.ndarray, np.ndarray]:
        grey = self._grey(image)
        places = self.side_px - self.patch_px + 1
        random = np.random.default_rng(zlib.crc32(grey.astype(np.uint8).tobytes()))
        drawn = random.permutation(places**2)[: self.patches]
        _, boxes, pixels = self._cut(grey, np.column_stack(np.divmod(drawn, places)), self.patch_px)
        return boxes, pixels


def _upright(grey: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the shear and the shift that lead from a pixel of the upright, centred figure to one of this."""
    if not grey.any():
        return np.eye(2), np.zeros(2)
    places, weights = np.indices(grey.shape).reshape(2, -1), grey.ravel()
    (tall, lean), _ = np.cov(places, aweights=weights, ddof=0)
    matrix = np.array([[1, 0], [np.clip(lean / max(tall, 1e-6), -_MOST_SLANT, _MOST_SLANT), 1]])
    return matrix, np.average(places, axis=1, weights=weights) - matrix @ ((np.array(grey.shape) - 1) / 2)
