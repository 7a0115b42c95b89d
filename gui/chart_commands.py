"""The commands of the Analysis menu."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from .actions import Actions
from .controller import Controller
from .editor import Editor
from .preferences import Preferences
from .state import AppState
from .worker import Worker

if TYPE_CHECKING:
    from .charts.window import ChartWindow


class ChartCommands(QObject):
    def __init__(
        self,
        window: QWidget,
        state: AppState,
        actions: Actions,
        controller: Controller,
        editor: Editor,
        worker: Worker,
        preferences: Preferences,
    ) -> None:
        super().__init__(window)
        self._parts = (window, state, actions, controller, editor, worker, preferences)
        self.window: ChartWindow | None = None
        for name, action in actions.views.items():
            action.triggered.connect(lambda _=False, name=name: self._open(False, name))
        actions.reproduce.triggered.connect(lambda: self._open(True, "xor"))

    def _open(self, experiment: bool, name: str) -> None:
        from .charts.window import ChartWindow  # Matplotlib would add half a second to every start.

        self.window = self.window or ChartWindow(*self._parts)
        self.window.open(experiment, name)
