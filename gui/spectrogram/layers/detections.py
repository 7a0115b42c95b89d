"""A recording's imported and scanned detections, as one graphics item."""

import math
from typing import Any

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter

from ....engine.core.detections import REJECTED, ROW, Detections
from .layer import Layer
from .painting import MOST_TAGS, draw_tags, outline, veil


class DetectionLayer(Layer):
    """With one selected, those of its label stand out as a rule's evidence does."""

    def __init__(self) -> None:
        super().__init__(11)
        self.selected: int | None = None
        self._found, self._first, self._statuses = Detections(np.zeros(0, ROW)), 0, np.zeros(0)

    def show_detections(self, found: Detections, statuses: np.ndarray, own: slice, top_hz: float) -> None:
        self._found, self._first, self._statuses = found.only(own), int(own.start), statuses[own]
        rows = self._found.rows
        high_hz = np.where(rows["high_hz"] > 0, rows["high_hz"], top_hz)
        self.rects = np.column_stack(
            [
                rows["start_s"],
                rows["low_hz"] / 1000,
                rows["end_s"] - rows["start_s"],
                (high_hz - rows["low_hz"]) / 1000,
            ]
        )
        self.update()

    def detection_at(self, scene_point: QPointF) -> int | None:
        return None if (at := self.smallest_at(scene_point)) is None else self._first + at

    def paint(self, painter: QPainter, option: Any, /, widget: Any = None) -> None:
        view, seen, rects = self.placed(painter)
        labels, chosen = (
            self._found.rows["label"],
            -1 if self.selected is None else self.selected - self._first,
        )
        strong = labels[seen] == (labels[chosen] if 0 <= chosen < len(labels) else -1)
        rejected = self._statuses[seen] == REJECTED
        if strong.any():
            veil(painter, view, rects[strong], self.background)
        good, other, bad = (
            QColor(each) for each in (self.colours.good, self.colours.caution, self.colours.bad)
        )
        outline(painter, rects[~strong & ~rejected], other)
        outline(painter, rects[rejected], bad, style=Qt.PenStyle.DotLine)
        outline(painter, rects[strong & ~rejected], good, 2)
        outline(painter, rects[seen == chosen] + [-3, -3, 6, 6], QColor(self.colours.playing), 2)
        order = np.lexsort((~strong, seen != chosen))[: MOST_TAGS if len(seen) < 4 * MOST_TAGS else 1]
        tags = (
            (
                rects[at],
                self._tag(int(seen[at])),
                bad if rejected[at] else good if strong[at] else other,
                bool(strong[at]),
            )
            for at in order
        )
        draw_tags(painter, view, tags, self.background)

    def _tag(self, at: int) -> str:
        score = self._found.rows["score"][at]
        return self._found.label(at)[:30] + ("" if math.isnan(score) else f" {score:.2f}")
