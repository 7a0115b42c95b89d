"""The commands of the Analysis menu."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from ..state.actions import Actions
from ..state.app_state import AppState
from ..state.controller import Controller
from ..state.editor import Editor
from ..state.preferences import Preferences
from ..state.worker import Worker

if TYPE_CHECKING:
    from ..season.activity_window import ActivityWindow
    from .window import ChartWindow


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
        self._activity_parts = (window, state, preferences)
        self.window: ChartWindow | None = None
        self.activity: ActivityWindow | None = None
        actions.activity.triggered.connect(self._open_activity)
        for name, action in actions.views.items():
            action.triggered.connect(lambda _=False, name=name: self._open(False, name))
        actions.reproduce.triggered.connect(lambda: self._open(True, "xor"))

    def close(self) -> None:
        for window in filter(None, (self.window, self.activity)):
            window.close()

    def _open_activity(self) -> None:
        from ..season.activity_window import ActivityWindow

        self.activity = self.activity or ActivityWindow(*self._activity_parts)
        self.activity.open()

    def _open(self, experiment: bool, name: str) -> None:
        from .window import ChartWindow  # Matplotlib would add half a second to every start.

        self.window = self.window or ChartWindow(*self._parts)
        self.window.open(experiment, name)
