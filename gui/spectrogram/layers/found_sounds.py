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
from .painting import MOST_TAGS, Tag, draw_tags, in_pixels, outline, outline_selected, veil

LINE_STYLES = {
    EvidenceRole.REQUIRED: Qt.PenStyle.SolidLine,
    EvidenceRole.FORBIDDEN: Qt.PenStyle.DashLine,
    EvidenceRole.OTHER: Qt.PenStyle.SolidLine,
}
_ROLES = tuple(EvidenceRole)
_AROUND_SONG = np.array([-5, -5, 10, 10])  # Pixels, which keep its frame clear of its notes.


def role_colour(role: EvidenceRole, palette: Colours) -> QColor:
    """Return the colour for a box that plays this role in a rule's evidence."""
    by_role = {
        EvidenceRole.REQUIRED: palette.good,
        EvidenceRole.FORBIDDEN: palette.bad,
        EvidenceRole.OTHER: palette.accent,
    }
    return QColor(by_role[role])


@dataclass(frozen=True)
class ShownBox:
    """An instance as it is drawn: its box, its concept and match, and its role in the shown rule."""

    instance: int
    box: Box | PixelBox
    concept: str | None
    match: float
    role: EvidenceRole
    removed: bool = False
    """Whether the bag operator removed it from training."""
    song: Box | None = None
    """The song that it is a note of, if the shown rule requires it."""

    @property
    def rect(self) -> QRectF:
        """The box in the plot's coordinates."""
        return as_rect(self.box)


def stepped(boxes: Sequence[ShownBox], current: int | None, step: int) -> ShownBox | None:
    """Return the box ``step`` places from the ``current`` instance, wrapping round at the ends.

    If some of the boxes are a rule's evidence, only those are visited.
    """
    boxes = [shown for shown in boxes if shown.role is not EvidenceRole.OTHER] or boxes
    instances = [shown.instance for shown in boxes]
    if not boxes:
        return None
    if current in instances:
        return boxes[(instances.index(current) + step) % len(boxes)]
    return boxes[min(step, 0)]  # Start at the first going forwards, and at the last going back.


class BoxLayer(Layer):
    """The layer that draws the instances' boxes, each tagged with its concept."""

    def __init__(self) -> None:
        super().__init__(z_value=10)
        self._boxes: list[ShownBox] = []
        self._roles = self._instances = self._removed = np.zeros(0)
        self._songs = as_rects(())
        self.dimmed = False
        """Whether a rule is being shown, so that everything but its evidence fades."""
        self.selected: int | None = None
        self.clip_edges_s: list[float] = []

    @property
    def boxes(self) -> list[ShownBox]:
        """The boxes to draw. After setting them, call `update`."""
        return self._boxes

    @boxes.setter
    def boxes(self, boxes: list[ShownBox]) -> None:
        if boxes != self._boxes:  # Panning mostly leaves the very same objects, which compare at once.
            self._boxes = boxes
            self.rects = as_rects(shown.box for shown in boxes)
            self._roles = np.array([_ROLES.index(shown.role) for shown in boxes], int)
            self._instances = np.array([shown.instance for shown in boxes], int)
            self._removed = np.array([shown.removed for shown in boxes], bool)
            self._songs = as_rects(dict.fromkeys(shown.song for shown in boxes if shown.song))

    def box_at(self, scene_point: QPointF) -> ShownBox | None:
        """Return the smallest box under a point, if any."""
        return None if (at := self.smallest_at(scene_point)) is None else self._boxes[at]

    def paint(self, painter: QPainter, option: Any, /, widget: Any = None) -> None:
        to_pixels = painter.transform()
        view, visible, rects = self.begin_painting(painter)
        roles = self._roles[visible]
        selected = self._instances[visible] == self.selected
        emphasised = (roles != _ROLES.index(EvidenceRole.OTHER)) | selected
        songs = in_pixels(self._songs, to_pixels, view)[1] + _AROUND_SONG
        if self.dimmed:
            veil(painter, view, np.concatenate([rects[emphasised], songs]), self.background)
        outline(painter, songs, QColor(self.colours.good), style=Qt.PenStyle.DashDotLine)
        painter.setPen(QPen(QColor(self.colours.quiet), 1, Qt.PenStyle.DotLine))
        for edge_s in self.clip_edges_s:
            x = to_pixels.map(QPointF(edge_s, 0)).x()
            painter.drawLine(QPointF(x, view.top()), QPointF(x, view.bottom()))
        plain = QColor(self.colours.faint if self.dimmed else self.colours.accent)
        outline(painter, rects[~emphasised], plain)
        painter.setPen(QPen(QColor(self.colours.caution), 1))
        for rect in (QRectF(*each) for each in rects[self._removed[visible] > 0].tolist()):
            painter.drawLine(rect.topLeft(), rect.bottomRight())
            painter.drawLine(rect.topRight(), rect.bottomLeft())
        role_colours = [role_colour(role, self.colours) for role in _ROLES]
        for number, role in enumerate(_ROLES):
            outline(
                painter,
                rects[emphasised & (roles == number)],
                role_colours[number],
                width=2,
                style=LINE_STYLES[role],
            )
        outline_selected(painter, rects[selected], QColor(self.colours.playing))
        # In a crowd, tags would name only the first few boxes, and hide the rest.
        tag_count = MOST_TAGS if len(visible) < 4 * MOST_TAGS else min(emphasised.sum(), 20)
        tags = []
        for at in np.lexsort((~emphasised, ~selected))[:tag_count].tolist():
            shown = self._boxes[visible[at]]
            if shown.concept:
                text = f"not {shown.concept}" if shown.role is EvidenceRole.FORBIDDEN else shown.concept
                colour = role_colours[int(roles[at])] if emphasised[at] else plain
                tags.append(Tag(rect=rects[at], text=text, colour=colour, filled=bool(emphasised[at])))
        draw_tags(painter, view, tags, self.background)
