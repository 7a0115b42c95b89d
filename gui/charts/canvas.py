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

_ZOOM_PER_STEP = 1.3
_DRAG_PX = 4
"""How far the pointer must move for a press to be a drag rather than a click."""

# It would otherwise say, on every zoom of a map, that it has kept the circles round.
logging.getLogger("matplotlib.axes._base").setLevel(logging.ERROR)


class ChartCanvas(FigureCanvasQTAgg):
    """A Matplotlib canvas to drag and zoom. A click emits `chosen` with the data behind that spot."""

    chosen = Signal(Detail)

    def __init__(self) -> None:
        super().__init__(Figure(layout="constrained"))
        self.setAccessibleName("Chart")
        self._plots: Sequence[Plot] = ()
        self._click_handlers: dict[Axes, ClickHandler] = {}
        self._pressed: Any = None
        self._dragged = False
        self.mpl_connect("button_press_event", self._press)
        self.mpl_connect("motion_notify_event", self._move)
        self.mpl_connect("button_release_event", self._release)
        self.mpl_connect("scroll_event", self._zoom)

    def show_plots(self, plots: Sequence[Plot]) -> None:
        """Draw these plots in place of the current ones."""
        self._plots = plots
        self.reset()

    def reset(self) -> None:
        """Draw the plots afresh, unzoomed and in the current theme's colours."""
        self._click_handlers = draw_plots(self.figure, self._plots, _figure_colours())
        self._pressed = None
        self.draw_idle()

    def draw(self) -> None:
        with styled(_figure_colours()):
            super().draw()

    def _press(self, event: Any) -> None:
        if event.inaxes in self._click_handlers:
            self._pressed = event
            self._dragged = False
            event.inaxes.start_pan(event.x, event.y, 1)

    def _move(self, event: Any) -> None:
        start = self._pressed
        if not start:
            return
        if self._dragged or abs(event.x - start.x) + abs(event.y - start.y) > _DRAG_PX:
            self._dragged = True
            start.inaxes.drag_pan(1, None, event.x, event.y)
            self.draw_idle()

    def _release(self, _: Any) -> None:
        start = self._pressed
        self._pressed = None
        if start:
            start.inaxes.end_pan()
            if not self._dragged and (detail := self._click_handlers[start.inaxes](start.xdata, start.ydata)):
                self.chosen.emit(detail)
                self.draw_idle()

    def _zoom(self, event: Any) -> None:
        if (axes := event.inaxes) in self._click_handlers:
            pointer = (event.x, event.y)
            corners = (axes.bbox.get_points() - pointer) / _ZOOM_PER_STEP**event.step + pointer
            x_limits, y_limits = axes.transData.inverted().transform(corners).T
            axes.set(xlim=x_limits, ylim=y_limits)
            self.draw_idle()


def _figure_colours() -> FigureColours:
    palette = colours()
    return FigureColours(palette.base, palette.text, palette.faint)
