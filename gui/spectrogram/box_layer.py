"""All the found boxes of a recording as one graphics item. An item for each would be ten times slower."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen, QRegion, QTransform

from ...engine.core.box import Box, PixelBox
from ...engine.workflows.analysis import Role
from ..theme import Colours
from .layer import Layer, as_rect

LINE_STYLES = {
    Role.REQUIRED: Qt.PenStyle.SolidLine,
    Role.FORBIDDEN: Qt.PenStyle.DashLine,
    Role.OTHER: Qt.PenStyle.SolidLine,
}
_MOST_TAGS = 150


def role_colour(role: Role, palette: Colours) -> QColor:
    return QColor(
        {Role.REQUIRED: palette.good, Role.FORBIDDEN: palette.bad, Role.OTHER: palette.accent}[role]
    )


@dataclass(frozen=True)
class ShownBox:
    instance: int
    box: Box | PixelBox

    concept: str | None
    match: float
    role: Role
    removed: bool = False
    """By the bag operator, from training."""

    @property
    def rect(self) -> QRectF:
        return as_rect(self.box)


def stepped(boxes: Sequence[ShownBox], current: int | None, step: int) -> ShownBox | None:
    """Go round the boxes; with a rule, round its evidence alone."""
    boxes = [shown for shown in boxes if shown.role is not Role.OTHER] or boxes
    numbers = [shown.instance for shown in boxes]
    if not boxes:
        return None
    return boxes[(numbers.index(current) + step) % len(boxes) if current in numbers else min(step, 0)]


class BoxLayer(Layer):
    def __init__(self) -> None:
        super().__init__(10)
        self.boxes: list[ShownBox] = []
        self.dimmed = False
        """Whether a rule is being shown, so that everything but its evidence fades."""
        self.selected: int | None = None
        self.clip_edges_s: list[float] = []

    def box_at(self, scene_point: QPointF) -> ShownBox | None:
        return self.smallest_at(scene_point, [(shown.box, shown) for shown in self.boxes])

    def paint(self, painter: QPainter, option: Any, /, widget: Any = None) -> None:
        to_pixels = painter.transform()
        painter.setTransform(QTransform())
        view = to_pixels.mapRect(self.viewRect() or self.boundingRect())
        placed = [(shown, to_pixels.mapRect(shown.rect)) for shown in self.boxes]
        placed = [(shown, rect) for shown, rect in placed if rect.intersects(view)]
        strong = [(s, rect) for s, rect in placed if s.role is not Role.OTHER or s.instance == self.selected]
        if self.dimmed:
            self._veil(painter, view, [rect for _, rect in strong])
        painter.setPen(QPen(QColor(self.colours.quiet), 1, Qt.PenStyle.DotLine))
        for edge_s in self.clip_edges_s:
            x = to_pixels.map(QPointF(edge_s, 0)).x()
            painter.drawLine(QPointF(x, view.top()), QPointF(x, view.bottom()))
        rest = [(s, rect) for s, rect in placed if s.role is Role.OTHER and s.instance != self.selected]
        painter.setPen(QPen(QColor(self.colours.faint if self.dimmed else self.colours.accent), 1))
        painter.drawRects([rect for _, rect in rest])
        painter.setPen(QPen(QColor(self.colours.caution), 1))
        for rect in (rect for shown, rect in placed if shown.removed):
            painter.drawLine(rect.topLeft(), rect.bottomRight())
            painter.drawLine(rect.topRight(), rect.bottomLeft())
        for shown, rect in strong:
            painter.setPen(QPen(role_colour(shown.role, self.colours), 2, LINE_STYLES[shown.role]))
            painter.drawRect(rect)
            if shown.instance == self.selected:
                painter.setPen(QPen(QColor(self.colours.playing), 2))
                painter.drawRect(rect.adjusted(-3, -3, 3, 3))
        strong.sort(key=lambda pair: pair[0].instance != self.selected)
        self._tag(painter, view, strong + rest, len(strong))

    def _veil(self, painter: QPainter, view: QRectF, holes: list[QRectF]) -> None:
        region = QRegion(view.toAlignedRect())
        for hole in holes:
            region -= QRegion(hole.toAlignedRect())
        veil = QColor(self.background)
        veil.setAlphaF(0.5)
        painter.save()
        painter.setClipRegion(region, Qt.ClipOperation.IntersectClip)
        painter.fillRect(view, veil)
        painter.restore()

    def _tag(
        self, painter: QPainter, view: QRectF, placed: list[tuple[ShownBox, QRectF]], strong: int
    ) -> None:
        """Name each box's concept, above it or else below, wherever that covers no earlier tag."""
        font = self.tag_font(painter)
        painter.setFont(font)
        metrics, taken = QFontMetricsF(font), QRegion()
        for index, (shown, rect) in enumerate(placed[:_MOST_TAGS]):
            if shown.concept is None:
                continue
            text = f"not {shown.concept}" if shown.role is Role.FORBIDDEN else shown.concept
            width, height = metrics.horizontalAdvance(text) + 5, metrics.height()
            left = min(max(rect.left() - 1, view.left()), view.right() - width)
            tops = (max(rect.top() - height, view.top()), min(rect.bottom(), view.bottom() - height))
            spots = [QRectF(left, top, width, height) for top in tops]
            if not (spot := next((s for s in spots if not taken.intersects(s.toRect())), None)):
                continue
            taken += spot.toRect()
            if index < strong:
                painter.fillRect(spot, role_colour(shown.role, self.colours))
                painter.setPen(self.background)
            else:
                painter.setPen(QColor(self.colours.faint if self.dimmed else self.colours.accent))
            painter.drawText(spot, Qt.AlignmentFlag.AlignCenter, text)
