"""Telling the user about errors and warnings. Neither blocks the event loop."""

import re
from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QMessageBox, QPlainTextEdit, QWidget

from ...engine.core.errors import EarmarkError, InputError, os_cause
from ...engine.runtime.atomic_files import printable
from ..shell.crash_log import CrashLog
from .building_blocks import MARGIN, column

_FLAG_IN_BRACKETS = re.compile(r" \(--[a-z][^()]*\)")


def window_words(message: str | EarmarkError) -> str:
    """Return an error or a warning as the window shows it, without the flags that a command's user needs."""
    text = message.message(in_window=True) if isinstance(message, InputError) else str(message)
    return printable(_FLAG_IN_BRACKETS.sub("", text))


def show_message(parent: QWidget, text: str, icon: QMessageBox.Icon) -> None:
    """Show plain text in a message box."""
    box = QMessageBox(icon, "Earmark", printable(text), QMessageBox.StandardButton.Ok, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.open()


def show_error(parent: QWidget, error: BaseException) -> None:
    """Show an error. One that is not about the user's input or files goes to the window's `CrashLog`."""
    if isinstance(error, EarmarkError):
        show_message(parent, window_words(error), QMessageBox.Icon.Warning)
    elif isinstance(error, OSError) and error.errno:
        show_message(parent, f"{error.filename or 'A file'}: {os_cause(error)}", QMessageBox.Icon.Warning)
    else:
        while isinstance(owner := parent.parent(), QWidget):
            parent = owner
        parent.findChildren(CrashLog)[0].report(error)


def show_warnings(parent: QWidget, warnings: Sequence[str]) -> None:
    """Show warnings in a dialog that scrolls."""
    dialog = QDialog(parent)
    dialog.setWindowTitle("Warnings")
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    text = QPlainTextEdit(window_words("\n\n".join(warnings)), readOnly=True)
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
    buttons.rejected.connect(dialog.reject)
    dialog.setLayout(column(text, buttons, margin=2 * MARGIN))
    dialog.resize(680, 340)
    dialog.open()
