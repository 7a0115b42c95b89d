"""A boxed sound in a file, and its picture."""

import io
from dataclasses import dataclass

import numpy as np
import scipy
from PIL import Image, ImageDraw, ImageFont

from ...core.box import Box
from ..decoding.audio import read_span
from ..library import Track
from ..specimen import BoxedSpecimen
from .colour_maps import colour_table
from .spectrogram import decibels, fast_size, frame_power

_AXIS_MARGINS = (34, 18)  # Left and bottom, in pixels.


@dataclass(frozen=True)
class Fragment(BoxedSpecimen):
    """A box in a recording: all that is needed to draw or play one sound, or one song."""

    path: Track
    box: Box
    notes: tuple[Box, ...] = ()
    """If the box is a whole song's, the notes to mark inside it."""

    @property
    def view(self) -> Box:
        """The region that its picture shows."""
        box = self.box
        if not self.notes:
            return surroundings(box)
        spare_s, spare_hz = 0.04 * box.duration_s, max(0.12 * (box.high_hz - box.low_hz), 0.15 * box.high_hz)
        low_hz = max(0.0, box.low_hz - spare_hz)
        return Box(max(0.0, box.start_s - spare_s), box.end_s + spare_s, low_hz, box.high_hz + spare_hz)

    def holds(self, other: "Fragment") -> bool:
        """Tell whether it is the other, or a song in which the other sounds."""
        during = self.box.start_s <= other.box.middle_s <= self.box.end_s
        return self == other or (bool(self.notes) and self.path == other.path and during)

    def draw(self, width: int, height: int, colour_map: str = "Ink") -> np.ndarray:
        """Draw the spectrogram of `view` with the box or its notes outlined, as (height, width, 3) uint8."""
        view = self.view
        samples, rate = read_span(self.path, view.start_s, view.end_s)
        shade = np.zeros((height, width))
        outlines = [_in_pixels(box, view, width, height) for box in self.notes or [self.box]]
        if len(samples):
            # The window that blurs time and frequency by about the same number of pixels.
            pixel_s, pixel_hz = view.duration_s / width, (view.high_hz - view.low_hz) / height
            window = max(16, round(1.3 * rate * np.sqrt(pixel_s / pixel_hz)))
            size = fast_size(2 * window)
            centres = ((np.arange(width) + 0.5) * pixel_s * rate).astype(np.intp)
            bins = np.rint(np.linspace(view.high_hz, view.low_hz, height) * size / rate).astype(np.intp)
            power = frame_power(samples, centres, window, size).take(bins, axis=1, mode="clip").T
            level = decibels(
                scipy.ndimage.gaussian_filter(power, 0.6)
            )  # Calms the speckle of the background.
            recorded = (bins <= size // 2)[:, None] & (centres < len(samples))
            peak = max(
                level[top : bottom + 1, left : right + 1].max() for left, top, right, bottom in outlines
            )
            background = np.median(level[recorded]) if recorded.any() else peak
            floor = np.clip(background, peak - 45, peak - 18)
            shade = np.clip((level - floor) / (peak - floor), 0, 1) ** 1.3 * recorded
        picture = Image.fromarray(colour_table(colour_map)[(shade * 255).astype(np.uint8)])
        for corners in outlines:
            ImageDraw.Draw(picture).rectangle(corners, outline="#3d9bd9")
        return np.asarray(picture)

    def png(self, width: int, height: int) -> bytes:
        """Return the same picture as a PNG, with its frequency and time limits along the edges."""
        left, bottom = _AXIS_MARGINS
        view = self.view
        canvas = Image.new("RGB", (width, height), "white")
        canvas.paste(Image.fromarray(self.draw(width - left, height - bottom)), (left, 0))
        draw = ImageDraw.Draw(canvas)
        font = ImageFont.load_default(11)
        base = height - bottom
        draw.rectangle([left, 0, width - 1, base], outline="#999999")
        for position, text, anchor in (
            ((left - 4, 1), f"{view.high_hz / 1000:.1f}", "rt"),
            ((left - 4, base / 2), "kHz", "rm"),
            ((left - 4, base), f"{view.low_hz / 1000:.1f}", "rb"),
            ((left, base + 4), f"{view.start_s:.2f} s", "lt"),
            ((width - 1, base + 4), f"{view.end_s:.2f} s", "rt"),
        ):
            draw.text(position, text, fill="#555555", font=font, anchor=anchor)
        encoded = io.BytesIO()
        canvas.quantize(32, Image.Quantize.MAXCOVERAGE).save(encoded, "PNG")
        return encoded.getvalue()

    def place_in(self, path: str) -> str:
        return f"{path} at\xa0{self.box.start_s:.2f}\xa0s"


def _in_pixels(box: Box, view: Box, width: int, height: int) -> list[int]:
    """Return the left, top, right and bottom of a box in a picture of ``view``."""
    left, right = np.interp([box.start_s, box.end_s], [view.start_s, view.end_s], [0, width - 1])
    top, bottom = np.interp([box.high_hz, box.low_hz], [view.low_hz, view.high_hz], [height - 1, 0])
    return [int(left), int(top), int(right), int(bottom)]


def surroundings(box: Box) -> Box:
    """Return the region that a picture of the box shows.

    Small boxes share one scale, so that their shapes can be compared.
    """
    half_s = max(0.65 * box.duration_s, 0.2 if box.low_hz < 16_000 else 0.03)
    half_hz = max(0.7 * (box.high_hz - box.low_hz), min(2000, box.high_hz))
    low_hz = max(0.0, (box.low_hz + box.high_hz) / 2 - half_hz)
    start_s = max(0.0, box.middle_s - half_s)
    return Box(start_s, start_s + 2 * half_s, low_hz, low_hz + 2 * half_hz)
