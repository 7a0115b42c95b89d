"""The time, frequency and level under the pointer."""

from PySide6.QtCore import QEvent, QObject, QPoint, QPointF, Qt
from PySide6.QtGui import QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QLabel

from .plot import SpectrogramPlot

_WIDEST = "00:00:00.0000,  000.00 kHz,  −100 dB"
_SILENT_DB = -190


class Readout(QLabel):
    """A line that says what is under the pointer, and follows when the picture moves beneath it.

    Make it after the plot's mouse tools, so that it hears of the drags that they keep to themselves.
    """

    def __init__(self, plot: SpectrogramPlot) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self._plot = plot
        self._pointer: QPoint | None = None
        self.setProperty("role", "quiet")
        self.setAccessibleName("Time, frequency and level at the pointer")
        self.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.setFixedSize(0, self.fontMetrics().height())
        plot.viewport().installEventFilter(self)
        for signal in (plot.view_changed, plot.band_changed, plot.look_changed, plot.tiles.changed):
            signal.connect(self.refresh)

    def eventFilter(self, watched: QObject, event: QEvent, /) -> bool:
        if isinstance(event, QMouseEvent | QWheelEvent):
            self._pointer = event.position().toPoint()
            self.refresh()
        elif event.type() in (QEvent.Type.Leave, QEvent.Type.Hide):
            self._pointer = None
            self.refresh()
        return False

    def refresh(self) -> None:
        """Read the plot again."""
        self.setText("" if self._pointer is None else self._describe(self._plot.mapToScene(self._pointer)))
        # One width for every text spares the panel a new layout at each move. Empty, it takes no room.
        self.setFixedWidth(self.fontMetrics().horizontalAdvance(_WIDEST) if self.text() else 0)

    def _describe(self, point: QPointF) -> str:
        plot = self._plot
        if plot.tiles.audio is None or not plot.view.sceneBoundingRect().contains(point):
            return ""
        below, here, above = (plot.view.mapSceneToView(point + QPointF(0, down)) for down in (0.7, 0, -0.7))
        hz = plot.hz_at(here.y())
        start_s, end_s = plot.span_s
        parts = [
            plot.time_axis.time_text(max(here.x(), 0), 4 if end_s - start_s < 0.5 else 3),
            f"{hz / 1000:.2f} kHz" if hz >= 1000 else f"{max(hz, 0):.0f} Hz",
        ]
        level_db = plot.tiles.level_at(here.x(), plot.hz_at(below.y()), plot.hz_at(above.y()))
        if level_db is not None:
            parts.append(f"{round(level_db)} dB".replace("-", "−") if level_db > _SILENT_DB else "silent")
        return ",  ".join(parts)
