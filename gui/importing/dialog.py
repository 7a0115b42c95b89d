"""Showing how files are understood and what importing them would do, before anything is changed."""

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
    QWidget,
)

from ...engine.core.errors import EarmarkError, InputError
from ...engine.formats.annotations.mark import MarkFile
from ...engine.formats.labels.label_rows import LabelTable
from ...engine.formats.reading import KINDS, read_any, table_to_show, tables_in
from ...engine.formats.tables.table import Table
from ...engine.project.project_folder import ProjectFolder
from ...engine.runtime.atomic_files import printable
from ...engine.runtime.phrases import first_few
from ...engine.runtime.progress import Progress
from ...engine.workflows.importing import ImportOptions, ImportPlan, plan_import
from ..state.worker import Worker
from ..widgets.building_blocks import MARGIN, STRETCH, choice, column, holding, row, text_label
from ..widgets.messages import show_error
from .table_preview import TablePreview

UNLISTED = {"absent: the lists are complete": True, "unchecked: only some species were listened for": False}
_FORMATS = {
    "raven": "a Raven selection table",
    "audacity": "Audacity labels",
    "birdnet": "BirdNET results",
    "kaleidoscope": "a Kaleidoscope table",
    "avianz": "an AviaNZ file",
    "sonic-visualiser": "a Sonic Visualiser layer",
    "table": "a table of timed sounds",
    "list": "species lists",
    "matrix": "a 0/1 column for each species",
    "birdclef": "BirdCLEF metadata",
    "mlsp": "MLSP 2013 labels",
}
_Result = tuple[Path, Table | None, object, ImportPlan | EarmarkError]


class ImportDialog(QDialog):
    def __init__(
        self, project: ProjectFolder, files: Sequence[Path], recordings: Sequence[str], parent: QWidget
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Import")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._project, self._files, self.worker = project, files, Worker(self)
        self.plan: ImportPlan | None = None
        self.warnings: list[str] = []
        self.heading = text_label(
            printable(first_few([file.name for file in files], 3)), "heading", wrap=True
        )
        self.understood, self.preview = text_label(role="quiet", wrap=True), TablePreview()
        self.kind = choice(
            "What the files hold", {"whatever they seem to be": None, **{k: k for k in KINDS}}, None
        )
        self.unlisted = choice("Species that are not named", UNLISTED, True)
        self.recording = QLineEdit(placeholderText="The one that the file is named after")
        completer = QCompleter(list(recordings), self)
        completer.setFilterMode(Qt.MatchFlag.MatchContains)
        completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        self.recording.setCompleter(completer)
        self.weak = QCheckBox("Label the recordings that nobody has checked, from a confidence of")
        self.threshold = QDoubleSpinBox(maximum=1, singleStep=0.05, value=0.8)
        self.threshold.setKeyboardTracking(False)
        self.audio_rate = QCheckBox("Count frames at the recording's sample rate, not the layer's")
        self._weak_row = holding(row(self.weak, self.threshold, STRETCH))
        self._form = QFormLayout()
        for title, field in (
            ("Read the files as", self.kind),
            ("A species that is not named is", self.unlisted),
            ("Recording", self.recording),
            ("Weak labels", self._weak_row),
            ("Sample rate", self.audio_rate),
        ):
            self._form.addRow(text_label(title), field)
            self._form.setRowVisible(field, field in (self.kind, self.unlisted))
        self.outcome, self.problem = text_label(wrap=True), text_label(role="error", wrap=True)
        self.notes = QPlainTextEdit(readOnly=True)
        self.notes.hide()
        self.notes.setAccessibleName("Warnings")
        self.notes.setMaximumHeight(120)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.import_button = buttons.addButton("Import", QDialogButtonBox.ButtonRole.AcceptRole)
        self.import_button.setDefault(True)
        layout = column(
            self.heading,
            self.understood,
            self.preview,
            self._form,
            self.outcome,
            self.problem,
            self.notes,
            margin=2 * MARGIN,
        )
        layout.setStretchFactor(self.preview, 100)
        layout.addStretch(1)
        layout.addWidget(buttons)
        self.setLayout(layout)
        self.resize(900, 640)

        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.finished.connect(self.worker.wind_up)
        self.worker.warned.connect(self._show_warnings)
        self.worker.failed.connect(lambda error: show_error(self, error))
        for signal in (
            *(self.preview.picked, self.kind.currentIndexChanged, self.unlisted.currentIndexChanged),
            *(
                self.recording.textChanged,
                self.weak.toggled,
                self.threshold.valueChanged,
                self.audio_rate.toggled,
            ),
        ):
            signal.connect(self._plan)
        self._plan()

    def _plan(self) -> None:
        options = ImportOptions(
            self.kind.currentData(),
            dict(self.preview.picks),
            self.unlisted.currentData(),
            self.threshold.value() if self.weak.isChecked() else None,
            self.recording.text().strip() or None,
            self.audio_rate.isChecked(),
        )
        project, given = self._project, self._files

        def task(progress: Progress) -> _Result:
            files = given
            try:
                files = tables_in(given, progress)
                plan = plan_import(project, files, options, progress)
                return files[0], table_to_show(files[0], options.picks), plan.first.content, plan
            except EarmarkError as error:
                file = (
                    Path(error.path)
                    if isinstance(error, InputError) and Path(error.path) in files
                    else files[0]
                )
                try:
                    content = read_any(file, options.kind, options.picks).content
                except EarmarkError:
                    content = None
                return file, table_to_show(file, options.picks), content, error

        self.plan = None
        self.import_button.setEnabled(False)
        self.outcome.setText("Reading…")
        self.worker.start("Reading", task, self._show)

    def _show(self, result: _Result) -> None:
        file, table, content, plan = result
        layout = content if isinstance(content, MarkFile | LabelTable) else None
        self.preview.show_table(table, layout.columns if layout else None if content is None else {})
        what = (
            _FORMATS[layout.format] if layout else "a species list" if isinstance(content, list) else "sites"
        )
        read = "" if content is None else f"{printable(file.name)} is read as {what}. "
        self.understood.setText(
            read + "To read it another way, say what each column holds." * (table is not None)
        )
        self.plan = plan if isinstance(plan, ImportPlan) else None
        self.outcome.setText(f"If imported: {self.plan.summary()}" if self.plan else "")
        self.problem.setText("" if self.plan else printable(str(plan)))
        self.import_button.setEnabled(self.plan is not None)
        single = isinstance(content, MarkFile) and len({mark.file for mark in content.marks[:1000]}) < 2
        for field, wanted in (
            (self.recording, (single and len(self._files) == 1) or self.recording.text()),
            (self._weak_row, (self.plan and self.plan.placed.searched) or self.weak.isChecked()),
            (self.audio_rate, self.plan and self.plan.placed.other_rate),
        ):
            self._form.setRowVisible(field, bool(wanted))

    def _show_warnings(self, warnings: list[str]) -> None:
        self.warnings = warnings
        self.notes.setPlainText(printable("\n".join(warnings)))
        self.notes.setVisible(bool(warnings))
