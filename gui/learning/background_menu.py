"""The menu that chooses the background audio, and shows which is in use."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QToolButton, QWidget

from ...engine.catalogue import Method
from ...engine.workflows.learning import background_folder, set_background
from ..state.actions import Actions
from ..state.app_state import AppState
from ..state.editor import Editor
from ..widgets.building_blocks import plain_tip
from ..widgets.file_chooser import choose_folder
from ..widgets.theme import icon

_PURPOSE = "Unlabelled audio in which your species are rare. Learning from it cuts false alarms."
_NAME_WIDTH = 140


class BackgroundMenu(QMenu):
    """The commands that choose or drop the background audio, with a toolbar button that names its folder."""

    def __init__(self, window: QWidget, state: AppState, editor: Editor, actions: Actions) -> None:
        super().__init__("&Background audio", window)
        self._window = window
        self._state = state
        self._editor = editor
        self._learn = actions.learn
        self.choose = self.addAction("&Choose a folder…")
        self.use_none = self.addAction("Use &none")

        self.button = QToolButton(popupMode=QToolButton.ToolButtonPopupMode.InstantPopup)
        self.button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.button.setIcon(icon("open"))
        self.button.setMenu(self)

        self.choose.triggered.connect(self._ask_for_folder)
        self.use_none.triggered.connect(lambda: self._set(None))
        state.snapshot_changed.connect(self._show)
        actions.learn.enabledChanged.connect(self._show)

    def _ask_for_folder(self) -> None:
        assert self._state.snapshot
        start = background_folder(self._state.method) or self._state.snapshot.export_folder
        choose_folder(
            self._window, "Choose unlabelled audio in which your species are rare", start, self._set
        )

    def _set(self, folder: Path | None) -> None:
        how = f"with the background audio in {folder.name}" if folder else "without background audio"
        self._editor.edit_project(
            set_background,
            self._state.model,
            folder,
            then=lambda _: self._state.message.emit(f"Press Learn to learn {how}."),
        )

    def _show(self) -> None:
        snapshot = self._state.snapshot
        folder = background_folder(snapshot.method) if snapshot else None
        usable = self._state.audible and self._learn.isEnabled()
        self.setEnabled(usable)
        self.button.setEnabled(usable)
        self.use_none.setEnabled(folder is not None)
        name = self.fontMetrics().elidedText(
            folder.name if folder else "", Qt.TextElideMode.ElideMiddle, _NAME_WIDTH
        )
        self.button.setText(f"Background: {name.replace('&', '&&')}" if folder else "Background")
        lines = [_PURPOSE, snapshot.background if snapshot else ""]
        if snapshot and snapshot.model and _differs(snapshot.model.method, snapshot.method):
            lines.append("The current rules were learnt before this choice. Press Learn.")
        self.button.setToolTip(plain_tip("\n".join(filter(None, lines))))


def _differs(learnt: Method, chosen: Method) -> bool:
    return background_folder(learnt) != background_folder(chosen)
