"""All the found boxes of a recording as one graphics item. An item for each would be ten times slower."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from ....engine.core.box import Box, PixelBox
from ....engine.findings.highlights import EvidenceRole
from ...widgets.theme import Colours
from .layer import Layer, as_rect, as_rects
from .painting import MOST_TAGS, draw_tags, outline, veil

LINE_STYLES = {
    EvidenceRole.REQUIRED: Qt.PenStyle.SolidLine,
    EvidenceRole.FORBIDDEN: Qt.PenStyle.DashLine,
    EvidenceRole.OTHER: Qt.PenStyle.SolidLine,
}
_ROLES = tuple(EvidenceRole)


def role_colour(role: EvidenceRole, palette: Colours) -> QColor:
    return QColor(
        {
            EvidenceRole.REQUIRED: palette.good,
            EvidenceRole.FORBIDDEN: palette.bad,
            EvidenceRole.OTHER: palette.accent,
        }[role]
    )


@dataclass(frozen=True)
class ShownBox:
    instance: int
    box: Box | PixelBox

    concept: str | None
    match: float
    role: EvidenceRole
    removed: bool = False
    """By the bag operator, from training."""

    @property
    def rect(self) -> QRectF:
        return as_rect(self.box)


def stepped(boxes: Sequence[ShownBox], current: int | None, step: int) -> ShownBox | None:
    """Go round the boxes; with a rule, round its evidence alone."""
    boxes = [shown for shown in boxes if shown.role is not EvidenceRole.OTHER] or boxes
    numbers = [shown.instance for shown in boxes]
    if not boxes:
        return None
    return boxes[(numbers.index(current) + step) % len(boxes) if current in numbers else min(step, 0)]


class BoxLayer(Layer):
    def __init__(self) -> None:
        super().__init__(10)
        self._boxes: list[ShownBox] = []
        self._roles = self._instances = self._removed = np.zeros(0)
        self.dimmed = False
        """Whether a rule is being shown, so that everything but its evidence fades."""
        self.selected: int | None = None
        self.clip_edges_s: list[float] = []

    @property
    def boxes(self) -> list[ShownBox]:
        return self._boxes

    @boxes.setter
    def boxes(self, boxes: list[ShownBox]) -> None:
        if boxes != self._boxes:  # Panning mostly leaves the very same objects, which compare at once.
            self._boxes, self.rects = boxes, as_rects(shown.box for shown in boxes)
            self._roles = np.array([_ROLES.index(shown.role) for shown in boxes], int)
            self._instances = np.array([shown.instance for shown in boxes], int)
            self._removed = np.array([shown.removed for shown in boxes], bool)

    def box_at(self, scene_point: QPointF) -> ShownBox | None:
        return None if (at := self.smallest_at(scene_point)) is None else self._boxes[at]

    def paint(self, painter: QPainter, option: Any, /, widget: Any = None) -> None:
        to_pixels = painter.transform()
        view, seen, rects = self.placed(painter)
        roles, chosen = self._roles[seen], self._instances[seen] == self.selected
        strong = (roles != _ROLES.index(EvidenceRole.OTHER)) | chosen
        if self.dimmed:
            veil(painter, view, rects[strong], self.background)
        painter.setPen(QPen(QColor(self.colours.quiet), 1, Qt.PenStyle.DotLine))
        for edge_s in self.clip_edges_s:
            x = to_pixels.map(QPointF(edge_s, 0)).x()
            painter.drawLine(QPointF(x, view.top()), QPointF(x, view.bottom()))
        plain = QColor(self.colours.faint if self.dimmed else self.colours.accent)
        outline(painter, rects[~strong], plain)
        painter.setPen(QPen(QColor(self.colours.caution), 1))
        for rect in (QRectF(*each) for each in rects[self._removed[seen] > 0].tolist()):
            painter.drawLine(rect.topLeft(), rect.bottomRight())
            painter.drawLine(rect.topRight(), rect.bottomLeft())
        colours = [role_colour(role, self.colours) for role in _ROLES]
        for number, role in enumerate(_ROLES):
            outline(painter, rects[strong & (roles == number)], colours[number], 2, LINE_STYLES[role])
        outline(painter, rects[chosen] + [-3, -3, 6, 6], QColor(self.colours.playing), 2)
        # In a crowd, tags would name only the first few boxes, and hide the rest.
        order = np.lexsort((~strong, ~chosen))[
            : MOST_TAGS if len(seen) < 4 * MOST_TAGS else min(strong.sum(), 20)
        ]
        tags = (
            (
                rects[at],
                "not " * (shown.role is EvidenceRole.FORBIDDEN) + shown.concept,
                colours[int(roles[at])] if strong[at] else plain,
                bool(strong[at]),
            )
            for at in order.tolist()
            if (shown := self._boxes[seen[at]]).concept
        )
        draw_tags(painter, view, tags, self.background)
