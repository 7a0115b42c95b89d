"""A scatter plot of groups of points, with a key, in which a point can be clicked."""

import html
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pyqtgraph as pg
from pyqtgraph.exporters import ImageExporter
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter

from ..widgets.theme import colours

_SYMBOLS = ("o", "s", "t1", "d", "t", "p")
_REACH_PX = 12
_KEY_WIDTH_PX = 190
_PICTURE_WIDTH_PX = 2700


class Group(NamedTuple):
    """Points that are drawn alike, by their numbers, and their name in the key."""

    name: str
    colour: QColor
    numbers: np.ndarray


class Scatter(pg.GraphicsView):
    """Points to drag and zoom. Each group has its own shape as well as its colour."""

    clicked = Signal(int)
    """The point with this number was clicked."""
    hovered = Signal(int)
    """The pointer is over the point with this number, or over none if that is -1."""

    def __init__(self) -> None:
        super().__init__()
        self.view = pg.ViewBox(enableMenu=False)
        self._frame = pg.PlotItem(viewBox=self.view, enableMenu=False)
        self._frame.hideButtons()
        self.key = _Key()
        layout = pg.GraphicsLayout()
        layout.addItem(self._frame)
        layout.addItem(self.key)
        self.setCentralItem(layout)
        self.setAccessibleName("Plot of measurements")
        self.setMinimumSize(480, 280)
        self.points = np.zeros((0, 2))
        """(x, y) by number. A point with NaN is not drawn."""
        self._dots: list[pg.ScatterPlotItem] = []
        self.ring = pg.ScatterPlotItem(size=18, brush=None)
        self.ring.setZValue(2)
        self.view.addItem(self.ring, ignoreBounds=True)
        scene: Any = self.scene()
        scene.sigMouseClicked.connect(self._click)

    def show_points(self, points: np.ndarray, groups: Sequence[Group], x: str, y: str, title: str) -> None:
        """Draw (points, 2) in groups, the largest at the back, with the axes' titles and the plot's."""
        self.points = points
        palette = colours()
        self.setBackground(palette.base)
        self._frame.setTitle(html.escape(title), color=palette.text, size="13px")
        for side, text in (("bottom", x), ("left", y)):
            axis = self._frame.getAxis(side)
            axis.enableAutoSIPrefix(False)
            axis.setPen(palette.faint)
            axis.setTextPen(palette.quiet)
            axis.setStyle(maxTickLevel=1, maxTextLevel=1)
            axis.setLabel(html.escape(text), color=palette.text)
        for dots in self._dots:
            self.view.removeItem(dots)
        self._dots = []
        size = 9 if len(points) < 300 else 7
        for place, group in enumerate(groups):
            fill = QColor(group.colour)
            fill.setAlpha(170)
            style = {"symbol": _SYMBOLS[place % len(_SYMBOLS)], "pen": group.colour, "brush": fill}
            self._dots.append(
                pg.ScatterPlotItem(*points[group.numbers].T, size=size, antialias=True, **style)
            )
            self._dots[-1].setZValue(1 / (1 + len(group.numbers)))
            self.view.addItem(self._dots[-1])
        self.key.show_groups(groups)

    def fit(self) -> None:
        """Show all the points, and go on doing so until the user drags or zooms."""
        self.view.enableAutoRange()

    def mark(self, number: int | None) -> None:
        """Draw a ring around one point, or around none."""
        marked = self.points[[] if number is None else [number]]
        marked = marked[np.isfinite(marked).all(axis=1)]
        self.ring.setData(*marked.T, pen=pg.mkPen(colours().playing, width=2.5), antialias=True)

    def picture(self) -> QImage:
        """Return the plot and its key, large enough to print, without the ring."""
        exporter: Any = ImageExporter(self.scene())
        exporter.parameters()["width"] = _PICTURE_WIDTH_PX
        self.ring.hide()
        try:
            return exporter.export(toBytes=True)
        finally:
            self.ring.show()

    def mouseMoveEvent(self, ev: QMouseEvent) -> None:
        super().mouseMoveEvent(ev)
        number = self._nearest(self.mapToScene(ev.position().toPoint()))
        shape = Qt.CursorShape.ArrowCursor if number < 0 else Qt.CursorShape.PointingHandCursor
        self.viewport().setCursor(shape)
        self.hovered.emit(number)

    def _click(self, event: Any) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (number := self._nearest(event.scenePos())) >= 0:
            self.clicked.emit(number)

    def _nearest(self, place: QPointF) -> int:
        """Return the number of the point that is nearest to a place in the scene, or -1 if none is near."""
        if not len(self.points) or not self.view.sceneBoundingRect().contains(place):
            return -1
        here = self.view.mapSceneToView(place)
        pixels = np.hypot(*((self.points - (here.x(), here.y())) / self.view.viewPixelSize()).T)
        number = int(np.nan_to_num(pixels, nan=np.inf).argmin())
        return number if pixels[number] <= _REACH_PX else -1


class _Key(pg.GraphicsWidget):
    """The groups' symbols, names and sizes, beside the plot so that they hide no point."""

    def __init__(self) -> None:
        super().__init__()
        self.groups: Sequence[Group] = ()
        self.setMinimumWidth(_KEY_WIDTH_PX)
        self.setMaximumWidth(_KEY_WIDTH_PX)

    def show_groups(self, groups: Sequence[Group]) -> None:
        self.groups = groups
        self.update()

    def paint(self, painter: QPainter, *_: object) -> None:  # pyright: ignore[reportIncompatibleMethodOverride]
        metrics = painter.fontMetrics()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        symbols: Any = pg.graphicsItems.ScatterPlotItem  # pyright: ignore[reportAttributeAccessIssue]
        height = min(metrics.height() + 5, (self.height() - 30) / max(len(self.groups), 1))
        for place, group in enumerate(self.groups):
            line = QRectF(24, 30 + place * height, _KEY_WIDTH_PX - 26, height)
            painter.save()
            painter.translate(13, line.center().y())
            symbol = _SYMBOLS[place % len(_SYMBOLS)]
            symbols.drawSymbol(painter, symbol, 9, pg.mkPen(group.colour), pg.mkBrush(group.colour))
            painter.restore()
            count = f" ({len(group.numbers):,})"
            room = int(line.width()) - metrics.horizontalAdvance(count)
            name = metrics.elidedText(group.name, Qt.TextElideMode.ElideMiddle, room)
            painter.setPen(QColor(colours().text))
            painter.drawText(line, Qt.AlignmentFlag.AlignVCenter, name + count)
