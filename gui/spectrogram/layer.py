"""What the layers of boxes over the spectrogram have in common."""

from collections.abc import Iterable
from typing import TypeVar

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QFont, QPainter

from ...engine.core.box import Box, PixelBox
from ..theme import DARK, LIGHT

Thing = TypeVar("Thing")
_CLICK_SLACK = 3


def as_rect(box: Box | PixelBox) -> QRectF:
    """In seconds and kHz, or in an image's pixels."""
    if isinstance(box, PixelBox):
        return QRectF(QPointF(box.left, box.top), QPointF(box.right, box.bottom))
    return QRectF(box.start_s, box.low_hz / 1000, box.duration_s, (box.high_hz - box.low_hz) / 1000)


class Layer(pg.GraphicsObject):
    """It paints in pixels, so that lines and tags keep their size at any zoom."""

    def __init__(self, height: int) -> None:
        super().__init__()
        self.background, self.colours = QColor("white"), LIGHT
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

    def smallest_at(
        self, scene_point: QPointF, things: Iterable[tuple[Box | PixelBox, Thing]]
    ) -> Thing | None:
        """The one with the smallest box under a point, so that one inside another can be picked."""
        slack = _CLICK_SLACK
        under = [
            (box.area, thing)
            for box, thing in things
            if self.mapRectToScene(as_rect(box)).adjusted(-slack, -slack, slack, slack).contains(scene_point)
        ]
        return min(under, key=lambda pair: pair[0])[1] if under else None

    @staticmethod
    def tag_font(painter: QPainter) -> QFont:
        font = QFont(painter.font())
        font.setPointSizeF(8)
        return font
