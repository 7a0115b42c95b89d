"""The grid of sites by dates, and its legend. A cell's sign and pattern say as much as its colour."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QObject, QPointF, QRect, QSize, Qt
from PySide6.QtGui import QBrush, QColor, QPainter, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QStyle, QStyledItemDelegate, QTableView, QWidget

from ...engine.core.detection_history import DetectionHistory, SiteStatus
from ...engine.runtime.atomic_files import printable
from ..widgets.building_blocks import ROOT, Index, plain_tip
from ..widgets.theme import colours

_WIDEST_CELL, _WIDEST_SITE = 64, 190
_TICK_WIDTH = 11
_CENTRE = Qt.AlignmentFlag.AlignCenter


class HistoryModel(QAbstractTableModel):
    """A detection history as a table, with a row for each site and a column for each occasion."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.history: DetectionHistory | None = None

    def show(self, history: DetectionHistory | None) -> None:
        """Show a history. One with the same sites and dates leaves the selection and the scrolling alone."""
        old = self.history
        if old and history and _axes(old) == _axes(history):
            self.history = history
            self.dataChanged.emit(self.index(0, 0), self.index(self.rowCount() - 1, self.columnCount() - 1))
        else:
            self.beginResetModel()
            self.history = history
            self.endResetModel()

    def rowCount(self, parent: Index = ROOT, /) -> int:
        return len(self.history.sites) if self.history and not parent.isValid() else 0

    def columnCount(self, parent: Index = ROOT, /) -> int:
        return len(self.history.dates) if self.history and not parent.isValid() else 0

    def data(self, index: Index, /, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if not self.history or role not in (Qt.ItemDataRole.AccessibleTextRole, Qt.ItemDataRole.ToolTipRole):
            return None
        site, occasion = index.row(), index.column()
        place = f"{printable(self.history.sites[site].site)}, {self.history.occasion_name(occasion)}"
        text = f"{place}: {self.history.describe(site, occasion)}"
        return plain_tip(text) if role == Qt.ItemDataRole.ToolTipRole else text

    def headerData(
        self, section: int, orientation: Qt.Orientation, /, role: int = Qt.ItemDataRole.DisplayRole
    ) -> Any:
        history = self.history
        if history is None or role not in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ToolTipRole):
            return None
        if orientation == Qt.Orientation.Vertical:
            text = tip = printable(history.sites[section].site)
        else:
            day, tip = history.dates[section], history.occasion_name(section)
            year = "" if history.first_day.year == history.last_day.year else f"\n{day.year}"
            text = f"{day.day}\n{day:%b}{year}"
        return plain_tip(tip) if role == Qt.ItemDataRole.ToolTipRole else text


def _axes(history: DetectionHistory) -> tuple[object, ...]:
    return history.label, history.dates, [site.site for site in history.sites]


class HistoryGrid(QTableView):
    """The view of a `HistoryModel`. Its cells are all one size, so that any number of them is cheap."""

    def __init__(self) -> None:
        super().__init__()
        self.cells = HistoryModel(self)
        self.setModel(self.cells)
        self.setItemDelegate(_CellDelegate(self))
        self.setAccessibleName("Sites by dates")
        self.setStyleSheet("QTableCornerButton::section { background: transparent; border: none; }")
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setCornerButtonEnabled(False)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
            header.setSectionsClickable(False)
        self.verticalHeader().setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.horizontalHeader().setStyleSheet("QHeaderView::section { padding: 2px 0; font-size: 11px; }")
        self.horizontalHeader().setMinimumSectionSize(_TICK_WIDTH)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 9)
        self.verticalHeader().setMaximumWidth(_WIDEST_SITE)
        self.cells.modelReset.connect(self._fit_columns)
        self.cells.dataChanged.connect(self._fit_columns)

    def resizeEvent(self, event: QResizeEvent, /) -> None:
        super().resizeEvent(event)
        self._fit_columns()

    def _fit_columns(self) -> None:
        history = self.cells.history
        digits = "999" if history and (history.songs >= 100).any() else "99"
        narrowest = _TICK_WIDTH + self.fontMetrics().horizontalAdvance(digits) + 4
        room = self.width() - self.verticalHeader().sizeHint().width() - 16
        width = room // max(1, self.cells.columnCount())
        self.horizontalHeader().setDefaultSectionSize(max(narrowest, min(width, _WIDEST_CELL)))


class _CellDelegate(QStyledItemDelegate):
    """Paints one cell of the grid."""

    def __init__(self, grid: HistoryGrid) -> None:
        super().__init__(grid)
        self._cells = grid.cells

    def paint(self, painter: QPainter, option: Any, index: Index, /) -> None:
        if (history := self._cells.history) is None:
            return
        site, occasion, rect = index.row(), index.column(), option.rect
        status = SiteStatus(history.statuses[site, occasion])
        paint_cell(painter, rect.adjusted(1, 1, -1, -1), status, history.songs_text(site, occasion))
        if option.state & QStyle.StateFlag.State_Selected:
            painter.setPen(QPen(QColor(colours().text), 2, j=Qt.PenJoinStyle.MiterJoin))
            painter.drawRect(rect.adjusted(1, 1, -1, -1))


def paint_cell(painter: QPainter, rect: QRect, status: SiteStatus, songs: str = "") -> None:
    """Paint a status: solid with a tick, pale with a question mark, plain with a nought, or hatched."""
    theme = colours()
    if status is SiteStatus.NOT_ANALYSED:
        painter.fillRect(rect, QBrush(QColor(theme.faint), Qt.BrushStyle.BDiagPattern))
    elif status is SiteStatus.VERIFIED:
        painter.fillRect(rect, QColor(theme.good))
        # The tick is drawn, since not every font has one.
        left = rect.center().x() - (_TICK_WIDTH + painter.fontMetrics().horizontalAdvance(songs)) / 2 + 2
        middle = rect.center().y() + 1
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor(theme.base), 1.8))
        painter.drawPolyline([QPointF(left + x, middle + y) for x, y in ((0, 0), (2.5, 3), (7.5, -4))])
        painter.drawText(rect.adjusted(_TICK_WIDTH, 0, 0, 0), _CENTRE, songs)
        painter.restore()
    else:
        found = status is SiteStatus.UNVERIFIED
        painter.fillRect(rect, QColor(theme.notice if found else theme.window))
        painter.setPen(QColor(theme.caution if found else theme.quiet))
        if found:
            painter.drawRect(rect.adjusted(0, 0, -1, -1))
            painter.setPen(QColor(theme.text))
        painter.drawText(rect, _CENTRE, status.sign + songs)


class Swatch(QWidget):
    """One status as the grid paints it, for the legend."""

    def __init__(self, status: SiteStatus) -> None:
        super().__init__()
        self._status = status
        self.setFixedSize(QSize(26, self.fontMetrics().height() + 4))

    def paintEvent(self, event: QPaintEvent, /) -> None:
        with QPainter(self) as painter:
            paint_cell(painter, self.rect(), self._status)
            if self._status >= SiteStatus.NOT_DETECTED:
                painter.setPen(QColor(colours().border))
                painter.drawRect(self.rect().adjusted(0, 0, -1, -1))
