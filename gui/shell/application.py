"""The app as the desktop knows it."""

import sys
from pathlib import Path

from PySide6.QtCore import QEvent, Signal
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication


class Application(QApplication):
    """Qt's application, with Earmark's name."""

    file_given = Signal(Path)
    """Emitted when macOS hands over a file or folder, from Open With or a drop on the Dock's icon."""

    def __init__(self) -> None:
        super().__init__(sys.argv[:1])
        self.setApplicationName("Earmark")
        self.setDesktopFileName("earmark")  # By which a Linux desktop finds the icon.

    def event(self, event: QEvent, /) -> bool:
        if not isinstance(event, QFileOpenEvent):
            return super().event(event)
        # macOS also hands over the command line's own words, such as main.py or demo, as if they were files.
        path = Path(event.file()).resolve()
        if event.file() and path not in {Path(word).resolve() for word in (*sys.orig_argv, *sys.argv)}:
            self.file_given.emit(path)
        return True
