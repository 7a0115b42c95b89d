"""The status bar's link to what has just been exported."""

from pathlib import Path

from PySide6.QtCore import QObject, Qt, QUrl
from PySide6.QtGui import QDesktopServices

from ..state.app_state import AppState
from ..widgets.building_blocks import link_button

_REPORT_SUFFIXES = (".html", ".pdf", ".xlsx")


class WrittenLink(QObject):
    """A button that opens a new report, or the folder of any other export, until the next message."""

    def __init__(self, state: AppState, parent: QObject) -> None:
        super().__init__(parent)
        self._target = Path()
        self.button = link_button("")
        self.button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.button.clicked.connect(self._open)
        state.written.connect(self._offer)
        state.message.connect(self.button.hide)
        state.project_changed.connect(self.button.hide)

    def _offer(self, path: Path) -> None:
        report = path.suffix.lower() in _REPORT_SUFFIXES
        self._target = path if report or path.is_dir() else path.parent
        self.button.setText("Open it" if report else "Show the folder")
        self.button.show()

    def _open(self) -> None:
        QDesktopServices.openUrl(QUrl.fromLocalFile(str(self._target.absolute())))
