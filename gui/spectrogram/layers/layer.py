"""What the layers of boxes over the spectrogram have in common."""

from collections.abc import Iterable

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QFont, QPainter, QTransform

from ....engine.core.box import Box, PixelBox
from ....engine.media.spectrograms.frequency_scales import FrequencyScale
from ...widgets.theme import DARK, LIGHT
from .painting import in_pixels

_CLICK_SLACK_PX = 3


def as_rect(box: Box | PixelBox) -> QRectF:
    """Return a box in seconds and kHz, or in an image's pixels. `Layer.rect_of` puts it on the axis."""
    if isinstance(box, PixelBox):
        return QRectF(QPointF(box.left, box.top), QPointF(box.right, box.bottom))
    return QRectF(box.start_s, box.low_hz / 1000, box.duration_s, (box.high_hz - box.low_hz) / 1000)


def as_rects(boxes: Iterable[Box | PixelBox]) -> np.ndarray:
    """Return an array of shape (boxes, 4) with the x, y, width and height of each box's `as_rect`."""
    rects = [
        (box.left, box.top, box.right - box.left, box.bottom - box.top)
        if isinstance(box, PixelBox)
        else (box.start_s, box.low_hz / 1000, box.end_s - box.start_s, (box.high_hz - box.low_hz) / 1000)
        for box in boxes
    ]
    return np.array(rects, float).reshape(-1, 4)


class Layer(pg.GraphicsObject):
    """A graphics item that draws many boxes.

    It paints in pixels, so that lines and tags keep their size at any zoom. Its `rects` are in seconds and
    kHz whatever the frequency scale, and `on_axis`, `rect_of` and `box_of` convert to and from the plot.
    """

    def __init__(self, z_value: int) -> None:
        super().__init__()
        self.background = QColor("white")
        self.colours = LIGHT
        self.rects = np.zeros((0, 4))
        """The rectangles of the layer's boxes, as from `as_rects`."""
        self.frequency_scale = FrequencyScale.LINEAR
        self._bounds = QRectF()
        self.setZValue(z_value)

    def set_bounds(self, bounds: QRectF) -> None:
        """Set the extent of the recording or image, in the plot's coordinates."""
        self.prepareGeometryChange()
        self._bounds = bounds

    def on_axis(self, rects: np.ndarray) -> np.ndarray:
        """Return rectangles from `as_rects` in the plot's coordinates."""
        if self.frequency_scale is FrequencyScale.LINEAR:
            return rects
        low, high = self.frequency_scale.y_of(1000 * np.stack([rects[:, 1], rects[:, 1] + rects[:, 3]]))
        return np.column_stack([rects[:, 0], low, rects[:, 2], high - low])

    def rect_of(self, box: Box | PixelBox) -> QRectF:
        """Return a box in the plot's coordinates."""
        return QRectF(*self.on_axis(as_rects([box]))[0].tolist())

    def box_of(self, rect: QRectF) -> Box:
        """Return the box that a rectangle in the plot's coordinates stands for."""
        low_hz, high_hz = (float(self.frequency_scale.hz_at(y)) for y in (rect.top(), rect.bottom()))
        return Box(start_s=rect.left(), end_s=rect.right(), low_hz=low_hz, high_hz=high_hz)

    def set_background(self, colour: str) -> None:
        """Set the colour that the boxes are drawn over, and choose the palette that shows on it."""
        self.background = QColor(colour)
        self.colours = DARK if self.background.lightness() < 128 else LIGHT
        self.update()

    def boundingRect(self) -> QRectF:
        return self._bounds

    def smallest_at(self, scene_point: QPointF) -> int | None:
        """Return the index of the smallest of `rects` under a point, so that an inner one can be picked."""
        near = QRectF(scene_point, scene_point).adjusted(
            -_CLICK_SLACK_PX, -_CLICK_SLACK_PX, _CLICK_SLACK_PX, _CLICK_SLACK_PX
        )
        rects = self.on_axis(self.rects)
        under, _ = in_pixels(rects, self.sceneTransform(), near)
        if not len(under):
            return None
        areas = rects[under, 2:].prod(axis=1)
        return int(under[areas.argmin()])

    def begin_painting(self, painter: QPainter) -> tuple[QRectF, np.ndarray, np.ndarray]:
        """Set the painter to pixels and to the tags' font, and return what is in view.

        That is the view's rectangle, the indices of the visible `rects`, and those rectangles in pixels.
        """
        to_pixels = painter.transform()
        font = QFont(painter.font())
        font.setPixelSize(11)
        painter.setFont(font)
        painter.setTransform(QTransform())
        view = to_pixels.mapRect(self.viewRect() or self.boundingRect())
        return view, *in_pixels(self.on_axis(self.rects), to_pixels, view)
