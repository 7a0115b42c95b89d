"""The About box, and the notices of the libraries that the packaged app carries."""

from PySide6.QtCore import Qt, qVersion
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QMessageBox, QPlainTextEdit, QWidget

from ...engine.runtime.version import earmark_version
from ...resources import NOTICES
from ..widgets.building_blocks import MARGIN, column

_ICON_PIXELS = 64
_NOTICE_COLUMNS = 116


def show_about(parent: QWidget) -> None:
    """Show Earmark's version and, in the packaged app, a button that leads to the notices."""
    box = QMessageBox(parent)
    box.setWindowTitle("About Earmark")
    box.setIconPixmap(parent.windowIcon().pixmap(_ICON_PIXELS))
    box.setText(
        f"Earmark {earmark_version()}\n\nLearns readable rules for bird sounds from species lists, "
        "by concept rule induction (van der Wal 2022).\n\n"
        f"Its window is made with Qt {qVersion()} and PySide6, © The Qt Company Ltd. and others, "
        "under the GNU Lesser General Public License, version 3."
    )
    box.setDefaultButton(close := box.addButton(QMessageBox.StandardButton.Close))
    box.setEscapeButton(close)
    if NOTICES.exists():
        button = box.addButton("&Licences and notices", QMessageBox.ButtonRole.ActionRole)
        button.clicked.connect(lambda: _show_notices(parent))
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.open()


def _show_notices(parent: QWidget) -> None:
    dialog = QDialog(parent)
    dialog.setWindowTitle("Licences and notices")
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    text = QPlainTextEdit(readOnly=True)
    text.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
    text.setPlainText(NOTICES.read_text(encoding="utf-8"))
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
    buttons.rejected.connect(dialog.reject)
    dialog.setLayout(column(text, buttons, margin=2 * MARGIN))
    dialog.resize(text.fontMetrics().horizontalAdvance("=" * _NOTICE_COLUMNS), 600)
    dialog.open()
