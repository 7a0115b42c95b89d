"""Logging and showing unexpected errors, so that the app can go on after one."""

import faulthandler
import logging
import platform
import sys
import threading
import traceback
from contextlib import suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QApplication, QMessageBox, QWidget

from ...engine.runtime.atomic_files import printable
from ...engine.runtime.version import earmark_version

LOG_NAME = "earmark.log"
_LOG_BYTES = 1 << 20


class CrashLog(QObject):
    """The handler of unexpected errors, which writes each to a log in ``folder`` and shows it."""

    _raised = Signal(object)

    def __init__(self, window: QWidget, folder: Path) -> None:
        super().__init__(window)
        self._window = window
        self.path = folder / LOG_NAME
        self._box: QMessageBox | None = None
        self._raised.connect(self.report, Qt.ConnectionType.QueuedConnection)

    def install(self) -> None:
        """Report exceptions that escape from any slot or thread.

        A crash inside a library cannot be caught, so its traceback is only written to crash.log.
        """
        sys.excepthook = lambda _kind, error, _trace: self._raised.emit(error)
        threading.excepthook = lambda raised: self._raised.emit(raised.exc_value)
        with suppress(OSError):
            self.path.parent.mkdir(parents=True, exist_ok=True)
            faulthandler.enable(self.path.with_name("crash.log").open("a"))

    def report(self, error: BaseException) -> None:
        """Log an error, and show it in a message box unless one is already open."""
        system = f"Earmark {earmark_version()}, Python {platform.python_version()}, {platform.platform()}"
        details = printable("\n".join([system, "".join(traceback.format_exception(error))]))
        logged = self._log(details)
        where = f" They are also in {self.path}." if logged else ""
        if self._box:  # An error in painting would otherwise pile up dialogs.
            return
        text = (
            f"Something went wrong inside Earmark. What was saved is safe, and you can go on."
            f"\n\n{error!r:.300}\n\n"
            f"The details will help to mend it.{where}"
        )
        parent = QApplication.activeModalWidget() or self._window
        box = self._box = QMessageBox(
            QMessageBox.Icon.Critical, "Earmark", printable(text), QMessageBox.StandardButton.Ok, parent
        )
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setDetailedText(details)
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        copy = box.addButton("Copy details", QMessageBox.ButtonRole.ActionRole)
        copy.clicked.disconnect()  # Or it would close the box.
        copy.clicked.connect(lambda: QApplication.clipboard().setText(details))
        box.destroyed.connect(lambda: setattr(self, "_box", None))
        box.open()

    def _log(self, details: str) -> bool:
        """Append to the log file, and return whether that worked."""
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            handler = RotatingFileHandler(self.path, maxBytes=_LOG_BYTES, backupCount=1, encoding="utf-8")
            handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
            handler.emit(logging.makeLogRecord({"msg": details}))
            handler.close()
        except OSError:
            return False
        return True
