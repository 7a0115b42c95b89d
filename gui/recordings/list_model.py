"""The rows of the recording list, and how each is drawn."""

from collections.abc import Mapping, Sequence
from typing import Any

from PySide6.QtCore import QAbstractListModel, QObject, QRect, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate

from ...engine.core.recording import ReadStatus, Recording
from ...engine.workflows.evaluating.outcomes import Outcome
from ..spectrogram.captions import species_list
from ..widgets.building_blocks import MARGIN, ROOT, Index, plain_tip
from ..widgets.theme import colours


class RecordingsModel(QAbstractListModel):
    """Filtered in plain Python, since a proxy model would call back from C++ once for every row."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.rows: Sequence[Recording] = ()
        self.outcomes: Mapping[int, Outcome] = {}
        self._ids: list[int] = []

    def show(self, rows: Sequence[Recording], outcomes: Mapping[int, Outcome]) -> None:
        """If they are the same recordings as before, the view stays where it is."""
        ids = [recording.id for recording in rows]
        if rows and ids == self._ids:
            self.rows, self.outcomes = rows, outcomes
            self.dataChanged.emit(self.index(0), self.index(len(rows) - 1))
            return
        self.beginResetModel()
        self.rows, self.outcomes, self._ids = rows, outcomes, ids
        self.endResetModel()

    def row_of(self, recording_id: int | None) -> int | None:
        return self._ids.index(recording_id) if recording_id in self._ids else None

    def rowCount(self, parent: Index = ROOT, /) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def data(self, index: Index, /, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.DisplayRole:
            return self.rows[index.row()].path
        if role == Qt.ItemDataRole.ToolTipRole:
            recording = self.rows[index.row()]
            return plain_tip(
                "\n".join(filter(None, (recording.path, species_list(recording), recording.info.message)))
            )
        return None


class RecordingDelegate(QStyledItemDelegate):
    """The file's name over its labels, with the selected rule's outcome on the right."""

    def __init__(self, model: RecordingsModel) -> None:
        super().__init__(model)
        self._model = model

    def paint(self, painter: QPainter, option: Any, index: Index, /) -> None:
        recording, palette, metrics = self._model.rows[index.row()], colours(), option.fontMetrics
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(option.rect, QColor(palette.selected))
        top = QRect(option.rect.adjusted(MARGIN, 4, -MARGIN, 0))
        top.setHeight(metrics.height())
        bottom = top.translated(0, metrics.height())
        painter.setPen(QColor(palette.text))
        painter.drawText(top, metrics.elidedText(recording.path, Qt.TextElideMode.ElideMiddle, top.width()))
        outcome = self._model.outcomes.get(recording.id)
        if badge := outcome or ("Partial" if recording.info.status is ReadStatus.PARTIAL else None):
            inks: dict[str, str] = {Outcome.HIT: palette.good, Outcome.FALSE_ALARM: palette.bad}
            painter.setPen(QColor(inks.get(badge, palette.caution)))
            painter.drawText(bottom, Qt.AlignmentFlag.AlignRight, str(badge))
            bottom.setWidth(bottom.width() - metrics.horizontalAdvance(str(badge)) - MARGIN)
        failed = recording.info.status is ReadStatus.FAILED
        detail = f"Unreadable: {recording.info.message}" if failed else species_list(recording)
        painter.setPen(QColor(palette.bad if failed else palette.quiet))
        painter.drawText(bottom, metrics.elidedText(detail, Qt.TextElideMode.ElideRight, bottom.width()))
