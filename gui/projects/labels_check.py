"""The part of the New project dialog that says how the chosen labels will be read."""

from pathlib import Path

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QFormLayout, QWidget

from ...engine.core.errors import EarmarkError
from ...engine.runtime.progress import Progress
from ...engine.workflows.importing import FileAccount, FileKind, ImportOptions, Whose, gather
from ..importing.choices import WhoseBox, encoding_box, unlisted_box
from ..state.worker import Worker
from ..widgets.building_blocks import column, set_role, text_label
from ..widgets.messages import show_error, window_words

_PAUSE_IN_TYPING_MS = 250


class LabelsCheck(QWidget):
    """What a new project's table of labels is taken for, with the choices about how to read it."""

    changed = Signal()
    """It shows something else, and may need another height."""

    def __init__(self) -> None:
        super().__init__()
        self.worker = Worker(self)
        self.worker.failed.connect(lambda error: show_error(self, error))
        self.understood = text_label(wrap=True)
        self.whose = WhoseBox()
        self.unlisted = unlisted_box()
        self.encoding = encoding_box()
        self._form = QFormLayout()
        self._form.addRow(text_label("The marks are"), self.whose)
        self._form.addRow(text_label("A species that is not named is"), self.unlisted)
        self._form.addRow(text_label("Text encoding"), self.encoding)
        self._form.setRowVisible(self.whose, False)
        self.setLayout(column(self.understood, self._form))
        self._path: Path | None = None
        self._kind: str | None = None
        self._guessed = Whose.PERSON
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_IN_TYPING_MS)
        self._pause.timeout.connect(self._read)
        self.whose.activated.connect(self._take_whose)
        self.unlisted.currentIndexChanged.connect(self._read)
        self.encoding.currentIndexChanged.connect(self._read)

    def options(self) -> ImportOptions:
        """Return the user's choices."""
        return ImportOptions(
            kind=self._kind, unlisted_absent=self.unlisted.currentData(), encoding=self.encoding.currentData()
        )

    def check(self, path: Path | None) -> None:
        """Read a table or a folder of them in the background, once the user has stopped typing its path."""
        self.stop()
        self._path, self._kind = path, None
        self._show([])
        self._pause.start()

    def stop(self) -> None:
        """Give up any reading that is under way."""
        self._pause.stop()
        self.worker.wind_up()

    def _take_whose(self) -> None:
        self._kind = self.whose.stated_kind()
        self._read()

    def _read(self) -> None:
        path, options = self._path, self.options()

        def read(progress: Progress) -> list[FileAccount] | EarmarkError:
            try:
                return gather([path], options, progress).accounts(options) if path and path.exists() else []
            except EarmarkError as error:
                return error

        self.worker.start("Reading", read, self._show)

    def _show(self, accounts: list[FileAccount] | EarmarkError) -> None:
        first = None
        if isinstance(accounts, EarmarkError):
            text = window_words(accounts).replace(str(self._path), self._path.name if self._path else "")
        elif len({(each.kind, each.whose) for each in accounts}) > 1:
            text = (
                "These files are of several kinds. To see how each is read, leave this empty and drop the "
                "folder on the window once the project is made."
            )
        elif first := next(iter(accounts), None):
            remembered = "Its columns are as you picked them before." if first.remembered else ""
            sentences = (f"Read as {first.read_as}.", first.why, first.consequence(), remembered)
            text = window_words(" ".join(filter(None, (*sentences, first.other_encoding()))))
        else:
            text = ""
        self.understood.setText(text)
        self.understood.setVisible(bool(text))
        set_role(self.understood, "error" if isinstance(accounts, EarmarkError) else "")
        whose = first.whose if first and first.kind is FileKind.MARKS else None
        if whose:
            self._guessed = self._guessed if self._kind else whose
            self.whose.show_whose(whose, self._guessed)
        self._form.setRowVisible(self.whose, whose is not None)
        self.changed.emit()
