"""The running task's stage, progress and Cancel, the last message, and any warnings."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QPushButton, QStatusBar

from ..engine.core.phrases import counted
from .actions import Actions
from .dialogs.messages import show_warnings
from .state import AppState
from .theme import icon
from .widgets import ElidedLabel, holding, push_button, row, text_label
from .worker import Worker


class StatusBar(QStatusBar):
    def __init__(self, state: AppState, worker: Worker, actions: Actions) -> None:
        super().__init__(sizeGripEnabled=False)
        self._state, self._worker = state, worker
        self._project: object = None
        self._ticks = 0
        self.warnings: list[str] = []
        self._latest: list[str] = []
        self.message, self.stage = ElidedLabel("quiet"), text_label()
        self.bar = QProgressBar(textVisible=False)
        self.bar.setFixedWidth(180)
        self.cancel_button = push_button(actions.cancel)
        self.warnings_button = QPushButton(icon("warning"), "")
        self.synthetic = text_label("Synthetic example: these birds are invented", "notice")
        self._task = holding(row(self.stage, self.bar, self.cancel_button))
        content = row(self.message, self._task, self.warnings_button, self.synthetic)
        content.setContentsMargins(6, 0, 4, 0)
        self.addPermanentWidget(holding(content), 1)
        self.setFixedHeight(self.fontMetrics().height() + 20)
        for widget in (self._task, self.warnings_button, self.synthetic):
            widget.hide()

        self._timer = QTimer(self, interval=80)
        self._timer.timeout.connect(self._poll)
        state.message.connect(self.message.setText)
        state.contents_changed.connect(self._show_contents)
        worker.busy_changed.connect(self._show_task)
        worker.cancelled.connect(lambda: self.message.setText("Cancelled. Nothing was changed."))
        worker.warned.connect(self._add_warnings)
        actions.cancel.triggered.connect(worker.cancel)
        self.warnings_button.clicked.connect(lambda: show_warnings(self.window(), self.warnings))

    def _show_contents(self) -> None:
        contents = self._state.contents
        self.synthetic.setVisible(bool(contents and contents.synthetic))
        project = contents and contents.project
        if project != self._project:
            self._project = project
            self.message.setText(contents.summary if contents else "")
            # The task that opened this project has just reported, and its warnings belong to it.
            self.warnings = []
            self._add_warnings(self._latest if contents else [])

    def _add_warnings(self, warnings: list[str]) -> None:
        self._latest = warnings
        self.warnings = list(dict.fromkeys([*self.warnings, *warnings]))
        self.warnings_button.setText(counted(len(self.warnings), "warning"))
        self.warnings_button.setVisible(bool(self.warnings))

    def _show_task(self) -> None:
        self._timer.stop()
        self._ticks = 0
        if self._worker.busy:
            self._timer.start()
        self._poll()

    def _poll(self) -> None:
        """An edit is mostly saved before a bar could be seen, so it gets one only if it drags on."""
        self._ticks += 1
        self._task.setVisible(self._worker.blocking or (self._worker.busy and self._ticks > 5))
        if self._worker.progress:
            stage, done, total = self._worker.progress.latest
            self.stage.setText(f"{stage}: {done:,} of {total:,}" if total else f"{stage}…")
            self.bar.setRange(0, total)
            self.bar.setValue(done)
