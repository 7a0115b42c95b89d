"""Showing how files are understood and what importing them would do, before anything is changed."""

import os
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QCompleter,
    QDialog,
    QDialogButtonBox,
    QDoubleSpinBox,
    QFormLayout,
    QLineEdit,
    QPlainTextEdit,
    QPushButton,
    QWidget,
)

from ...engine.core.errors import EarmarkError
from ...engine.formats.column_choices import ColumnChoice
from ...engine.formats.reading import KINDS
from ...engine.project.project_folder import ProjectFolder
from ...engine.runtime.atomic_files import printable
from ...engine.runtime.phrases import first_few
from ...engine.workflows.importing import (
    FileKind,
    ImportOptions,
    ImportPlan,
    ImportPreview,
    ShownFiles,
    Whose,
    forget_columns,
    named,
    preview_import,
)
from ..state.worker import Worker
from ..widgets.building_blocks import (
    MARGIN,
    STRETCH,
    column,
    drop_down,
    row,
    text_label,
    widget_of,
)
from ..widgets.messages import show_error, window_words
from .choices import WhoseBox, encoding_box, unlisted_box
from .file_list import FileList
from .table_preview import TablePreview


class ImportDialog(QDialog):
    """A preview of an import, which is planned again whenever an option changes.

    It changes nothing in the project. Once it is accepted, `plan` and `warnings` hold what is to be applied.
    """

    def __init__(
        self,
        project: ProjectFolder,
        files: Sequence[Path],
        recordings: Sequence[str],
        parent: QWidget,
        options: ImportOptions | None = None,
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Import")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._project = project
        self._files = files
        self.worker = Worker(parent)  # A reading that was given up may outlive the dialog.
        self.plan: ImportPlan | None = None
        self.warnings: list[str] = []
        self._groups: list[ShownFiles] = []
        self._shown: ShownFiles | None = None
        self._choices: dict[tuple[str, ...], ColumnChoice] = {}
        """The user's picks of columns, by the headings that they were made under."""
        self._kinds: dict[Path, str] = {}
        """What the user has said that single files hold."""
        self._guessed: dict[Path, Whose] = {}
        """Whose marks each file seemed to hold, before the user said."""
        self._make_options(recordings, options or ImportOptions())
        self._make_widgets()
        self._lay_out()
        self._connect_signals()
        self._plan()

    def _make_options(self, recordings: Sequence[str], options: ImportOptions) -> None:
        kinds = {"whatever they seem to be": None, **{kind: kind for kind in KINDS}}
        self.kind = drop_down("What the files hold", kinds, options.kind)
        self.whose = WhoseBox()
        self.unlisted = unlisted_box(options.unlisted_absent)
        self.encoding = encoding_box(options.encoding)
        self.recording = QLineEdit(placeholderText="The one that the file is named after")
        completer = QCompleter(list(recordings), self)
        completer.setFilterMode(Qt.MatchFlag.MatchContains)
        completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        self.recording.setCompleter(completer)
        self.weak = QCheckBox("Label the recordings that nobody has checked, from a confidence of")
        self.threshold = QDoubleSpinBox(maximum=1, singleStep=0.05, value=0.8)
        self.threshold.setKeyboardTracking(False)
        self.audio_rate = QCheckBox("Count frames at the recording's sample rate, not the layer's")
        self._weak_row = widget_of(row(self.weak, self.threshold, STRETCH))
        self._form = QFormLayout()
        for title, field in (
            ("The marks are", self.whose),
            ("Read the files as", self.kind),
            ("A species that is not named is", self.unlisted),
            ("Text encoding", self.encoding),
            ("Recording", self.recording),
            ("Weak labels", self._weak_row),
            ("Sample rate", self.audio_rate),
        ):
            self._form.addRow(text_label(title), field)
            self._form.setRowVisible(field, field in (self.kind, self.unlisted, self.encoding))

    def _make_widgets(self) -> None:
        names = first_few([file.name for file in self._files], 3)
        self.heading = text_label(printable(names), "heading", wrap=True)
        self.file_list = FileList()
        self.understood = text_label(role="quiet", wrap=True)
        self.remembered = text_label(wrap=True)
        self.forget_button = QPushButton("Forget them", autoDefault=False)
        remembered_row = row(self.remembered, self.forget_button)
        remembered_row.setStretchFactor(self.remembered, 1)
        self._remembered_row = widget_of(remembered_row)
        self._remembered_row.hide()
        self.preview = TablePreview()
        self.taken_for = text_label(wrap=True)
        self.outcome = text_label(wrap=True)
        self.problem = text_label(role="error", wrap=True)
        self.notes = QPlainTextEdit(readOnly=True)
        self.notes.hide()
        self.notes.setAccessibleName("Warnings")
        self.notes.setMaximumHeight(100)
        self._buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.import_button = self._buttons.addButton("Import", QDialogButtonBox.ButtonRole.AcceptRole)
        self.import_button.setDefault(True)

    def _lay_out(self) -> None:
        layout = column(
            self.heading,
            self.file_list,
            self.understood,
            self._remembered_row,
            self.preview,
            self.taken_for,
            self._form,
            self.outcome,
            self.problem,
            self.notes,
            margin=2 * MARGIN,
        )
        layout.setStretchFactor(self.preview, 100)
        layout.addStretch(1)
        layout.addWidget(self._buttons)
        self.setLayout(layout)
        self.resize(900, 680)

    def _connect_signals(self) -> None:
        self._buttons.accepted.connect(self.accept)
        self._buttons.rejected.connect(self.reject)
        self.finished.connect(self.worker.wind_up)
        self.worker.warned.connect(self._show_warnings)
        self.worker.failed.connect(lambda error: show_error(self, error))
        self.file_list.chosen.connect(lambda at: self._show_files(self._groups[at]))
        self.preview.picked.connect(self._take_picks)
        self.whose.activated.connect(self._take_whose)
        self.forget_button.clicked.connect(self._forget_columns)
        self.kind.currentIndexChanged.connect(lambda: self._kinds.clear())
        for signal in (
            self.kind.currentIndexChanged,
            self.unlisted.currentIndexChanged,
            self.encoding.currentIndexChanged,
            self.recording.textChanged,
            self.weak.toggled,
            self.threshold.valueChanged,
            self.audio_rate.toggled,
        ):
            signal.connect(self._plan)

    def _take_picks(self) -> None:
        assert self._shown and self._shown.table
        headings = tuple(self._shown.table.header)
        self._choices.pop(headings, None)  # So that the newest comes last.
        self._choices[headings] = ColumnChoice(headings, dict(self.preview.picks))
        self._plan()

    def _take_whose(self) -> None:
        assert self._shown
        for path in self._shown.paths:
            self._kinds.pop(path, None)
        if kind := self.whose.stated_kind():
            self._kinds |= dict.fromkeys(self._shown.paths, kind)
        self._plan()

    def _forget_columns(self) -> None:
        assert self._shown
        paths, encoding = self._shown.paths[:1], self.encoding.currentData()
        self.worker.start(
            "Forgetting",
            lambda progress: forget_columns(paths, encoding, progress),
            lambda _: None,
            quick=True,
        )
        self._plan()

    def _plan(self) -> None:
        """Read the files in the background with the options as they stand, and show the result."""
        options = ImportOptions(
            kind=self.kind.currentData(),
            unlisted_absent=self.unlisted.currentData(),
            weak=self.threshold.value() if self.weak.isChecked() else None,
            recording=self.recording.text().strip() or None,
            audio_rate=self.audio_rate.isChecked(),
            encoding=self.encoding.currentData(),
            kinds=dict(self._kinds),
            choices=tuple(reversed(self._choices.values())),
        )
        project, files = self._project, self._files
        self.plan = None
        self.import_button.setEnabled(False)
        self.outcome.setText("Reading…")
        self.worker.start(
            "Reading", lambda progress: preview_import(project, files, options, progress), self._show
        )

    def _show(self, preview: ImportPreview) -> None:
        outcome = preview.outcome
        self.plan = outcome if isinstance(outcome, ImportPlan) else None
        self.outcome.setText(f"If imported: {self.plan.summary()}" if self.plan else "")
        self.problem.setText(self._worded(outcome) if isinstance(outcome, EarmarkError) else "")
        self.import_button.setEnabled(self.plan is not None)
        self._groups = preview.groups
        for group in self._groups:
            if group.account and group.account.whose:
                unstated = (path for path in group.paths if path not in self._kinds)
                self._guessed |= dict.fromkeys(unstated, group.account.whose)
        wanted = self._shown.paths[0] if self._shown else None
        current = next((at for at, group in enumerate(self._groups) if wanted in group.paths), 0)
        self.file_list.show_groups(self._groups, current)
        self._show_files(self._groups[current])

    def _show_files(self, shown: ShownFiles) -> None:
        """Show how one group of files is read, with the options that bear on it."""
        self._shown, account, choice = shown, shown.account, shown.choice
        self.preview.show_table(shown.table, account and account.columns, choice.picks if choice else {})
        sentences = []
        if account:
            verb = "are" if len(shown.paths) > 1 else "is"
            names = named([path.name for path in shown.paths])
            sentences += [f"{names} {verb} read as {account.read_as}.", account.other_encoding()]
            sentences.append(account.unused_columns())
        if account and shown.table is not None:
            sentences.append("To read it another way, say what each column holds.")
        self.understood.setText(window_words(" ".join(filter(None, sentences))))
        self.taken_for.setText(printable(f"{account.why} {account.consequence()}".strip()) if account else "")
        self._remembered_row.setVisible(bool(choice and choice.made_for))
        if choice:
            self.remembered.setText(f"The columns are as you picked them for {printable(choice.made_for)}.")
        whose = account.whose if account and account.kind is FileKind.MARKS else None
        if whose:
            self.whose.show_whose(whose, self._guessed.get(shown.paths[0], whose))
        alone = len(self._groups) == len(shown.paths) == 1
        for field, wanted in (
            (self.whose, whose),
            (self.unlisted, not account or account.kind is not FileKind.VERDICTS),
            (self.encoding, not account or account.encoding or self.encoding.currentData()),
            (self.recording, (account and account.one_recording and alone) or self.recording.text()),
            (self._weak_row, (self.plan and self.plan.placed.searched) or self.weak.isChecked()),
            (self.audio_rate, self.plan and self.plan.placed.other_rate),
        ):
            self._form.setRowVisible(field, bool(wanted))

    def _show_warnings(self, warnings: list[str]) -> None:
        self.warnings = warnings
        self.notes.setPlainText(self._worded("\n".join(warnings)))
        self.notes.setVisible(bool(warnings))

    def _worded(self, message: str | EarmarkError) -> str:
        """Return a message in the window's words, without the folder that the chosen files lie in."""
        folder = self._files[0].parent
        text = window_words(message)
        return text.replace(printable(f"{folder}{os.sep}"), "") if folder.name else text
