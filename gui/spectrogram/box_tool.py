"""Drawing, moving and resizing boxes with the mouse."""

from dataclasses import dataclass

from PySide6.QtCore import QEvent, QObject, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent

from ...engine.core.annotation import Annotation, Scope
from ...engine.core.box import Box
from .layers.layer import as_rect
from .plot import SpectrogramPlot

_REACH = 5  # In pixels: how near an edge takes hold of it, and how far a click must move to be a drag.
_Grip = tuple[int, int]
"""Across and down the screen: -1 for the first edge, 1 for the last, 0 for neither. (0, 0) moves the box."""
_CURSORS = {
    (0, 0): Qt.CursorShape.SizeAllCursor,
    (1, 0): Qt.CursorShape.SizeHorCursor,
    (0, 1): Qt.CursorShape.SizeVerCursor,
    (1, 1): Qt.CursorShape.SizeFDiagCursor,
    (1, -1): Qt.CursorShape.SizeBDiagCursor,
}


@dataclass
class _Drag:
    origin: QPointF
    held: Annotation | None
    grip: _Grip
    started: bool = False


class BoxTool(QObject):
    """It takes the drags that concern it before the plot can pan with them."""

    drawn = Signal(Box)
    moved = Signal(int, Box)

    def __init__(self, plot: SpectrogramPlot) -> None:
        super().__init__(plot)
        self._plot, self._layer = plot, plot.annotations
        self.enabled, self.drawing = True, False
        self._drag: _Drag | None = None
        plot.viewport().installEventFilter(self)

    @property
    def dragging(self) -> bool:
        return self._drag is not None

    def eventFilter(self, watched: QObject, event: QEvent, /) -> bool:
        if not isinstance(event, QMouseEvent):
            return False
        point, kind = self._plot.mapToScene(event.position().toPoint()), event.type()
        if kind == QEvent.Type.MouseMove:
            return self._move(point)
        if event.button() != Qt.MouseButton.LeftButton:
            return False
        if kind == QEvent.Type.MouseButtonRelease:
            return self._release(point)
        if (drag := self._taking_hold(point)) and kind == QEvent.Type.MouseButtonDblClick:
            self._plot.double_clicked.emit()
        self._drag = drag
        return drag is not None

    def _taking_hold(self, point: QPointF) -> _Drag | None:
        area = self._plot.view.sceneBoundingRect().adjusted(-_REACH, -_REACH, _REACH, _REACH)
        if not (self.enabled and area.contains(point)):
            return None
        for each in self._layer.annotations:
            if each.id == self._layer.selected and each.scope is Scope.BOX:
                rect = self._layer.mapRectToScene(as_rect(each.box))
                if rect.adjusted(-_REACH, -_REACH, _REACH, _REACH).contains(point):
                    grip = (
                        _edge(point.x(), rect.left(), rect.right()),
                        _edge(point.y(), rect.top(), rect.bottom()),
                    )
                    return _Drag(point, each, grip)
        return _Drag(point, None, (1, 1)) if self.drawing else None

    def _move(self, point: QPointF) -> bool:
        if (drag := self._drag) is None:
            over = self._taking_hold(point)
            cursor = Qt.CursorShape.CrossCursor if over else Qt.CursorShape.ArrowCursor
            if over and over.held:
                cursor = _CURSORS.get(over.grip) or _CURSORS[-over.grip[0], -over.grip[1]]
            self._plot.viewport().setCursor(cursor)
            return False
        drag.started |= (point - drag.origin).manhattanLength() > _REACH
        if drag.started:
            self._layer.draft = (drag.held and drag.held.id, self._dragged(drag, point))
            self._layer.update()
        return True

    def _release(self, point: QPointF) -> bool:
        if (drag := self._drag) is None:
            return False
        self._move(point)
        self._drag, box = None, self._dragged(drag, point)
        if not drag.started:
            self._plot.click_at(point)
        elif not box.area > 0:
            self._layer.draft = None
            self._layer.update()
        elif drag.held:
            self.moved.emit(drag.held.id, box)
        else:
            self.drawn.emit(box)
        return True

    def _dragged(self, drag: _Drag, point: QPointF) -> Box:
        layer, bounds = self._layer, self._layer.boundingRect()
        origin, here = layer.mapFromScene(drag.origin), layer.mapFromScene(point)
        rect = as_rect(drag.held.box) if drag.held else QRectF(origin, origin)
        across, up = (here - origin).x(), (here - origin).y()
        if drag.grip == (0, 0):
            across = min(max(across, -rect.left()), bounds.right() - rect.right())
            rect.translate(across, min(max(up, -rect.top()), bounds.bottom() - rect.bottom()))
        else:
            # Frequency runs up the screen, so the screen's last edge is the rectangle's first.
            x, y = drag.grip
            rect.adjust(across * (x < 0), up * (y > 0), across * (x > 0), up * (y < 0))
        rect = rect.normalized() & bounds
        return Box(rect.left(), rect.right(), 1000 * rect.top(), 1000 * rect.bottom())


def _edge(at: float, first: float, last: float) -> int:
    """A small box keeps its middle third for moving it."""
    reach = min(_REACH, (last - first) / 3)
    return -1 if at < first + reach else int(at > last - reach)
