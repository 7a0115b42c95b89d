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

_COLUMNS = 720
_PARTS = 24
_PICTURE_PX = 26
_MARKS_PX = 8
_RANGE_DB = 35


class Overview(QWidget):
    """A small spectrogram of the whole recording, in which a click or a drag moves the main view."""

    moved = Signal(float)
    """Carries the moment that is wanted in the middle of the view."""
    paged = Signal(int)
    """Carries how many pages the wheel asks to move: negative for earlier."""

    def __init__(self, axis: TimeAxis) -> None:
        super().__init__()
        self.setAccessibleName("Overview of the recording")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFixedHeight(_PICTURE_PX + _MARKS_PX + self.fontMetrics().height())
        self.loader = Loader(draw_overview_part, 4 * _PARTS, self)
        self.loader.ready.connect(self._redraw)
        self._axis = axis
        self._colour_table = colour_table("Ink")
        self._parts: list[OverviewPart] = []
        self._seconds = 1.0
        self._span_s = (0.0, 0.0)
        self.marks_s = np.zeros(0)
        self._picture: QImage | None = None
        self._backdrop: QPixmap | None = None

    def load(self, path: Track, sample_rate: int, seconds: float) -> None:
        """Turn to another recording. Nothing is read until the strip is first painted."""
        step = _COLUMNS // _PARTS
        self._parts = [
            OverviewPart(path, sample_rate, seconds, columns=range(at, at + step), total=_COLUMNS)
            for at in range(0, _COLUMNS, step)
        ]
        self._seconds = max(seconds, 1e-3)
        self.loader.drop_waiting()
        self._redraw()

    def set_look(self, colour_map: str) -> None:
        """Redraw with a colour map."""
        self._colour_table = colour_table(colour_map)
        self._redraw()

    def show_marks(self, times_s: np.ndarray) -> None:
        """Mark the moments of the detections under the picture."""
        if not np.array_equal(times_s, self.marks_s):
            self.marks_s = times_s
            self._repaint_backdrop()

    def show_span(self, start_s: float, end_s: float) -> None:
        """Frame the part of the recording that the main view shows."""
        self._span_s = start_s, end_s
        self.update()

    def paintEvent(self, event: QPaintEvent, /) -> None:
        if self._backdrop is None or self._backdrop.size() != self.size() * self.devicePixelRatioF():
            self._backdrop = self._draw_backdrop()
        left, right = (time_s / self._seconds * self.width() for time_s in self._span_s)
        padding = max(0, 5 - right + left) / 2
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._backdrop)
            painter.setPen(QPen(QColor(colours().playing), 2))
            painter.drawRect(
                QRectF(QPointF(left - padding, 1), QPointF(right + padding, _PICTURE_PX + _MARKS_PX))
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
        """Draw all that stays put as the view moves: the spectrogram, the detections and the ticks."""
        width = self.width()
        palette = colours()
        backdrop = QPixmap(self.size() * self.devicePixelRatioF())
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
            _, ticks_s = ticks(0, self._seconds, width, self._axis.start)
            for time_s in ticks_s:
                x = time_s / self._seconds * width
                text = self._axis.time_text(time_s, 0)
                if x + 3 + self.fontMetrics().horizontalAdvance(text) < width:
                    painter.drawLine(QPointF(x, _PICTURE_PX + _MARKS_PX), QPointF(x, self.height() - 4))
                    painter.drawText(QPointF(x + 3, self.height() - self.fontMetrics().descent()), text)
        return backdrop

    def _draw_picture(self) -> QImage | None:
        """Join the parts that are ready into an image, or return None if none is.

        Each frequency is shown against its own usual level, so that wind does not hide the birds.
        """
        results = {part: self.loader.get(part) for part in reversed(self._parts)}
        drawn = {part: level for part, level in results.items() if isinstance(level, np.ndarray)}
        if not drawn:
            return None
        height = len(next(iter(drawn.values())))
        level = np.full((height, _COLUMNS), np.nan, np.float32)
        for part, part_level in drawn.items():
            level[:, part.columns] = part_level
        known = ~np.isnan(level[0])
        if not known.any():
            return None
        above_usual_db = level[::-1, known] - np.percentile(level[::-1, known], 25, axis=1, keepdims=True)
        pixels = np.zeros((*level.shape, 4), np.uint8)
        shades = (np.clip(above_usual_db / _RANGE_DB, 0, 1) * (len(self._colour_table) - 1)).astype(int)
        pixels[:, known, :3] = self._colour_table[shades][..., :3]
        pixels[:, known, 3] = 255
        return QImage(pixels.tobytes(), _COLUMNS, len(level), QImage.Format.Format_RGBA8888).copy()
