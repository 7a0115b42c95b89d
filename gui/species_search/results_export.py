"""Saving the results, as tables for R or as a report, each in one step."""

from pathlib import Path

from PySide6.QtWidgets import QWidget

from ...engine.project.project_folder import ProjectFolder
from ...engine.runtime.atomic_files import safe_name
from ...engine.runtime.progress import Progress
from ...engine.workflows.exporting import export_report
from ...engine.workflows.learning import analyse
from ...engine.workflows.occupancy import (
    HistoryChoice,
    current_records,
    detection_history,
    season_days,
    tables_beside,
    write_tables,
)
from ..state.app_state import AppState
from ..state.editor import Editor
from ..widgets.file_chooser import choose_destination


class ResultsExport:
    """Asks for a file's name, and writes it in the worker.

    The editor takes the task, since bringing the detections up to date with the rules is an edit.
    """

    def __init__(self, page: QWidget, state: AppState, editor: Editor) -> None:
        self._page, self._state, self._editor = page, state, editor
        self._last_folder: Path | None = None
        state.project_changed.connect(self._forget_folder)

    def tables(self, label: str, days: int, verified_only: bool) -> None:
        """Save a label's 1/0/NA table, with the other tables beside it."""

        def start(path: Path) -> None:
            def write(project: ProjectFolder, progress: Progress) -> None:
                paths = tables_beside(path)
                season = season_days(current_records(project, progress), HistoryChoice(label))
                write_tables(detection_history(season, days, verified_only), paths)

            beside = ", with the effort, the songs and the site list beside it"
            self._editor.submit(write, then=lambda _: self._announce(path, beside))

        choose_destination(self._page, "Occupancy table", self._folder() / f"{safe_name(label)}.csv", start)

    def report(self, label: str, suffix: str) -> None:
        """Save the report on one label, in the format that a suffix names."""

        def start(path: Path) -> None:
            def write(project: ProjectFolder, progress: Progress) -> None:
                snapshot = self._state.snapshot
                assert snapshot
                analysis, model = snapshot.analysis, snapshot.model
                if analysis is None and model and label in model.labels:
                    analysis = analyse(project, model, progress)
                export_report(
                    project, analysis, path, progress, labels=[label], naming=self._state.names.naming
                )

            self._editor.submit(write, then=lambda _: self._announce(path))

        choose_destination(self._page, "Report", self._folder() / f"{safe_name(label)} report{suffix}", start)

    def _forget_folder(self) -> None:
        self._last_folder = None

    def _folder(self) -> Path:
        assert self._state.snapshot
        return self._last_folder or self._state.snapshot.export_folder

    def _announce(self, path: Path, more: str = "") -> None:
        self._last_folder = path.parent
        self._state.message.emit(f"Wrote {path}{more}")
        self._state.written.emit(path)
