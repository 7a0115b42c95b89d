"""A strip that shows all of a long recording, its detections, and the part that is in view."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPaintEvent, QPen, QPixmap, QWheelEvent
from PySide6.QtWidgets import QWidget

from ...engine.media.library import Track
from ...engine.media.spectrograms.colour_maps import colour_table
from ...engine.media.spectrograms.overview import OverviewPart, draw_overview_part
from ..state.loader import Loader
from ..widgets.theme import colours
from .time_axis import TimeAxis, ticks

_COLUMNS, _PARTS = 720, 24
_PICTURE_PX, _MARKS_PX = 26, 8
_RANGE_DB = 35


class Overview(QWidget):
    moved = Signal(float)
    """Carries the moment that is wanted in the middle of the view."""
    paged = Signal(int)

    def __init__(self, axis: TimeAxis) -> None:
        super().__init__()
        self.setAccessibleName("Overview of the recording")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFixedHeight(_PICTURE_PX + _MARKS_PX + self.fontMetrics().height())
        self.loader = Loader(draw_overview_part, 4 * _PARTS, self)
        self.loader.ready.connect(self._redraw)
        self._axis, self._colours = axis, colour_table("Ink")
        self._parts: list[OverviewPart] = []
        self._seconds, self._span_s = 1.0, (0.0, 0.0)
        self.marks_s = np.zeros(0)
        self._picture: QImage | None = None
        self._backdrop: QPixmap | None = None

    def load(self, path: Track, sample_rate: int, seconds: float) -> None:
        """Nothing is read until it is first painted."""
        step = _COLUMNS // _PARTS
        self._parts = [
            OverviewPart(path, sample_rate, seconds, range(at, at + step), _COLUMNS)
            for at in range(0, _COLUMNS, step)
        ]
        self._seconds = max(seconds, 1e-3)
        self.loader.drop_waiting()
        self._redraw()

    def set_look(self, colour_map: str) -> None:
        self._colours = colour_table(colour_map)
        self._redraw()

    def show_marks(self, times_s: np.ndarray) -> None:
        """Mark the moments of the detections under the picture."""
        if not np.array_equal(times_s, self.marks_s):
            self.marks_s = times_s
            self._repaint_backdrop()

    def show_span(self, start_s: float, end_s: float) -> None:
        self._span_s = start_s, end_s
        self.update()

    def paintEvent(self, event: QPaintEvent, /) -> None:
        if self._backdrop is None or self._backdrop.size() != self.size() * self.devicePixelRatioF():
            self._backdrop = self._draw_backdrop()
        left, right = (time_s / self._seconds * self.width() for time_s in self._span_s)
        spare = max(0, 5 - right + left) / 2
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._backdrop)
            painter.setPen(QPen(QColor(colours().playing), 2))
            painter.drawRect(
                QRectF(QPointF(left - spare, 1), QPointF(right + spare, _PICTURE_PX + _MARKS_PX))
            )

    def mousePressEvent(self, event: QMouseEvent, /) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent, /) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton:
            self.moved.emit(event.position().x() / self.width() * self._seconds)

    def wheelEvent(self, event: QWheelEvent, /) -> None:
        self.paged.emit(-int(np.sign(event.angleDelta().y())))

    def _redraw(self) -> None:
        self._picture = None
        self._repaint_backdrop()

    def _repaint_backdrop(self) -> None:
        self._backdrop = None
        self.update()

    def _draw_backdrop(self) -> QPixmap:
        backdrop, width, palette = QPixmap(self.size() * self.devicePixelRatioF()), self.width(), colours()
        backdrop.setDevicePixelRatio(self.devicePixelRatioF())
        backdrop.fill(QColor(palette.window))
        with QPainter(backdrop) as painter:
            painter.fillRect(0, 0, width, _PICTURE_PX + _MARKS_PX, QColor(palette.hover))
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            self._picture = self._picture or self._draw_picture()
            if self._picture:
                painter.drawImage(QRectF(0, 0, width, _PICTURE_PX), self._picture)
            counts = np.histogram(self.marks_s, max(1, width // 2), (0, self._seconds))[0]
            for at in np.flatnonzero(counts).tolist():
                height = 2 + (_MARKS_PX - 2) * counts[at] / counts.max()
                bar = QRectF(2 * at, _PICTURE_PX + _MARKS_PX - height, 2, height)
                painter.fillRect(bar, QColor(palette.caution))
            painter.setFont(self.font())
            painter.setPen(QColor(palette.quiet))
            for time_s in ticks(0, self._seconds, width, self._axis.start)[1]:
                x, words = time_s / self._seconds * width, self._axis.words(time_s, 0)
                if x + 3 + self.fontMetrics().horizontalAdvance(words) < width:
                    painter.drawLine(QPointF(x, _PICTURE_PX + _MARKS_PX), QPointF(x, self.height() - 4))
                    painter.drawText(QPointF(x + 3, self.height() - self.fontMetrics().descent()), words)
        return backdrop

    def _draw_picture(self) -> QImage | None:
        """Each row is shown against its own usual level, so that wind does not hide the birds."""
        results = {part: self.loader.get(part) for part in reversed(self._parts)}
        drawn = {part: level for part, level in results.items() if isinstance(level, np.ndarray)}
        if not drawn:
            return None
        level = np.full((len(next(iter(drawn.values()))), _COLUMNS), np.nan, np.float32)
        for part, own in drawn.items():
            level[:, part.columns] = own
        if not (known := ~np.isnan(level[0])).any():
            return None
        above = level[::-1, known] - np.percentile(level[::-1, known], 25, axis=1, keepdims=True)
        pixels = np.zeros((*level.shape, 4), np.uint8)
        shades = (np.clip(above / _RANGE_DB, 0, 1) * (len(self._colours) - 1)).astype(int)
        pixels[:, known, :3], pixels[:, known, 3] = self._colours[shades][..., :3], 255
        return QImage(pixels.tobytes(), _COLUMNS, len(level), QImage.Format.Format_RGBA8888).copy()
