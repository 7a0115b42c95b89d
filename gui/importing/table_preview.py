"""A table's first rows, with a chooser above each column for what it holds."""

from collections.abc import Mapping

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QWheelEvent
from PySide6.QtWidgets import QAbstractItemView, QComboBox, QTableWidget, QTableWidgetItem

from ...engine.formats.tables.table import ROLES, ColumnPicks, Table

_MOST_ROWS = 40
_MOST_COLUMNS = 60
_WIDEST_COLUMN_PX = 230
_TITLES = {"low": "Low frequency", "high": "High frequency"}


class _RoleChooser(QComboBox):
    """A drop-down list of what a column can hold.

    Arrow keys and the wheel do not step through it, which would take each role in turn from its column.
    """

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
    """A table's first rows, under a row of choosers. `picked` is emitted when the user changes one."""

    picked = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("The table's first rows")
        self.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.setWordWrap(False)
        self.picks: dict[str, str] = {}
        """The column that the user gave each role: its heading, its number from 1, or "" for none."""
        self.choosers: list[QComboBox] = []
        self._header: list[str] = []
        self._roles: dict[int, str] = {}

    def show_table(self, table: Table | None, columns: Mapping[str, int] | None, picks: ColumnPicks) -> None:
        """Show a table, or hide the preview if there is none.

        ``columns`` is the column that each role was read from. With None, the choosers stay as they are if
        the headings do. ``picks`` are those that the user has made so far.
        """
        self.setVisible(table is not None)
        if table is None:
            return
        rows = table.head[:_MOST_ROWS]
        self.picks = dict(picks)
        if table.header != self._header or not picks:
            self._roles = {
                table.header.index(pick): role for role, pick in picks.items() if pick in table.header
            }
        self._header = table.header
        width = min(max([len(table.header), *(len(cells) for _, cells in rows)]), _MOST_COLUMNS)
        if columns is not None:
            self._roles = {column: role for role, column in columns.items() if role in ROLES}
        self.setColumnCount(width)
        self.setRowCount(len(rows) + 1)
        self.setHorizontalHeaderLabels([table.heading(index) for index in range(width)])
        self.setVerticalHeaderLabels(["", *(str(number) for number, _ in rows)])
        for row, (_, cells) in enumerate(rows, 1):
            for index in range(width):
                self.setItem(row, index, QTableWidgetItem(cells[index][:200] if index < len(cells) else ""))
        del self.choosers[width:]
        for index in range(len(self.choosers), width):
            chooser = _RoleChooser(index)
            self.choosers.append(chooser)
            chooser.activated.connect(lambda _, index=index: self._pick(index))
            self.setCellWidget(0, index, chooser)
        self._show_roles()
        self.resizeColumnsToContents()
        self.resizeRowsToContents()
        for index in range(width):
            self.setColumnWidth(index, min(self.columnWidth(index), _WIDEST_COLUMN_PX))

    def _show_roles(self) -> None:
        for index, chooser in enumerate(self.choosers):
            chooser.setCurrentIndex(chooser.findData(self._roles.get(index, "")))

    def _pick(self, column: int) -> None:
        """Give a column the role in its chooser, taking that role from any other column."""
        if old := self._roles.pop(column, None):
            self.picks[old] = ""
        if role := self.choosers[column].currentData():
            self._roles = {index: other for index, other in self._roles.items() if other != role}
            self._roles[column] = role
            heading = self._header[column] if column < len(self._header) else ""
            self.picks[role] = heading if heading and self._header.count(heading) == 1 else str(column + 1)
        self._show_roles()
        self.picked.emit()
