"""The running task's stage and progress, with Cancel."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QLabel, QProgressBar, QWidget

from ..state.actions import Actions
from ..state.worker import TaskProgress, Worker
from .building_blocks import push_button, row, text_label


class TaskBar(QWidget):
    """A progress bar with Cancel, which is visible only while the worker has a task."""

    def __init__(self, worker: Worker, actions: Actions) -> None:
        super().__init__()
        self._worker = worker
        self._ticks = 0
        self.stage = text_label()
        self.bar = QProgressBar(textVisible=False)
        self.bar.setFixedWidth(180)
        self.cancel_button = push_button(actions.cancel)
        self.setLayout(row(self.stage, self.bar, self.cancel_button))
        self.hide()
        self._timer = QTimer(self, interval=80)
        self._timer.timeout.connect(self._poll)
        worker.busy_changed.connect(self.follow)

    def follow(self) -> None:
        """Start showing the worker's current task, or stop if it has none."""
        self._timer.stop()
        self._ticks = 0
        if self._worker.busy:
            self._timer.start()
        self._poll()

    def _poll(self) -> None:
        """Show the latest progress.

        An edit is mostly saved before a bar could be seen, so it gets one only if it drags on.
        """
        self._ticks += 1
        self.setVisible(self._worker.blocking or (self._worker.busy and self._ticks > 5))
        if self._worker.progress:
            show_progress(self._worker.progress, self.stage, self.bar)


def show_progress(progress: TaskProgress, label: QLabel, bar: QProgressBar) -> None:
    """Write a task's stage in a label, and set a bar to how far it has got."""
    stage, done, total = progress.latest
    if total:
        detail = progress.detail or f"{done:,} of {total:,}"
        label.setText(f"{stage}: {detail}")
    else:
        label.setText(f"{stage}…")
    bar.setRange(0, total)
    bar.setValue(done)
