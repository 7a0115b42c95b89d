"""The commands of the Help menu."""

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMainWindow

from ..shell.about import show_about
from ..shell.shortcuts import ShortcutsDialog
from ..state.actions import Actions
from ..state.preferences import Preferences
from .pages import INDEX
from .window import ManualWindow


class HelpCommands(QObject):
    """The handlers of the Help menu. The manual's window is made when it is first asked for."""

    def __init__(self, main: QMainWindow, actions: Actions, preferences: Preferences) -> None:
        super().__init__(main)
        self._main, self._preferences = main, preferences
        self.window: ManualWindow | None = None
        actions.manual.triggered.connect(lambda: self._open(INDEX))
        for name, action in actions.guide_pages.items():
            action.triggered.connect(lambda _=False, name=name: self._open(f"guide/{name}.md"))
        actions.words.triggered.connect(lambda: self._open("guide/glossary.md"))
        actions.shortcuts.triggered.connect(lambda: ShortcutsDialog(main.menuBar()).open())
        actions.about.triggered.connect(lambda: show_about(main))

    def close(self) -> None:
        """Close the manual, if it is open."""
        if self.window is not None:
            self.window.close()

    def _open(self, address: str) -> None:
        if self.window is None:
            self.window = ManualWindow(self._main, self._preferences)
        self.window.open(address)
