"""A table's first rows, with a chooser above each column for what it holds."""

from collections.abc import Mapping

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QWheelEvent
from PySide6.QtWidgets import QAbstractItemView, QComboBox, QTableWidget, QTableWidgetItem

from ...engine.formats.tables.table import ROLES, Table

_MOST_ROWS, _MOST_COLUMNS, _WIDEST = 40, 60, 230
_TITLES = {"low": "Low frequency", "high": "High frequency"}


class _RoleChooser(QComboBox):
    """Stepping through its entries would take each role in turn from the column that has it."""

    def __init__(self, column: int) -> None:
        super().__init__()
        self.setAccessibleName(f"What column {column + 1} holds")
        self.addItem("–", "")
        for role in ROLES:
            self.addItem(_TITLES.get(role, role.capitalize()), role)

    def keyPressEvent(self, event: QKeyEvent, /) -> None:
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self.showPopup()
        else:
            super().keyPressEvent(event)

    def wheelEvent(self, event: QWheelEvent, /) -> None:
        event.ignore()


class TablePreview(QTableWidget):
    picked = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("The table's first rows")
        self.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.setWordWrap(False)
        self.picks: dict[str, str] = {}
        self.choosers: list[QComboBox] = []
        self._header: list[str] = []
        self._roles: dict[int, str] = {}

    def show_table(self, table: Table | None, columns: Mapping[str, int] | None) -> None:
        """``columns`` is how it was read, by role. If it could not be, the choosers stay as they are."""
        self.setVisible(table is not None)
        if table is None:
            return
        rows, self._header = table.head[:_MOST_ROWS], table.header
        width = min(max([len(table.header), *(len(cells) for _, cells in rows)]), _MOST_COLUMNS)
        if columns is not None:
            self._roles = {column: role for role, column in columns.items() if role in ROLES}
        self.setColumnCount(width)
        self.setRowCount(len(rows) + 1)
        self.setHorizontalHeaderLabels([table.heading(at) for at in range(width)])
        self.setVerticalHeaderLabels(["", *(str(number) for number, _ in rows)])
        for row, (_, cells) in enumerate(rows, 1):
            for at in range(width):
                self.setItem(row, at, QTableWidgetItem(cells[at][:200] if at < len(cells) else ""))
        del self.choosers[width:]
        for at in range(len(self.choosers), width):
            self.choosers.append(chooser := _RoleChooser(at))
            chooser.activated.connect(lambda _, at=at: self._pick(at))
            self.setCellWidget(0, at, chooser)
        self._show_roles()
        self.resizeColumnsToContents()
        self.resizeRowsToContents()
        for at in range(width):
            self.setColumnWidth(at, min(self.columnWidth(at), _WIDEST))

    def _show_roles(self) -> None:
        for at, chooser in enumerate(self.choosers):
            chooser.setCurrentIndex(chooser.findData(self._roles.get(at, "")))

    def _pick(self, column: int) -> None:
        if old := self._roles.pop(column, None):
            self.picks[old] = ""
        if role := self.choosers[column].currentData():
            self._roles = {at: its for at, its in self._roles.items() if its != role} | {column: role}
            heading = self._header[column] if column < len(self._header) else ""
            self.picks[role] = heading if heading and self._header.count(heading) == 1 else str(column + 1)
        self._show_roles()
        self.picked.emit()
