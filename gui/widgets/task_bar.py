"""The running task's stage and progress, with Cancel."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QLabel, QProgressBar, QWidget

from ..state.actions import Actions
from ..state.worker import TaskProgress, Worker
from .building_blocks import push_button, row, text_label


class TaskBar(QWidget):
    def __init__(self, worker: Worker, actions: Actions) -> None:
        super().__init__()
        self._worker, self._ticks = worker, 0
        self.stage, self.bar = text_label(), QProgressBar(textVisible=False)
        self.bar.setFixedWidth(180)
        self.cancel_button = push_button(actions.cancel)
        self.setLayout(row(self.stage, self.bar, self.cancel_button))
        self.hide()
        self._timer = QTimer(self, interval=80)
        self._timer.timeout.connect(self._poll)
        worker.busy_changed.connect(self.follow)

    def follow(self) -> None:
        self._timer.stop()
        self._ticks = 0
        if self._worker.busy:
            self._timer.start()
        self._poll()

    def _poll(self) -> None:
        """An edit is mostly saved before a bar could be seen, so it gets one only if it drags on."""
        self._ticks += 1
        self.setVisible(self._worker.blocking or (self._worker.busy and self._ticks > 5))
        if self._worker.progress:
            show_progress(self._worker.progress, self.stage, self.bar)


def show_progress(progress: TaskProgress, label: QLabel, bar: QProgressBar) -> None:
    stage, done, total = progress.latest
    label.setText(f"{stage}: {progress.detail or f'{done:,} of {total:,}'}" if total else f"{stage}…")
    bar.setRange(0, total)
    bar.setValue(done)
