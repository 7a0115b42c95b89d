"""The status bar."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton, QSizePolicy, QStatusBar

from ...engine.runtime.phrases import counted
from ..state.actions import Actions
from ..state.app_state import AppState
from ..state.preferences import Preferences
from ..state.worker import Worker
from ..widgets.building_blocks import ElidedLabel, link_button, row, text_label, widget_of
from ..widgets.messages import show_warnings
from ..widgets.task_bar import TaskBar
from ..widgets.theme import icon
from .name_prompt import NamePrompt
from .written_link import WrittenLink


class StatusBar(QStatusBar):
    """A bar with the last message, the running task's progress, and the open project's warnings."""

    def __init__(self, state: AppState, worker: Worker, actions: Actions, preferences: Preferences) -> None:
        super().__init__(sizeGripEnabled=False)
        self._state = state
        self._project: object = None

        self.warnings: list[str] = []
        self._latest_warnings: list[str] = []
        self.message = ElidedLabel("quiet")
        self.task = TaskBar(worker, actions)
        self.warnings_button = QPushButton(icon("warning"), "")
        self.synthetic = text_label("Synthetic example: these birds are invented", "notice")

        self.kept_button = link_button("Where are my boxes kept?")
        self.kept_button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.name_prompt = NamePrompt(preferences)
        self.written = WrittenLink(state, self)

        notices = (self.written.button, self.warnings_button, self.kept_button, self.synthetic)
        content = widget_of(row(self.message, self.task, self.name_prompt, *notices))
        content.setContentsMargins(6, 0, 4, 0)
        content.setSizePolicy(
            QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored
        )  # It never widens the window.
        self.addPermanentWidget(content, 1)
        self.setFixedHeight(self.fontMetrics().height() + 13)
        for widget in notices:
            widget.hide()

        state.message.connect(lambda text: self.message.setText(state.names.in_text(text)))
        state.snapshot_changed.connect(self._show_snapshot)

        worker.cancelled.connect(lambda: self.message.setText("Cancelled. Nothing was changed."))
        worker.warned.connect(self._add_warnings)
        actions.cancel.triggered.connect(worker.cancel)
        self.kept_button.clicked.connect(actions.where_kept.trigger)
        self.warnings_button.clicked.connect(lambda: show_warnings(self.window(), self.warnings))

    def _show_snapshot(self) -> None:
        snapshot = self._state.snapshot
        self.synthetic.setVisible(bool(snapshot and snapshot.synthetic))
        self.kept_button.setVisible(self._state.single_file)
        project = snapshot.project if snapshot else None
        if project != self._project:
            self._project = project
            self.message.setText(snapshot.summary if snapshot else "")
            # The task that opened this project has just reported, and its warnings belong to it.
            self.warnings = []
            self._add_warnings(self._latest_warnings if snapshot else [])

    def _add_warnings(self, warnings: list[str]) -> None:
        self._latest_warnings = warnings
        self.warnings = list(dict.fromkeys([*self.warnings, *warnings]))
        self.warnings_button.setText(counted(len(self.warnings), "warning"))
        self.warnings_button.setVisible(bool(self.warnings))
