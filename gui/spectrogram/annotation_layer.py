"""A person's boxes and verdicts, as one graphics item."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen, QTransform

from ...engine.core.annotation import Annotation, Scope, Verdict
from ...engine.core.box import Box
from .layer import Layer, as_rect

_SIGNS = {Verdict.YES: "✓", Verdict.NO: "✗", Verdict.UNSURE: "?"}
_HANDLE = 3


class AnnotationLayer(Layer):
    def __init__(self) -> None:
        super().__init__(12)
        self.annotations: Sequence[Annotation] = ()
        self.selected: int | None = None
        self.draft: tuple[int | None, Box] | None = None
        """A box that is being dragged or saved: its annotation's id unless it is new, and where it is now."""

    def annotation_at(self, scene_point: QPointF) -> Annotation | None:
        return self.smallest_at(scene_point, [(each.box, each) for each in self.annotations])

    def paint(self, painter: QPainter, option: Any, /, widget: Any = None) -> None:
        to_pixels, colour = painter.transform(), QColor(self.colours.own)
        painter.setTransform(QTransform())
        painter.setFont(self.tag_font(painter))
        view = to_pixels.mapRect(self.viewRect() or self.boundingRect())
        metrics = QFontMetricsF(painter.font())
        moving, place = self.draft or (None, None)
        if place and moving is None:
            painter.setPen(QPen(colour, 2))
            painter.drawRect(to_pixels.mapRect(as_rect(place)))
        for each in sorted(self.annotations, key=lambda each: each.id == self.selected):
            rect = to_pixels.mapRect(as_rect(place if place and each.id == moving else each.box))
            if not rect.intersects(view):
                continue
            if each.scope is Scope.SOUND:  # Outside the found box, so that both can be seen.
                rect.adjust(-2, -2, 2, 2)
            style = Qt.PenStyle.SolidLine if each.verdict is Verdict.YES else Qt.PenStyle.DotLine
            painter.setPen(QPen(colour, 2, style))
            painter.drawRect(rect)
            text = f"{_SIGNS[each.verdict]} {each.label}" if each.label else "no label"
            text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, 160)
            tag = QRectF(0, 0, metrics.horizontalAdvance(text) + 6, metrics.height())
            tag.moveTo(
                max(min(rect.left() - 1, view.right() - tag.width()), view.left()),
                min(rect.bottom() + 1, view.bottom() - tag.height()),
            )
            painter.fillRect(tag, colour)
            painter.setPen(self.background)
            painter.drawText(tag, Qt.AlignmentFlag.AlignCenter, text)
            if each.id == self.selected and each.scope is Scope.BOX:
                for x in (rect.left(), rect.center().x(), rect.right()):
                    for y in (rect.top(), rect.center().y(), rect.bottom()):
                        if QPointF(x, y) != rect.center():
                            painter.fillRect(
                                QRectF(x - _HANDLE, y - _HANDLE, 2 * _HANDLE, 2 * _HANDLE),
                                QColor(self.colours.playing),
                            )
