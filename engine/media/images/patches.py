"""Small pictures of the instances that are not sounds."""

import io
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from ...core.box import PixelBox
from ..specimen import BoxedSpecimen, Specimen
from .reading import read_image

_READ_SIDE = 640
_GROUND, _INK = "#8a9099", "#3d9bd9"


@dataclass(frozen=True)
class Patch(BoxedSpecimen):
    """A box in an image."""

    path: Path
    box: PixelBox

    def draw(self, width: int, height: int, colour_map: str = "Ink") -> np.ndarray:
        """Draw the patch amid its faded surroundings."""
        image, full_size, _ = read_image(self.path, _READ_SIDE)
        box = self.box
        zoom = 0.8 * min(width / (box.right - box.left), height / (box.bottom - box.top))
        left = (box.left + box.right - width / zoom) / 2
        top = (box.top + box.bottom - height / zoom) / 2
        across, down = image.width / full_size[0], image.height / full_size[1]
        view = (left * across, top * down, (left + width / zoom) * across, (top + height / zoom) * down)
        picture = image.transform(
            (width, height), Image.Transform.EXTENT, view, Image.Resampling.BILINEAR, fillcolor=_GROUND
        )
        edges = (box.left - left, box.top - top, box.right - left, box.bottom - top)
        x0, y0, x1, y1 = (round(edge * zoom) for edge in edges)
        faded = Image.blend(picture, Image.new("RGB", picture.size, _GROUND), 0.7)
        faded.paste(picture.crop((x0, y0, x1, y1)), (x0, y0))
        ImageDraw.Draw(faded).rectangle((x0, y0, x1, y1), outline=_INK)
        return np.asarray(faded)

    def png(self, width: int, height: int) -> bytes:
        encoded = io.BytesIO()
        Image.fromarray(self.draw(width, height)).quantize(128).save(encoded, "PNG")
        return encoded.getvalue()

    def place_in(self, path: str) -> str:
        return f"{path}, {self.box.describe()}"


@dataclass(frozen=True)
class Profile(Specimen):
    """An instance of a feature bag, which has only its features to show."""

    levels: bytes
    """Each feature, from 0 for the least in the project to 255 for the most."""

    def draw(self, width: int, height: int, colour_map: str = "Ink") -> np.ndarray:
        """Draw a bar for each feature."""
        levels = np.frombuffer(self.levels, np.uint8)
        bars = levels[np.arange(width) * len(levels) // width] / 255 * (height - 6) + 1
        filled = np.arange(height)[::-1, None] < bars
        return np.where(filled[..., None], (61, 155, 217), (238, 241, 244)).astype(np.uint8)
