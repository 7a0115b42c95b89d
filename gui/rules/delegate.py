"""How a label and a rule are drawn in the rule list."""

from typing import Any

from PySide6.QtCore import QPoint, QRect, QSize, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPen
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QTreeWidget

from ...engine.core.rule import Rule, captioned
from ...engine.evaluation.scores import ENOUGH_EXAMPLES, figure_text
from ...engine.findings.highlights import EvidenceRole
from ...engine.runtime.phrases import counted
from ...engine.snapshot import Snapshot
from ..spectrogram.layers.found_sounds import LINE_STYLES, role_colour
from ..state.app_state import AppState
from ..widgets.building_blocks import GAP, MARGIN, Index
from ..widgets.theme import colours, icon
from ..widgets.thumbnails import Thumbnails

LABEL_ROLE, RULE_ROLE = Qt.ItemDataRole.UserRole, Qt.ItemDataRole.UserRole + 1
_THUMBNAIL = QSize(68, 46)
INDENT = 24
_WRAP = Qt.TextFlag.TextWordWrap


def label_detail(snapshot: Snapshot, label: str) -> str:
    """Cross-validation never saw an edited rule, so its label gets no held-out figure."""
    assert snapshot.model
    parts = ["too few examples"] * (snapshot.model.examples[label] < ENOUGH_EXAMPLES)
    parts.append(counted(len(snapshot.model.rules.in_force(label)), "rule"))
    if altered := snapshot.model.altered.get(label):
        parts.append(f"{altered}, not held out")
    elif scores := snapshot.evaluation and snapshot.evaluation.labels.get(label):
        parts.append(f"held-out F1 {figure_text(scores.f1)}")
    return "  ·  ".join(parts)


class RuleDelegate(QStyledItemDelegate):
    def __init__(self, tree: QTreeWidget, state: AppState, thumbnails: Thumbnails) -> None:
        super().__init__(tree)
        self._tree, self._state, self._thumbnails = tree, state, thumbnails

    def rule(self, index: Index) -> Rule | None:
        return self._state.model.rules.get(index.data(RULE_ROLE)) if self._state.model else None

    def concept_at(self, index: Index, point: QPoint) -> str | None:
        if rule := self.rule(index):
            _, _, pictures = self._layout(rule, self._tree.visualRect(index).topLeft())
            placed = zip(captioned(rule), pictures, strict=True)
            return next((concept for (concept, _, _), rect in placed if rect.contains(point)), None)
        return None

    def sizeHint(self, option: Any, index: Index, /) -> QSize:
        line = self._tree.fontMetrics().height()
        rule = self.rule(index)
        return QSize(100, self._layout(rule, QPoint())[2][-1].bottom() + line + GAP if rule else line + 12)

    def paint(self, painter: QPainter, option: Any, index: Index, /) -> None:
        painter.save()
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(option.rect, QColor(colours().selected))
        painter.setPen(QColor(colours().hover))
        painter.drawLine(option.rect.topLeft(), option.rect.topRight())
        if rule := self.rule(index):
            self._paint_rule(painter, option.rect, rule)
        elif self._state.model:
            self._paint_label(painter, option.rect, index)
        painter.restore()

    def _words(self, rule: Rule) -> str:
        return self._state.model.wording(rule) if self._state.model else rule.text

    def _layout(self, rule: Rule, origin: QPoint) -> tuple[QRect, QRect, list[QRect]]:
        """Where the words, the figures and each condition's picture go."""
        metrics = self._tree.fontMetrics()
        width = max(self._tree.viewport().width() - INDENT - MARGIN, _THUMBNAIL.width())
        words = QRect(origin + QPoint(INDENT, GAP), QSize(width, 10_000))
        words.setHeight(metrics.boundingRect(words, _WRAP, self._words(rule)).height())
        figures = QRect(words.left(), words.bottom() + 1, width, metrics.height())
        step = QSize(_THUMBNAIL.width() + GAP, _THUMBNAIL.height() + metrics.height() + 2)
        per_line = max(1, (width + GAP) // step.width())
        corner = figures.bottomLeft() + QPoint(1, GAP)
        places = (divmod(number, per_line) for number in range(len(captioned(rule))))
        pictures = [
            QRect(corner + QPoint(x * step.width(), y * step.height()), _THUMBNAIL) for y, x in places
        ]
        return words, figures, pictures

    def _paint_rule(self, painter: QPainter, rect: QRect, rule: Rule) -> None:
        model, findings = self._state.model, self._state.findings
        assert model
        words, figures, pictures = self._layout(rule, rect.topLeft())
        if not rule.enabled:
            painter.setOpacity(0.5)
        marks = {
            "warning": bool(self._state.snapshot and self._state.snapshot.cautions(rule)),
            "pin": rule.pinned,
        }
        for at, name in enumerate(name for name, applies in marks.items() if applies):
            icon(name, colours().caution if name == "warning" else "").paint(
                painter, QRect(rect.left() + 5, words.top() + 1 + 18 * at, 15, 15)
            )
        painter.setPen(QColor(colours().text))
        painter.drawText(words, _WRAP, self._words(rule))
        painter.setPen(QColor(colours().quiet))
        support = f"support {rule.support} of {model.examples[str(rule.label)]}"
        name = " ".join([rule.id, *(f"({mark})" for mark in rule.marks if mark != "pinned")])
        painter.drawText(figures, f"{name}  ·  training: {support}, precision {rule.precision:.0%}")
        for (concept, name, required), picture in zip(captioned(rule), pictures, strict=True):
            typical = findings.members[concept].specimen(0) if findings else None
            self._thumbnails.paint(painter, picture, typical)
            role = EvidenceRole.REQUIRED if required else EvidenceRole.FORBIDDEN
            painter.setPen(QPen(role_colour(role, colours()), 2, LINE_STYLES[role]))
            painter.drawRect(picture)
            painter.drawText(picture.translated(0, picture.height() + 2), Qt.AlignmentFlag.AlignHCenter, name)

    def _paint_label(self, painter: QPainter, rect: QRect, index: Index) -> None:
        label, snapshot = index.data(LABEL_ROLE), self._state.snapshot
        assert snapshot and snapshot.model
        arrow = icon("down" if self._tree.isExpanded(index) else "next")
        arrow.paint(painter, QRect(rect.left() + 5, rect.center().y() - 6, 14, 14))
        rect = rect.adjusted(INDENT, 0, -MARGIN, 0)
        detail = label_detail(snapshot, label)
        if any(map(snapshot.cautions, snapshot.model.rules.for_label(label))):
            icon("warning", colours().caution).paint(
                painter, QRect(rect.right() - 14, rect.center().y() - 6, 15, 15)
            )
        rect.adjust(0, 0, -20, 0)
        painter.setPen(QColor(colours().quiet))
        painter.drawText(rect, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter, detail)
        room = rect.width() - painter.fontMetrics().horizontalAdvance(detail) - MARGIN
        font = QFont(painter.font())
        font.setWeight(QFont.Weight.DemiBold)
        painter.setFont(font)
        painter.setPen(QColor(colours().text))
        name = painter.fontMetrics().elidedText(label, Qt.TextElideMode.ElideRight, room)
        painter.drawText(rect, Qt.AlignmentFlag.AlignVCenter, name)
