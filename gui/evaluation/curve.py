"""Precision against recall as a label's threshold moves."""

from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt, Signal

from ...engine.evaluation.curves import Curve
from ..widgets.theme import colours


class CurvePlot(pg.GraphicsView):
    """A plot of precision against recall. A click on it chooses the threshold of the nearest point."""

    threshold_chosen = Signal(float)

    def __init__(self) -> None:
        super().__init__()
        self.curve: Curve | None = None
        self.view = pg.ViewBox(enableMenu=False, enableMouse=False)
        self._plot = pg.PlotItem(viewBox=self.view, enableMenu=False)
        self._plot.hideButtons()
        self.setCentralItem(self._plot)
        self.setAntialiasing(True)
        self.setAccessibleName("Precision against recall")
        self.setToolTip("Click the curve to move the threshold there.")
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.setMinimumSize(170, 150)
        self.view.setRange(xRange=(0, 1), yRange=(0, 1), padding=0.05)
        self._line = pg.PlotCurveItem()
        self.marker = pg.ScatterPlotItem(size=10)
        self.view.addItem(self._line)
        self.view.addItem(self.marker)
        scene: Any = self.scene()
        scene.sigMouseClicked.connect(self._click)

    def show_curve(self, curve: Curve, threshold: float | None) -> None:
        """Draw a curve, with a marker where ``threshold`` falls on it."""
        self.curve = curve
        palette = colours()
        self.setBackground(palette.base)
        for side, title in (("bottom", "Recall"), ("left", "Precision")):
            axis = self._plot.getAxis(side)
            axis.setPen(palette.border)
            axis.setTextPen(palette.quiet)
            axis.setTicks([[(0, "0"), (0.5, "0.5"), (1, "1")]])
            axis.setLabel(title, color=palette.quiet)
        drawn = (curve.hits > 0) & (curve.negatives > 0)
        self._line.setData(curve.recall[drawn], curve.precision[drawn], pen=pg.mkPen(palette.accent, width=2))
        here = drawn & (curve.thresholds == threshold)
        self.marker.setData(
            curve.recall[here], curve.precision[here], brush=palette.playing, pen=palette.base
        )

    def _click(self, event: Any) -> None:
        if self.curve is None or not (self.curve.hits.any() and self.curve.negatives):
            return
        point = self.view.mapSceneToView(event.scenePos())
        distance = np.hypot(self.curve.recall - point.x(), self.curve.precision - point.y())
        # Many thresholds share a point, and the middle one is the safest.
        nearest = np.flatnonzero(distance == distance[self.curve.hits > 0].min())
        self.threshold_chosen.emit(float(self.curve.thresholds[nearest[len(nearest) // 2]]))
