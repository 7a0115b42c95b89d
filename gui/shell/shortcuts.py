"""The list of keyboard shortcuts, read from the menus so that it cannot fall behind them."""

from collections.abc import Iterator

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QMenu, QMenuBar, QTreeWidget, QTreeWidgetItem

from ..widgets.building_blocks import MARGIN, column


class ShortcutsDialog(QDialog):
    """A table of every command that has a shortcut, grouped by menu."""

    def __init__(self, menus: QMenuBar) -> None:
        super().__init__(menus.window())
        self.setWindowTitle("Keyboard shortcuts")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.table = QTreeWidget()
        self.table.setHeaderLabels(["Command", "Key"])
        self.table.setColumnWidth(0, 340)
        for menu in menus.actions():
            group = QTreeWidgetItem(self.table, [_plain_title(menu)])
            for action in _actions_with_shortcuts(menu):
                keys = (key.toString(QKeySequence.SequenceFormat.NativeText) for key in action.shortcuts())
                QTreeWidgetItem(group, [_plain_title(action), " or ".join(keys)])
        self.table.expandAll()
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.rejected.connect(self.reject)
        self.setLayout(column(self.table, buttons, margin=2 * MARGIN))
        self.resize(580, 600)


def _actions_with_shortcuts(action: QAction) -> Iterator[QAction]:
    if isinstance(menu := action.menu(), QMenu):
        for each in menu.actions():
            yield from _actions_with_shortcuts(each)
    elif action.shortcuts():
        yield action


def _plain_title(action: QAction) -> str:
    return action.text().replace("&", "").rstrip("…")
