"""A person's boxes and verdicts, as one graphics item."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen

from ....engine.core.annotation import Annotation, Scope, Verdict
from ....engine.core.box import Box
from .layer import Layer, as_rect, as_rects
from .painting import MOST_TAGS, outline

_SIGNS = {Verdict.YES: "✓", Verdict.NO: "✗", Verdict.UNSURE: "?"}
_HANDLE_PX = 3


class Draft(NamedTuple):
    """A box that is being dragged or saved."""

    annotation_id: int | None
    """None for a new box."""
    box: Box


class AnnotationLayer(Layer):
    """The layer that draws a recording's annotations, each tagged with its verdict and label."""

    def __init__(self) -> None:
        super().__init__(z_value=12)
        self.annotations: Sequence[Annotation] = ()
        self.selected: int | None = None
        self.draft: Draft | None = None

    def show_annotations(self, annotations: Sequence[Annotation], top_hz: float) -> None:
        """Set the annotations to draw. One with no band reaches from 0 to ``top_hz``."""
        if annotations != self.annotations:
            self.annotations = annotations
            self.rects = as_rects(each.box.with_band(top_hz) for each in annotations)

    def annotation_at(self, scene_point: QPointF) -> Annotation | None:
        """Return the smallest annotation under a point, if any."""
        return None if (at := self.smallest_at(scene_point)) is None else self.annotations[at]

    def paint(self, painter: QPainter, option: Any, /, widget: Any = None) -> None:
        to_pixels = painter.transform()
        colour = QColor(self.colours.own)
        view, visible, rects = self.begin_painting(painter)
        draft_id, draft_box = self.draft or (None, None)
        if draft_box and draft_id is None:
            painter.setPen(QPen(colour, 2))
            painter.drawRect(to_pixels.mapRect(as_rect(draft_box)))
        shown = [
            (self.annotations[at], rect) for at, rect in zip(visible.tolist(), rects.tolist(), strict=True)
        ]
        if len(shown) > 2 * MOST_TAGS:
            outline(painter, rects, colour)
            shown = [pair for pair in shown if pair[0].id == self.selected]
        for annotation, pixels in sorted(shown, key=lambda pair: pair[0].id == self.selected):
            rect = (
                to_pixels.mapRect(as_rect(draft_box))
                if draft_box and annotation.id == draft_id
                else QRectF(*pixels)
            )
            if annotation.scope is Scope.SOUND:  # Outside the found box, so that both can be seen.
                rect.adjust(-2, -2, 2, 2)
            style = Qt.PenStyle.SolidLine if annotation.verdict is Verdict.YES else Qt.PenStyle.DotLine
            painter.setPen(QPen(colour, 2, style))
            painter.drawRect(rect)
            self._paint_tag(painter, view, rect, annotation)
            if annotation.id == self.selected and annotation.scope is Scope.BOX:
                self._paint_handles(painter, rect)

    def _paint_tag(self, painter: QPainter, view: QRectF, rect: QRectF, annotation: Annotation) -> None:
        """Write the verdict and the label under a box, within the view."""
        metrics = QFontMetricsF(painter.font())
        text = f"{_SIGNS[annotation.verdict]} {annotation.label}" if annotation.label else "no label"
        text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, 160)
        tag = QRectF(0, 0, metrics.horizontalAdvance(text) + 6, metrics.height())
        tag.moveTo(
            max(min(rect.left() - 1, view.right() - tag.width()), view.left()),
            min(rect.bottom() + 1, view.bottom() - tag.height()),
        )
        painter.fillRect(tag, QColor(self.colours.own))
        painter.setPen(self.background)
        painter.drawText(tag, Qt.AlignmentFlag.AlignCenter, text)

    def _paint_handles(self, painter: QPainter, rect: QRectF) -> None:
        for x in (rect.left(), rect.center().x(), rect.right()):
            for y in (rect.top(), rect.center().y(), rect.bottom()):
                if QPointF(x, y) != rect.center():
                    handle = QRectF(x - _HANDLE_PX, y - _HANDLE_PX, 2 * _HANDLE_PX, 2 * _HANDLE_PX)
                    painter.fillRect(handle, QColor(self.colours.playing))
