"""Applying the rules to a folder, while the rest of the app stays in use."""

from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import (
    QFormLayout,
    QLineEdit,
    QPlainTextEdit,
    QProgressBar,
    QPushButton,
    QSpinBox,
)

from ...engine.core.errors import EarmarkError, InputError
from ...engine.core.stored_paths import is_foreign
from ...engine.instances.encoders.choice import MissingEncoder
from ...engine.project import settings
from ...engine.project.project_folder import ProjectFolder
from ...engine.runtime.atomic_files import printable
from ...engine.runtime.phrases import counted
from ...engine.runtime.progress import Progress
from ...engine.runtime.threads import available_cores
from ...engine.workflows.season import ScanSummary, scan
from ...engine.workflows.stored_season import RescanSummary, rescan
from ..learning.encoder_dialog import show_failure
from ..state.actions import Actions
from ..state.app_state import AppState
from ..state.controller import Controller
from ..state.editor import Editor
from ..state.worker import Worker
from ..widgets.building_blocks import MARGIN, STRETCH, Panel, column, push_button, row, text_label, widget_of
from ..widgets.file_chooser import choose_file, choose_folder, typed_path
from ..widgets.task_bar import show_progress
from .store_field import StoreField

_MOST_NOTES = 2000


class ScanPanel(Panel):
    """The form that starts a scan, with its progress and the files that need a look.

    It has a worker of its own, so that a scan does not block other tasks.
    """

    def __init__(self, state: AppState, actions: Actions, controller: Controller, editor: Editor) -> None:
        super().__init__()
        self._state, self._controller, self._editor = state, controller, editor
        self._project: ProjectFolder | None = None
        self._suggested_folder = ""
        self._warnings_listed = 0
        self.worker = Worker(self)
        self._timer = QTimer(self, interval=250)
        self._make_form()
        self._make_widgets()
        self._lay_out(actions)
        self._connect(actions)
        self._show_busy()

    def _make_form(self) -> None:
        self.source = QLineEdit(placeholderText="A folder, with all below it")
        self.out = QLineEdit(placeholderText="A folder for the tables")
        self.scheduler = QLineEdit(placeholderText="None, or tcp://host:8786")
        self.jobs = QSpinBox(minimum=0, maximum=available_cores())
        self.jobs.setSpecialValueText(f"All {available_cores()}")
        self.source_button, self.out_button = QPushButton("Browse…"), QPushButton("Browse…")
        self.store = StoreField(self._state)
        form = QFormLayout()
        form.setContentsMargins(0, 0, 0, 0)
        for title, field, line in (
            ("Scan", self.source, row(self.source, self.source_button)),
            ("Results", self.out, row(self.out, self.out_button)),
            ("Cores", self.jobs, row(self.jobs, STRETCH)),
            ("Dask scheduler", self.scheduler, row(self.scheduler)),
        ):
            field.setAccessibleName(title)
            form.addRow(title, line)
        form.setRowVisible(form.rowCount() - 1, find_spec("distributed") is not None)  # The cluster extra.
        self.form = widget_of(column(widget_of(form), self.store))

    def _make_widgets(self) -> None:
        self.about = text_label(role="quiet", wrap=True)
        self.start_button, self.stop_button = QPushButton("Start"), QPushButton("Stop")
        self.start_button.setProperty("role", "primary")
        self.rescan_button = QPushButton("Run the rules again")
        self.rescan_button.setToolTip("Over the sounds that were kept, without reading the audio.")
        self.bar = QProgressBar(textVisible=False)
        self.outcome = text_label(wrap=True)
        self.outcome.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.outcome.setMinimumWidth(1)  # A long path must not widen the dock.
        self.notes = QPlainTextEdit(readOnly=True, placeholderText="Files that need a look are listed here.")
        self.notes.setAccessibleName("Files that need a look")
        self.notes.setMaximumBlockCount(_MOST_NOTES)

    def _lay_out(self, actions: Actions) -> None:
        buttons = row(self.start_button, self.stop_button, STRETCH, push_button(actions.activity))
        again = row(self.rescan_button, STRETCH)
        parts = (self.about, self.form, buttons, again, self.bar, self.outcome, self.notes)
        self.set_content(column(*parts, margin=MARGIN), actions.learn)

    def _connect(self, actions: Actions) -> None:
        self._timer.timeout.connect(self._show_progress)
        self.source.textChanged.connect(self._suggest_results_folder)
        self.source_button.clicked.connect(lambda: self._browse(self.source, "What to scan"))
        self.out_button.clicked.connect(lambda: self._browse(self.out, "Where the results go"))
        self.start_button.clicked.connect(self._start)
        self.source.editingFinished.connect(self._tell_store)
        self.rescan_button.clicked.connect(self._rescan)
        self.stop_button.clicked.connect(self.worker.cancel)
        self.worker.busy_changed.connect(self._show_busy)
        self.worker.warned.connect(self._list_new_warnings)
        self.worker.cancelled.connect(
            lambda: self._show_outcome("Stopped. Start goes on from where it stopped.")
        )
        self.worker.failed.connect(self._show_failure)
        self._state.snapshot_changed.connect(self._show_snapshot)
        actions.scan.triggered.connect(self._come_forward)

    def _come_forward(self) -> None:
        self._state.panel_wanted.emit("Scan")
        self.source.setFocus()

    def _show_snapshot(self) -> None:
        snapshot, model = self._state.snapshot, self._state.model
        project = snapshot.project if snapshot else None
        if project != self._project:
            self._project = project
            self.worker.wind_up()
            last_scan = project.setting(settings.LAST_SCAN) if project else {}
            for field, folder in ((self.source, "source"), (self.out, "out")):
                path = last_scan.get(folder, "")
                field.setText("" if is_foreign(path) else path)
            self.scheduler.setText(last_scan.get("scheduler", ""))
            self.jobs.setValue(last_scan.get("jobs", 0))
            self.outcome.clear()
            self.notes.clear()
            self.store.show_project(last_scan.get("store", True))
        self.rescan_button.setVisible(bool(snapshot and any(run.source for run in snapshot.detections.runs)))
        labels = model.labels_in_force if model else ()
        if labels or self.worker.busy:
            self.about.setText(
                f"Applies the current rules, for {counted(len(labels), 'label')}. Starting again with the "
                "same results folder does only what is new."
            )
            self.show_content()
        else:
            self.show_hint("Learn rules first. They can then be applied to a whole season here.")

    def _browse(self, field: QLineEdit, title: str) -> None:
        snapshot = self._state.snapshot
        assert snapshot
        choose = choose_file if field is self.source and snapshot.source.in_one_file else choose_folder
        start = typed_path(field).parent if field.text() else snapshot.source.library.folder.parent

        def chosen(path: Path) -> None:
            field.setText(str(path))
            self._tell_store()

        choose(self.window(), title, start, chosen)

    def _tell_store(self) -> None:
        self.store.estimate_for(typed_path(self.source) if self.source.text().strip() else None)

    def _suggest_results_folder(self) -> None:
        """Fill in a results folder, unless the user chose one.

        It lies beside the project, since a recorder's card may be full or locked.
        """
        if self.out.text() in ("", self._suggested_folder) and self.source.text() and self._state.snapshot:
            name = f"{self._state.snapshot.project.name} scan of {typed_path(self.source).name}"
            self._suggested_folder = str(self._state.snapshot.export_folder / name)
            self.out.setText(self._suggested_folder)

    def _start(self) -> None:
        snapshot, model = self._state.snapshot, self._state.model
        source, out = typed_path(self.source), typed_path(self.out)
        if not (self.source.text().strip() and self.out.text().strip() and snapshot and model):
            self._show_outcome("Choose what to scan, and where the results go.", "error")
            return
        jobs = self.jobs.value()
        scheduler = self.scheduler.text().strip()
        channel = snapshot.source.library.channel
        with suppress(InputError):  # A read-only project can still scan.
            last_scan = {"source": str(source), "out": str(out), "jobs": jobs, "scheduler": scheduler}
            snapshot.project.set_setting(
                settings.LAST_SCAN, {**last_scan, "store": self.store.keep.isChecked()}
            )
        self._tell_store()
        store = self.store.folder

        def task(progress: Progress) -> ScanSummary:
            return scan(model, source, out, progress, jobs, scheduler=scheduler, channel=channel, store=store)

        def done(summary: ScanSummary) -> None:
            self._show_outcome(summary.sentence(out))
            if snapshot.source.audible:
                self._state.import_wanted.emit(out)

        self._show_outcome("")
        self.notes.clear()
        self._warnings_listed = 0
        self.worker.start("Starting", task, done)

    def _rescan(self) -> None:
        project = self._controller.project

        def done(summary: RescanSummary) -> None:
            self._show_outcome(str(summary))
            self._editor.edit_project(lambda _: None)  # This brings the snapshot up to date.

        self._show_outcome("")
        self.notes.clear()
        self._warnings_listed = 0
        self.worker.start("Starting", lambda progress: rescan(project, progress), done)

    def _show_busy(self) -> None:
        busy = self.worker.busy
        for widget in (self.form, self.start_button, self.rescan_button):
            widget.setEnabled(not busy)
        self.stop_button.setEnabled(busy)
        self.bar.setVisible(busy)
        if busy:
            self._timer.start()
        else:
            self._timer.stop()
        self._show_progress()

    def _show_progress(self) -> None:
        if progress := self.worker.progress:
            show_progress(progress, self.outcome, self.bar)
            self._list_new_warnings(progress.warnings)

    def _list_new_warnings(self, warnings: list[str]) -> None:
        new = warnings[self._warnings_listed :]
        self._warnings_listed = len(warnings)
        if new:
            self.notes.appendPlainText(printable("\n".join(new[-_MOST_NOTES:])))

    def _show_failure(self, error: Exception) -> None:
        self._show_outcome(f"{error}." if isinstance(error, EarmarkError) else "The scan failed.", "error")
        self._state.panel_wanted.emit("Scan")
        if isinstance(error, MissingEncoder) or not isinstance(error, EarmarkError):
            show_failure(self, self.worker, error)

    def _show_outcome(self, text: str, role: str = "") -> None:
        self.outcome.setText(printable(text))
        self.outcome.setProperty("role", role)
        self.style().polish(self.outcome)
