"""The rows of the activity table. Only those in view are put into words."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtGui import QColor

from ...engine.workflows.season import ActivityTable, Presence
from ..widgets.building_blocks import ROOT, Index
from ..widgets.theme import colours

_STATUS_COLUMN = 3
_HEADINGS = {
    "best_unverified_score": "Best unverified",
    "recorded_minutes": "Recorded, min",
    "analysed_minutes": "Analysed, min",
    "not_analysed_minutes": "Not analysed, min",
}
_Role = Qt.ItemDataRole


class ActivityModel(QAbstractTableModel):
    table: ActivityTable | None = None

    def show(self, table: ActivityTable | None) -> None:
        self.beginResetModel()
        self.table = table
        self.endResetModel()

    def rowCount(self, parent: Index = ROOT, /) -> int:
        return 0 if parent.isValid() or self.table is None else len(self.table.cells)

    def columnCount(self, parent: Index = ROOT, /) -> int:
        return len(self.table.header) if self.table else 0

    def headerData(self, section: int, orientation: Qt.Orientation, /, role: int = _Role.DisplayRole) -> Any:
        if self.table is None or orientation != Qt.Orientation.Horizontal:
            return None
        if role == _Role.DisplayRole:
            name = self.table.header[section]
            return _HEADINGS.get(name, name.replace("_", " ").capitalize())
        return _alignment(section) if role == _Role.TextAlignmentRole else None

    def data(self, index: Index, /, role: int = _Role.DisplayRole) -> Any:
        assert self.table
        if role == _Role.DisplayRole:
            cell = self.table.row(index.row())[index.column()]
            return "" if cell is None else f"{cell:,.2f}" if isinstance(cell, float) else str(cell)
        if role == _Role.ForegroundRole and index.column() == _STATUS_COLUMN:
            finding, palette = Presence(self.table.cells["finding"][index.row()]), colours()
            inks = (palette.good, palette.accent, palette.quiet, palette.caution, palette.caution)
            return QColor(inks[finding])
        return _alignment(index.column()) if role == _Role.TextAlignmentRole else None


def _alignment(column: int) -> Qt.AlignmentFlag:
    side = Qt.AlignmentFlag.AlignRight if column > _STATUS_COLUMN else Qt.AlignmentFlag.AlignLeft
    return side | Qt.AlignmentFlag.AlignVCenter
