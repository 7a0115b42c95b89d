"""The commands of the Export menu."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from ...engine.core.errors import InputError
from ...engine.core.species import Naming
from ...engine.evaluation.scores import Evaluation
from ...engine.findings.findings import Findings
from ...engine.findings.rule_detections import rule_detections
from ...engine.formats.models.model_file import pack_model
from ...engine.formats.models.rule_listing import write_rules_csv
from ...engine.model import Model
from ...engine.project import settings
from ...engine.runtime.atomic_files import safe_name
from ...engine.runtime.phrases import counted
from ...engine.runtime.progress import Progress
from ...engine.snapshot import Snapshot, snapshot_after_edit, with_scores
from ...engine.workflows.exporting import (
    MarkSelection,
    concept_sounds,
    export_arff,
    export_fragments,
    export_marks,
    export_report,
    label_sounds,
)
from ...engine.workflows.season import list_detections
from ..state.actions import Actions
from ..state.app_state import AppState
from ..state.controller import Controller
from ..state.worker import Worker
from ..widgets.file_chooser import choose_destination, choose_folder
from .marks_dialog import ANNOTATIONS, DETECTIONS, RULES, ExportMarksDialog
from .report_dialog import ReportDialog

_SINGLE_FILE_SUFFIXES = {"csv": ".csv", "raven-multi": ".txt"}
"""The formats of marks that go in one file. The others make a folder, with a file for each recording."""


class ExportCommands(QObject):
    """The handlers of the Export menu. Each asks where to write, and then writes in the worker."""

    def __init__(
        self, window: QWidget, state: AppState, controller: Controller, worker: Worker, actions: Actions
    ) -> None:
        super().__init__(window)
        self._window = window
        self._state = state
        self._controller = controller
        self._worker = worker
        self._last_folder: Path | None = None
        actions.export_report.triggered.connect(self._choose_report)
        actions.export_rules.triggered.connect(
            lambda: self._export_model("Rules", " rules.csv", write_rules_csv)
        )
        actions.export_model.triggered.connect(
            lambda: self._export_model("Model", ".earmark-model", pack_model)
        )
        actions.export_bags.triggered.connect(
            lambda: self._ask_destination("Bags", " bags.arff", self._write_bags)
        )
        actions.export_marks.triggered.connect(lambda: self._choose_marks(ANNOTATIONS))
        actions.export_detections.triggered.connect(lambda: self._choose_marks(DETECTIONS))
        actions.export_label.triggered.connect(self._export_label_sounds)
        actions.export_concept.triggered.connect(self._export_concept_sounds)

    def _start_folder(self) -> Path:
        return self._last_folder or self._controller.snapshot.export_folder

    def _ask_destination(self, title: str, ending: str, then: Callable[[Path], None]) -> None:
        """Ask where to save a file, suggesting the project's name followed by ``ending``."""
        suggestion = self._start_folder() / f"{self._controller.snapshot.project.name}{ending}"
        choose_destination(self._window, title, suggestion, then)

    def _announce(self, path: Path, what: str = "") -> None:
        """Say what was written, and remember its folder for the next export."""
        self._last_folder = path.parent
        self._state.message.emit(f"Wrote {what}{path}")
        self._state.written.emit(path)

    def _choose_report(self) -> None:
        snapshot, project = self._controller.snapshot, self._controller.project
        labels = {*self._controller.analysis.model.labels, *snapshot.detections.found.labels}
        species = [each for each in snapshot.species if each.label in labels]
        dialog = ReportDialog(
            species, self._state.names.naming, project.setting(settings.LAST_REPORT), self._window
        )

        def ask() -> None:
            with suppress(InputError):  # A read-only project can still be reported on.
                project.set_setting(settings.LAST_REPORT, dialog.choice)
            write = partial(self._write_report, labels=dialog.labels, naming=dialog.naming)
            self._ask_destination("Report", f" report{dialog.format.currentData()}", write)

        dialog.accepted.connect(ask)
        dialog.open()

    def _write_report(self, path: Path, labels: list[str], naming: Naming) -> None:
        project = self._controller.project

        def task(progress: Progress) -> tuple[Evaluation | None, Snapshot]:
            evaluation = export_report(project, self._controller.analysis, path, progress, labels, naming)
            before = self._controller.snapshot
            # The report brings a stored season's detections up to date with the rules.
            rescanned = project.runs() != before.detections.runs
            return evaluation, snapshot_after_edit(before, progress) if rescanned else before

        def done(result: tuple[Evaluation | None, Snapshot]) -> None:
            evaluation, snapshot = result
            self._state.show(with_scores(snapshot, evaluation) if evaluation else snapshot)
            self._announce(path)

        self._worker.start("Writing the report", task, done)

    def _choose_marks(self, first: str) -> None:
        """Ask which annotations or detections to export and where, with ``first`` as the preset kind."""
        snapshot, project = self._controller.snapshot, self._controller.project
        detection_filter = self._state.detection_filter

        def ask() -> None:
            what = dialog.what.currentData()
            format_ = dialog.format.currentData()
            label = dialog.label.currentData()
            wanted = MarkSelection(
                verified_only=dialog.verified.isChecked(),
                labels=(label,) if label else (),
                measured=dialog.measurements.currentData(),
            )

            def task(out: Path, progress: Progress) -> str:
                if what == RULES:
                    detections = rule_detections(self._controller.analysis.findings, progress)
                elif what == DETECTIONS:
                    detections = list_detections(
                        snapshot.detections, snapshot.statuses, detection_filter
                    ).found
                else:
                    detections = None
                return export_marks(
                    project, replace(wanted, detections=detections), format_, out=out, progress=progress
                )

            def start(out: Path) -> None:
                self._worker.start(
                    "Exporting", partial(task, out), lambda summary: self._announce(out, f"{summary} to ")
                )

            if suffix := _SINGLE_FILE_SUFFIXES.get(format_):
                self._ask_destination(what.capitalize(), f" {what}{suffix}", start)
            else:
                name = f"{project.name} {what} {format_}"
                choose_folder(
                    self._window,
                    "Choose where to put the new folder",
                    self._start_folder(),
                    lambda parent: start(_unused_path(parent, name)),
                )

        dialog = ExportMarksDialog(self._window, snapshot, first, ask, name_of=self._state.name_of)
        dialog.open()

    def _write_bags(self, path: Path) -> None:
        project, method = self._controller.project, self._state.method
        self._worker.start(
            "Exporting",
            lambda progress: export_arff(project, method, path, progress),
            lambda _: self._announce(path),
        )

    def _export_model(self, title: str, ending: str, write: Callable[[Model, Path], None]) -> None:
        model = self._state.model
        assert model

        def start(path: Path) -> None:
            self._worker.start("Exporting", lambda _: write(model, path), lambda _: self._announce(path))

        self._ask_destination(title, ending, start)

    def _export_label_sounds(self) -> None:
        if (label := self._state.selection.label) is not None:
            findings, dataset = self._controller.analysis.findings, self._controller.analysis.dataset
            self._export_fragments(label, findings, lambda: label_sounds(findings, dataset, label))

    def _export_concept_sounds(self) -> None:
        if (concept := self._state.selection.concept) is not None:
            findings = self._controller.analysis.findings
            self._export_fragments(concept, findings, lambda: concept_sounds(findings, concept))

    def _export_fragments(
        self, name: str, findings: Findings, find: Callable[[], list[tuple[str, int]]]
    ) -> None:
        def start(parent: Path) -> None:
            folder = _unused_path(parent, name)
            self._worker.start(
                "Writing fragments",
                lambda progress: export_fragments(findings, find(), folder, progress),
                lambda written: self._announce(folder, f"{counted(written, 'fragment')} to "),
            )

        choose_folder(self._window, "Choose where to put the folder of sounds", self._start_folder(), start)


def _unused_path(parent: Path, name: str) -> Path:
    """Return a path in ``parent`` that does not exist yet, adding _2, _3 and so on to the name if need be."""
    stem = safe_name(name)
    candidates = (parent / (stem if number == 1 else f"{stem}_{number}") for number in count(1))
    return next(candidate for candidate in candidates if not candidate.exists())
