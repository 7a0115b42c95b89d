"""Running one long engine task at a time off the window's thread."""

import threading
from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal

from ..engine.core.errors import Cancelled
from ..engine.core.progress import Progress


class TaskProgress(Progress):
    """The window polls this, so that a fast task cannot flood it with signals."""

    def __init__(self, title: str) -> None:
        super().__init__()
        self.latest = (title, 0, 0)
        self.warnings: list[str] = []

    def show(self, stage: str, done: int, total: int) -> None:
        self.latest = (stage, done, total)

    def warn(self, message: str) -> None:
        self.warnings.append(message)


class Worker(QObject):
    busy_changed = Signal()
    warned = Signal(list)
    cancelled = Signal()
    failed = Signal(Exception)
    _ended = Signal(int, object, object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.progress: TaskProgress | None = None
        self._request = 0
        self._thread: threading.Thread | None = None
        self._then: Callable[[Any], object] = lambda _: None
        self._ended.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def busy(self) -> bool:
        return self.progress is not None

    def start(self, title: str, task: Callable[[Progress], Any], then: Callable[[Any], object]) -> None:
        """Run ``task``, in place of any other, and pass its result to ``then`` on the window's thread."""
        self.abandon()
        request, previous = self._request, self._thread
        self.progress = progress = TaskProgress(title)
        self._then = then

        def run() -> None:
            if previous:
                previous.join()
            try:
                self._ended.emit(request, task(progress), None)
            except Exception as error:
                self._ended.emit(request, None, error)

        # A thread is only ever asked to stop. Terminating one can hang the whole app.
        self._thread = threading.Thread(target=run, name="earmark-worker")
        self._thread.start()
        self.busy_changed.emit()

    def cancel(self) -> None:
        if self.progress:
            self.progress.cancel()

    def abandon(self) -> None:
        """Cancel, and drop the result even if it is already on its way."""
        self.cancel()
        self._request += 1
        if self.progress:
            self.progress = None
            self.busy_changed.emit()

    def shut_down(self) -> None:
        self.abandon()
        if self._thread:
            self._thread.join()

    def _deliver(self, request: int, result: Any, error: Exception | None) -> None:
        if request != self._request or self.progress is None:
            return
        warnings, self.progress = self.progress.warnings, None
        self.warned.emit(warnings)
        if error is None:
            self._then(result)
        elif isinstance(error, Cancelled):
            self.cancelled.emit()
        else:
            self.failed.emit(error)
        self.busy_changed.emit()
