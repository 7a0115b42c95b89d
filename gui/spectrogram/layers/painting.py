"""Drawing thousands of boxes in a few calls. All rectangles here are (n, 4) arrays of x, y, width, height."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen, QRegion, QTransform

MOST_TAGS = 150
_FEW = 300
Tag = tuple[np.ndarray, str, QColor, bool]
"""(its box, its text, its colour, whether it is filled)."""


def in_pixels(rects: np.ndarray, transform: QTransform, view: QRectF) -> tuple[np.ndarray, np.ndarray]:
    """Which are in view, and where. Edges are kept near the view, since long dashed lines are slow."""
    x = np.stack([rects[:, 0], rects[:, 0] + rects[:, 2]]) * transform.m11() + transform.dx()
    y = np.stack([rects[:, 1], rects[:, 1] + rects[:, 3]]) * transform.m22() + transform.dy()
    (left, right), (top, bottom) = (x.min(axis=0), x.max(axis=0)), (y.min(axis=0), y.max(axis=0))
    seen = (right >= view.left()) & (left <= view.right()) & (bottom >= view.top()) & (top <= view.bottom())
    left, right = (edge[seen].clip(view.left() - 9, view.right() + 9) for edge in (left, right))
    top, bottom = (edge[seen].clip(view.top() - 9, view.bottom() + 9) for edge in (top, bottom))
    return np.flatnonzero(seen), np.column_stack([left, top, right - left, bottom - top])


def outline(
    painter: QPainter,
    rects: np.ndarray,
    colour: QColor,
    width: int = 1,
    style: Qt.PenStyle = Qt.PenStyle.SolidLine,
) -> None:
    """Qt is slow with a wide pen, so many wide outlines are drawn as thin ones inside each other."""
    if width > 1 and len(rects) > _FEW:
        rects, width = np.concatenate([rects + step * np.array([-1, -1, 2, 2]) for step in range(width)]), 1
    if len(rects):
        array: Any = PrimitiveArray(QRectF, 4)
        array.resize(len(rects))
        array.ndarray()[:] = rects
        painter.setPen(QPen(colour, width, style))
        painter.drawRects(*array.drawargs())


def veil(painter: QPainter, view: QRectF, holes: np.ndarray, background: QColor) -> None:
    """Fade all but some boxes. Among very many there is nothing left to pick out."""
    if len(holes) > _FEW:
        return
    region, colour = QRegion(view.toAlignedRect()), QColor(background)
    for hole in holes.tolist():
        region -= QRegion(QRectF(*hole).toAlignedRect())
    colour.setAlphaF(0.5)
    painter.save()
    painter.setClipRegion(region, Qt.ClipOperation.IntersectClip)
    painter.fillRect(view, colour)
    painter.restore()


def draw_tags(painter: QPainter, view: QRectF, tags: Iterable[Tag], background: QColor) -> None:
    """Each goes above its box or else below, wherever that covers no earlier tag."""
    metrics, taken = QFontMetricsF(painter.font()), QRegion()
    for rect, text, colour, filled in tags:
        x, y, _, depth = rect.tolist()
        width, height = metrics.horizontalAdvance(text) + 5, metrics.height()
        left = min(max(x - 1, view.left()), view.right() - width)
        tops = (max(y - height, view.top()), min(y + depth, view.bottom() - height))
        spots = (QRectF(left, top, width, height) for top in tops)
        if spot := next((spot for spot in spots if not taken.intersects(spot.toRect())), None):
            taken += spot.toRect()
            if filled:
                painter.fillRect(spot, colour)
            painter.setPen(background if filled else colour)
            painter.drawText(spot, Qt.AlignmentFlag.AlignCenter, text)
