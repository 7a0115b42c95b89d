"""A plot to drag and zoom, for an image or a map."""

from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Signal

from ..spectrogram.found_boxes import found_boxes
from ..spectrogram.layers.found_sounds import stepped
from ..state.actions import Actions
from ..state.app_state import AppState


class PlaneView(pg.GraphicsView):
    """A plot with equal scales on both axes, which answers the zoom and box keys while it is visible."""

    clicked = Signal(QPointF)
    """The plot was clicked at this point, in the scene's coordinates."""

    def __init__(self, state: AppState, actions: Actions, name: str, *, axes: bool) -> None:
        super().__init__()
        self._state = state
        self._whole = QRectF(0, 0, 1, 1)
        self.view = pg.ViewBox(enableMenu=False, lockAspect=True)
        self.frame = pg.PlotItem(viewBox=self.view, enableMenu=False)
        self.frame.hideButtons()
        self.frame.showAxes((axes, False, False, axes))
        for side in ("bottom", "left"):  # Or 0.5 would be printed as 500.
            self.frame.getAxis(side).enableAutoSIPrefix(False)
        self.view.disableAutoRange()
        self.setCentralItem(self.frame)
        self.setAccessibleName(name)
        scene: Any = self.scene()
        scene.sigMouseClicked.connect(lambda event: self.clicked.emit(event.scenePos()))
        for action, slot in (
            (actions.zoom_in, lambda: self.view.scaleBy((1 / 1.6, 1 / 1.6))),
            (actions.zoom_out, lambda: self.view.scaleBy((1.6, 1.6))),
            (actions.zoom_fit, lambda: self.fit(self._whole)),
            (actions.previous_box, lambda: self._step(-1)),
            (actions.next_box, lambda: self._step(1)),
        ):
            action.triggered.connect(lambda _=False, slot=slot: slot() if self.isVisible() else None)

    def fit(self, whole: QRectF) -> None:
        """Zoom to show ``whole``, which is also what the Fit command goes back to."""
        self._whole = whole
        self.view.setRange(whole, padding=0.04)

    def _step(self, step: int) -> None:
        """Select the next box (1) or the previous one (-1)."""
        selection = self._state.selection
        if box := stepped(found_boxes(self._state, 0)[0], selection.instance, step):
            self._state.select(instance=box.instance, concept=box.concept or selection.concept)
