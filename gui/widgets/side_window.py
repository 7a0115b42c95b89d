"""The kind of window that opens beside the main one."""

from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QWidget


class SideWindow(QWidget):
    """A window that lives as long as the main one, can go behind it, and closes with the usual key."""

    def __init__(self, main: QWidget, title: str) -> None:
        super().__init__()  # With a parent, it could never go behind the main window.
        main.destroyed.connect(self.deleteLater)
        self.setWindowIcon(main.windowIcon())
        self.setWindowTitle(f"{title} – Earmark")
        QShortcut(QKeySequence.StandardKey.Close, self).activated.connect(self.close)
