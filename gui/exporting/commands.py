"""The commands of the Export menu."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from ...engine.evaluation.scores import Evaluation
from ...engine.findings.findings import Findings
from ...engine.findings.rule_detections import rule_detections
from ...engine.formats.models.model_file import pack_model
from ...engine.formats.models.rule_listing import write_rules_csv
from ...engine.model import Model
from ...engine.runtime.atomic_files import safe_name
from ...engine.runtime.phrases import counted
from ...engine.runtime.progress import Progress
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


class ExportCommands(QObject):
    def __init__(
        self, window: QWidget, state: AppState, controller: Controller, worker: Worker, actions: Actions
    ) -> None:
        super().__init__(window)
        self._window, self._state, self._controller, self._worker = window, state, controller, worker
        self._last_folder: Path | None = None
        actions.export_report.triggered.connect(self._choose_report)
        actions.export_rules.triggered.connect(lambda: self._model("Rules", " rules.csv", write_rules_csv))
        actions.export_model.triggered.connect(lambda: self._model("Model", ".earmark-model", pack_model))
        actions.export_bags.triggered.connect(lambda: self._ask("Bags", " bags.arff", self._bags))
        actions.export_marks.triggered.connect(lambda: self._choose_marks(ANNOTATIONS))
        actions.export_detections.triggered.connect(lambda: self._choose_marks(DETECTIONS))
        actions.export_label.triggered.connect(self._label_fragments)
        actions.export_concept.triggered.connect(self._concept_fragments)

    def _folder(self) -> Path:
        return self._last_folder or self._controller.snapshot.export_folder

    def _ask(self, title: str, ending: str, then: Callable[[Path], None]) -> None:
        suggestion = self._folder() / f"{self._controller.snapshot.project.name}{ending}"
        choose_destination(self._window, title, suggestion, then)

    def _done(self, path: Path, what: str = "") -> None:
        self._last_folder = path.parent
        self._state.message.emit(f"Wrote {what}{path}")

    def _choose_report(self) -> None:
        labels = self._controller.analysis.model.labels
        dialog = ReportDialog(
            [each for each in self._controller.snapshot.species if each.label in labels], self._window
        )

        def ask() -> None:
            chosen, suffix = dialog.labels, dialog.format.currentData()
            self._ask("Report", f" report{suffix}", lambda path: self._report(path, chosen))

        dialog.accepted.connect(ask)
        dialog.open()

    def _report(self, path: Path, labels: list[str]) -> None:
        project = self._controller.project

        def done(evaluation: Evaluation | None) -> None:
            self._controller.show_scores(evaluation)
            self._done(path)

        self._worker.start(
            "Writing the report",
            lambda p: export_report(project, self._controller.analysis, path, p, labels),
            done,
        )

    def _choose_marks(self, first: str) -> None:
        snapshot, project, listed = (
            self._controller.snapshot,
            self._controller.project,
            self._state.detection_choice,
        )

        def ask() -> None:
            what, format_, label = (box.currentData() for box in (dialog.what, dialog.format, dialog.label))
            wanted = MarkSelection(None, dialog.verified.isChecked(), (label,) if label else ())

            def task(out: Path, progress: Progress) -> str:
                found = (
                    rule_detections(self._controller.analysis.findings, progress) if what == RULES else None
                )
                if what == DETECTIONS:
                    found = list_detections(snapshot.detections.found, snapshot.statuses, listed).found
                return export_marks(project, replace(wanted, detections=found), format_, out, progress)

            def start(out: Path) -> None:
                self._worker.start(
                    "Exporting", partial(task, out), lambda words: self._done(out, f"{words} to ")
                )

            if suffix := {"csv": ".csv", "raven-multi": ".txt"}.get(format_):
                self._ask(what.capitalize(), f" {what}{suffix}", start)
            else:
                name = f"{project.name} {what} {format_}"
                choose_folder(
                    self._window,
                    "Choose where to put the new folder",
                    self._folder(),
                    lambda parent: start(_unused(parent, name)),
                )

        dialog = ExportMarksDialog(self._window, snapshot, first, ask)
        dialog.open()

    def _bags(self, path: Path) -> None:
        project, method = self._controller.project, self._state.method
        self._worker.start(
            "Exporting", lambda p: export_arff(project, method, path, p), lambda _: self._done(path)
        )

    def _model(self, title: str, ending: str, write: Callable[[Model, Path], None]) -> None:
        model = self._state.model
        assert model

        def start(path: Path) -> None:
            self._worker.start("Exporting", lambda _: write(model, path), lambda _: self._done(path))

        self._ask(title, ending, start)

    def _label_fragments(self) -> None:
        if (label := self._state.selection.label) is not None:
            findings, dataset = self._controller.analysis.findings, self._controller.analysis.dataset
            self._fragments(label, findings, lambda: label_sounds(findings, dataset, label))

    def _concept_fragments(self) -> None:
        if (concept := self._state.selection.concept) is not None:
            findings = self._controller.analysis.findings
            self._fragments(concept, findings, lambda: concept_sounds(findings, concept))

    def _fragments(self, name: str, findings: Findings, find: Callable[[], list[tuple[str, int]]]) -> None:
        def start(parent: Path) -> None:
            folder = _unused(parent, name)
            self._worker.start(
                "Writing fragments",
                lambda progress: export_fragments(findings, find(), folder, progress),
                lambda written: self._done(folder, f"{counted(written, 'fragment')} to "),
            )

        choose_folder(self._window, "Choose where to put the folder of sounds", self._folder(), start)


def _unused(parent: Path, name: str) -> Path:
    candidates = (parent / f"{safe_name(name)}{f'_{n}' if n > 1 else ''}" for n in count(1))
    return next(candidate for candidate in candidates if not candidate.exists())
