"""A person's boxes and verdicts, as one graphics item."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen

from ....engine.core.annotation import Annotation, Scope, Verdict
from ....engine.core.box import Box
from .layer import Layer, as_rect, as_rects
from .painting import MOST_TAGS, outline

_SIGNS = {Verdict.YES: "✓", Verdict.NO: "✗", Verdict.UNSURE: "?"}
_HANDLE = 3


class AnnotationLayer(Layer):
    def __init__(self) -> None:
        super().__init__(12)
        self.annotations: Sequence[Annotation] = ()
        self.selected: int | None = None
        self.draft: tuple[int | None, Box] | None = None
        """A box that is being dragged or saved: its annotation's id unless it is new, and where it is now."""

    def show_annotations(self, annotations: Sequence[Annotation], top_hz: float) -> None:
        """One with no band takes the whole height."""
        if annotations != self.annotations:
            self.annotations = annotations
            self.rects = as_rects(each.box.with_band(top_hz) for each in annotations)

    def annotation_at(self, scene_point: QPointF) -> Annotation | None:
        return None if (at := self.smallest_at(scene_point)) is None else self.annotations[at]

    def paint(self, painter: QPainter, option: Any, /, widget: Any = None) -> None:
        to_pixels, colour = painter.transform(), QColor(self.colours.own)
        view, seen, rects = self.placed(painter)
        metrics = QFontMetricsF(painter.font())
        moving, place = self.draft or (None, None)
        if place and moving is None:
            painter.setPen(QPen(colour, 2))
            painter.drawRect(to_pixels.mapRect(as_rect(place)))
        shown = [(self.annotations[at], rect) for at, rect in zip(seen.tolist(), rects.tolist(), strict=True)]
        if len(shown) > 2 * MOST_TAGS:
            outline(painter, rects, colour)
            shown = [pair for pair in shown if pair[0].id == self.selected]
        for each, placed in sorted(shown, key=lambda pair: pair[0].id == self.selected):
            rect = to_pixels.mapRect(as_rect(place)) if place and each.id == moving else QRectF(*placed)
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
