"""A chart's plots, to click, zoom and drag."""

import logging
from collections.abc import Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.backends.backend_qtagg import FigureCanvasQTAgg
from matplotlib.figure import Figure
from PySide6.QtCore import Signal

from ...engine.reports.plots.axes import ClickHandler
from ...engine.reports.plots.drawing import FigureColours, draw_plots, styled
from ...engine.reports.plots.kinds import Detail, Plot
from ..widgets.theme import colours

_ZOOM, _DRAG_PX = 1.3, 4

# It would otherwise say, on every zoom of a map, that it has kept the circles round.
logging.getLogger("matplotlib.axes._base").setLevel(logging.ERROR)


class ChartCanvas(FigureCanvasQTAgg):
    chosen = Signal(Detail)

    def __init__(self) -> None:
        super().__init__(Figure(layout="constrained"))
        self.setAccessibleName("Chart")
        self._plots: Sequence[Plot] = ()
        self._hits: dict[Axes, ClickHandler] = {}
        self._pressed: Any = None
        self._dragged = False
        self.mpl_connect("button_press_event", self._press)
        self.mpl_connect("motion_notify_event", self._move)
        self.mpl_connect("button_release_event", self._release)
        self.mpl_connect("scroll_event", self._zoom)

    def show_plots(self, plots: Sequence[Plot]) -> None:
        self._plots = plots
        self.reset()

    def reset(self) -> None:
        self._hits, self._pressed = draw_plots(self.figure, self._plots, _inks()), None
        self.draw_idle()

    def draw(self) -> None:
        with styled(_inks()):
            super().draw()

    def _press(self, event: Any) -> None:
        if event.inaxes in self._hits:
            self._pressed, self._dragged = event, False
            event.inaxes.start_pan(event.x, event.y, 1)

    def _move(self, event: Any) -> None:
        if (start := self._pressed) and (
            self._dragged or abs(event.x - start.x) + abs(event.y - start.y) > _DRAG_PX
        ):
            self._dragged = True
            start.inaxes.drag_pan(1, None, event.x, event.y)
            self.draw_idle()

    def _release(self, _: Any) -> None:
        start, self._pressed = self._pressed, None
        if start:
            start.inaxes.end_pan()
            if not self._dragged and (detail := self._hits[start.inaxes](start.xdata, start.ydata)):
                self.chosen.emit(detail)
                self.draw_idle()

    def _zoom(self, event: Any) -> None:
        if (axes := event.inaxes) in self._hits:
            pointer = (event.x, event.y)
            corners = (axes.bbox.get_points() - pointer) / _ZOOM**event.step + pointer
            across, down = axes.transData.inverted().transform(corners).T
            axes.set(xlim=across, ylim=down)
            self.draw_idle()


def _inks() -> FigureColours:
    palette = colours()
    return FigureColours(palette.base, palette.text, palette.faint)
