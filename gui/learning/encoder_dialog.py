"""The offer to download an encoder, or to take it from a file."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QDialog, QProgressBar, QPushButton, QWidget

from ...engine.core.errors import EarmarkError
from ...engine.instances.encoders.adding import add_encoder
from ...engine.instances.encoders.choice import EncoderChoice, MissingEncoder
from ...engine.instances.encoders.download import DownloadError, download_encoder
from ...engine.runtime.atomic_files import printable
from ...engine.runtime.progress import Progress
from ..state.worker import Worker
from ..widgets.building_blocks import MARGIN, STRETCH, column, row, text_label
from ..widgets.file_chooser import choose_file
from ..widgets.messages import show_error
from ..widgets.task_bar import show_progress

_KINDS = "Encoders (*.tflite *.onnx *.zip);;All files (*)"


class EncoderDialog(QDialog):
    """A dialog that gets an encoder onto this computer. It is accepted once the encoder is there.

    If ``choice`` has an id, only a file with that content is taken.
    """

    def __init__(self, choice: EncoderChoice, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Get an encoder")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._choice = choice
        self.worker = Worker(self)
        self.offer = text_label(printable(_offer(choice)), wrap=True)
        self.problem = text_label(role="error", wrap=True)
        self.problem.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)  # For the address.
        self.stage = text_label(role="quiet")
        self.bar = QProgressBar(textVisible=False)
        self.download_button = QPushButton(autoDefault=False)
        self.file_button = QPushButton("Use a file…", autoDefault=False)
        self.cancel_button = QPushButton("Cancel", autoDefault=False)
        heading = text_label(printable(f"{choice.title} is not on this computer"), "question", wrap=True)
        buttons = row(self.file_button, STRETCH, self.cancel_button, self.download_button)
        parts = (heading, self.offer, self.problem, STRETCH, self.stage, self.bar, buttons)
        self.setLayout(column(*parts, margin=2 * MARGIN))
        self.setMinimumWidth(560)
        self._timer = QTimer(self, interval=80)
        self._timer.timeout.connect(self._poll)
        self.worker.busy_changed.connect(self._show_busy)
        self.worker.failed.connect(self._show_failure)
        self.file_button.clicked.connect(self._ask_for_file)
        self.cancel_button.clicked.connect(self.reject)
        if published := choice.downloadable:
            self.download_button.setText(f"Download {published.download_size}")
            self.download_button.setProperty("role", "primary")
            self.download_button.clicked.connect(lambda: self._start(partial(download_encoder, published)))
        else:
            self.download_button.hide()
        self._show_busy()

    def done(self, result: int, /) -> None:
        self.worker.shut_down()
        super().done(result)

    def _ask_for_file(self) -> None:
        def add(path: Path) -> None:
            self._start(lambda progress: add_encoder(path, progress, self._choice))

        choose_file(self, f"Choose the file of {printable(self._choice.title)}", Path.home(), add, _KINDS)

    def _start(self, task: Callable[[Progress], Path]) -> None:
        self.problem.clear()
        # The worker is still delivering when it calls back, and so cannot be shut down until afterwards.
        self.worker.start("Starting", task, lambda _: QTimer.singleShot(0, self, self.accept))

    def _show_busy(self) -> None:
        busy = self.worker.busy
        for button in (self.download_button, self.file_button):
            button.setEnabled(not busy)
        for widget in (self.stage, self.bar):
            widget.setVisible(busy)
        (self._timer.start if busy else self._timer.stop)()
        self._poll()
        self.resize(self.width(), max(self.height(), self.heightForWidth(self.width())))

    def _poll(self) -> None:
        if self.worker.progress:
            show_progress(self.worker.progress, self.stage, self.bar)

    def _show_failure(self, error: Exception) -> None:
        if isinstance(error, DownloadError):
            self.problem.setText(f"{error.summary}, and press Use a file.")
        elif isinstance(error, EarmarkError):
            self.problem.setText(printable(str(error)))
        else:
            show_error(self, error)


def show_failure(parent: QWidget, worker: Worker, error: Exception) -> None:
    """Show why a task failed. If it lacked its encoder, offer to get that, and then run the task again."""
    if isinstance(error, MissingEncoder):
        dialog = EncoderDialog(error.choice, parent)
        dialog.accepted.connect(worker.retry)
        dialog.open()
    else:
        show_error(parent, error)


def _offer(choice: EncoderChoice) -> str:
    """Say what the encoder is, and what getting it involves."""
    paragraphs = []
    if choice.id and (other := choice.other_file()):
        paragraphs.append(f"{other} {choice.refusal()}.")
    if published := choice.downloadable:
        paragraphs += [
            f"It is a network that was trained on the sounds of thousands of species, by {published.makers}.",
            f"Licence: {published.terms}.\nDownload: {published.download_size}, from {published.host}.",
            "It is fetched once, and kept for all your projects. Your recordings stay on this computer. "
            "If you already have its file, you can use that instead.",
        ]
    else:
        paragraphs.append(
            f"These rules need the very file that they were learnt with: {choice.label}. "
            "Choose it, and a copy is kept for all your projects. You can read the rules without it."
        )
    return "\n\n".join(paragraphs)
