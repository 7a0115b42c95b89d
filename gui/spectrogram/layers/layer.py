"""What the layers of boxes over the spectrogram have in common."""

from collections.abc import Iterable

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QFont, QPainter, QTransform

from ....engine.core.box import Box, PixelBox
from ...widgets.theme import DARK, LIGHT
from .painting import in_pixels

_CLICK_SLACK = 3


def as_rect(box: Box | PixelBox) -> QRectF:
    """In seconds and kHz, or in an image's pixels."""
    if isinstance(box, PixelBox):
        return QRectF(QPointF(box.left, box.top), QPointF(box.right, box.bottom))
    return QRectF(box.start_s, box.low_hz / 1000, box.duration_s, (box.high_hz - box.low_hz) / 1000)


def as_rects(boxes: Iterable[Box | PixelBox]) -> np.ndarray:
    """(boxes, 4): the x, y, width and height of each `as_rect`."""
    rects = [
        (b.left, b.top, b.right - b.left, b.bottom - b.top)
        if isinstance(b, PixelBox)
        else (b.start_s, b.low_hz / 1000, b.end_s - b.start_s, (b.high_hz - b.low_hz) / 1000)
        for b in boxes
    ]
    return np.array(rects, float).reshape(-1, 4)


class Layer(pg.GraphicsObject):
    """It paints in pixels, so that lines and tags keep their size at any zoom."""

    def __init__(self, height: int) -> None:
        super().__init__()
        self.background, self.colours = QColor("white"), LIGHT
        self.rects = np.zeros((0, 4))
        """Of what it shows, as from `as_rects`."""
        self._bounds = QRectF()
        self.setZValue(height)

    def set_bounds(self, bounds: QRectF) -> None:
        self.prepareGeometryChange()
        self._bounds = bounds

    def set_background(self, colour: str) -> None:
        self.background = QColor(colour)
        self.colours = DARK if self.background.lightness() < 128 else LIGHT
        self.update()

    def boundingRect(self) -> QRectF:
        return self._bounds

    def smallest_at(self, scene_point: QPointF) -> int | None:
        """The smallest of `rects` under a point, so that one inside another can be picked."""
        near = QRectF(scene_point, scene_point).adjusted(
            -_CLICK_SLACK, -_CLICK_SLACK, _CLICK_SLACK, _CLICK_SLACK
        )
        under, _ = in_pixels(self.rects, self.sceneTransform(), near)
        return int(under[self.rects[under, 2:].prod(axis=1).argmin()]) if len(under) else None

    def placed(self, painter: QPainter) -> tuple[QRectF, np.ndarray, np.ndarray]:
        """Set the painter to pixels and the tags' font. Returns the view, and `in_pixels` of `rects`."""
        to_pixels, font = painter.transform(), QFont(painter.font())
        font.setPointSizeF(8)
        painter.setFont(font)
        painter.setTransform(QTransform())
        view = to_pixels.mapRect(self.viewRect() or self.boundingRect())
        return view, *in_pixels(self.rects, to_pixels, view)
