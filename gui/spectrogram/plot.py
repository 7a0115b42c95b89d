"""The axes, and zooming and panning within a recording."""

from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QPainter

from ...engine.core.box import Box
from ...engine.media.library import Track
from ...engine.media.spectrograms.colour_maps import COLOUR_MAPS
from ..widgets.theme import colours
from .layers.annotations import AnnotationLayer
from .layers.detections import DetectionLayer
from .layers.found_sounds import BoxLayer
from .layers.tiles import TileLayer
from .time_axis import TimeAxis

_LONGEST_VIEW_S = 120
_ASIDE = Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.ControlModifier


class _View(pg.ViewBox):
    def wheelEvent(self, ev: Any, axis: int | None = None) -> None:
        """The wheel zooms time; with Shift or Ctrl, or over its axis, it zooms frequency."""
        super().wheelEvent(ev, int(bool(ev.modifiers() & _ASIDE)) if axis is None else axis)


class SpectrogramPlot(pg.GraphicsView):
    """Seconds across and kHz up."""

    clicked = Signal(object, object, object)
    """The found box, the annotation and the row of the detection that were clicked. Any may be None."""
    double_clicked = Signal()
    hovered = Signal(str)
    view_changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.time_axis = TimeAxis("bottom")
        self.view = _View(enableMenu=False, defaultPadding=0)
        self._plot = pg.PlotItem(viewBox=self.view, enableMenu=False, axisItems={"bottom": self.time_axis})
        self._plot.hideButtons()
        self.setCentralItem(self._plot)
        self.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        self.setAccessibleName("Spectrogram")
        self.setMinimumHeight(140)
        self.view.disableAutoRange()
        self.tiles, self.boxes = TileLayer(self.view), BoxLayer()
        self.annotations, self.detections = AnnotationLayer(), DetectionLayer()
        self.playhead = pg.InfiniteLine(pen=pg.mkPen(colours().playing, width=2))
        self.playhead.setZValue(20)
        self.playhead.hide()
        for item in (self.boxes, self.detections, self.annotations, self.playhead):
            self.view.addItem(item, ignoreBounds=True)
        self._plot.getAxis("left").setWidth(44)
        self.seconds = 0.0
        self.view.sigXRangeChanged.connect(self._moved)
        self.view.sigResized.connect(self._moved)
        scene: Any = self.scene()
        scene.sigMouseClicked.connect(self._click)
        scene.sigMouseMoved.connect(self._hover)

    @property
    def span_s(self) -> tuple[float, float]:
        start_s, end_s = self.view.viewRange()[0]
        return start_s, end_s

    def load(self, path: Track, sample_rate: int, seconds: float) -> None:
        self.seconds, top_khz = seconds, sample_rate / 2000
        self.tiles.set_source((path, sample_rate, seconds))
        for layer in (self.boxes, self.detections, self.annotations):
            layer.set_bounds(QRectF(0, 0, seconds, top_khz))
        self.view.setLimits(
            xMin=0,
            xMax=seconds,
            yMin=0,
            yMax=top_khz,
            minXRange=min(0.02, seconds),
            maxXRange=_LONGEST_VIEW_S * min(1, 96_000 / sample_rate),
            minYRange=min(0.2, top_khz),
        )

    def set_look(self, fft_size: int, range_db: float, colour_map: str) -> None:
        self.tiles.set_look(fft_size, range_db, colour_map)
        for layer in (self.boxes, self.detections, self.annotations):
            layer.set_background(COLOUR_MAPS[colour_map][0])
        self.view.setBackgroundColor(COLOUR_MAPS[colour_map][0])
        self.setBackground(colours().window)
        self._plot.getAxis("left").setLabel("Frequency (kHz)", color=colours().quiet)
        for side in ("left", "bottom"):
            axis = self._plot.getAxis(side)
            axis.setPen(colours().faint)
            axis.setTextPen(colours().quiet)
            axis.enableAutoSIPrefix(False)
            axis.setStyle(tickLength=4, maxTickLevel=1)

    def show_span(self, start_s: float, end_s: float) -> None:
        self.view.setXRange(start_s, end_s, padding=0)
        self._moved()

    def show_band(self, low_hz: float, high_hz: float) -> None:
        self.view.setYRange(low_hz / 1000, high_hz / 1000, padding=0)

    def reveal(self, box: Box) -> None:
        """Move no more than is needed to have a box in view."""
        (start_s, end_s), (low_khz, high_khz) = self.view.viewRange()
        if not start_s <= box.middle_s <= end_s:
            half_s = max(end_s - start_s, 1.2 * box.duration_s) / 2
            self.show_span(box.middle_s - half_s, box.middle_s + half_s)
        if box.high_hz and (box.low_hz < 1000 * low_khz or box.high_hz > 1000 * high_khz):
            self.show_band(min(1000 * low_khz, 0.9 * box.low_hz), max(1000 * high_khz, 1.1 * box.high_hz))

    def zoom(self, factor: float) -> None:
        self.view.scaleBy(x=1 / factor)

    def centre_on(self, time_s: float) -> None:
        self.view.translateBy(x=time_s - sum(self.span_s) / 2)

    def page(self, pages: int) -> None:
        start_s, end_s = self.span_s
        self.view.translateBy(x=pages * (end_s - start_s))

    def click_at(self, scene_point: QPointF) -> None:
        """A verdict goes with its sound. A found box inside a drawn one is meant if it is much smaller."""
        shown, marked = self.boxes.box_at(scene_point), self.annotations.annotation_at(scene_point)
        if shown and marked and shown.box != marked.box:
            shown, marked = (shown, None) if shown.box.area < marked.box.area / 4 else (None, marked)
        self.clicked.emit(shown, marked, None if marked else self.detections.detection_at(scene_point))

    def _moved(self) -> None:
        self.tiles.refresh()
        self.view_changed.emit()

    def _click(self, event: Any) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self.view.sceneBoundingRect().contains(
            event.scenePos()
        ):
            self.click_at(event.scenePos())
            if event.double():
                self.double_clicked.emit()

    def _hover(self, position: QPointF) -> None:
        point = self.view.mapSceneToView(position)
        inside = self.view.sceneBoundingRect().contains(position)
        self.hovered.emit(f"{self.time_axis.words(point.x(), 3)}, {point.y():.2f} kHz" if inside else "")
