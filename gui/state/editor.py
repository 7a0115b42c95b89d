"""Saving the user's edits one after another, and showing what each did."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QObject

from ...engine.project.project_folder import ProjectFolder
from ...engine.runtime.progress import Progress
from ...engine.snapshot import Snapshot, read_snapshot, snapshot_after_edit
from ...engine.workflows.learning import Analysis
from .app_state import AppState
from .controller import Controller
from .worker import Worker

Then = Callable[[Any], object]


class Editor(QObject):
    """The one way for a panel to edit the project: it saves in the worker, then updates the snapshot.

    A method's ``then`` is called with the edit's result, once that has been saved and shown.
    """

    def __init__(self, state: AppState, controller: Controller, worker: Worker) -> None:
        super().__init__(state)
        self._state = state
        self._controller = controller
        self._worker = worker

    def edit_project(self, workflow: Callable[..., Any], *arguments: Any, then: Then | None = None) -> None:
        """Queue an edit of the project, made by calling ``workflow(project, *arguments)``."""
        self.submit(lambda project, _: workflow(project, *arguments), then)

    def edit_model(
        self, workflow: Callable[..., Analysis], *arguments: Any, then: Then | None = None
    ) -> None:
        """Queue an edit of the model, made by ``workflow(project, analysis, *arguments, progress)``."""
        self.submit(
            lambda project, progress: workflow(project, self._controller.analysis, *arguments, progress), then
        )

    def undo(self) -> None:
        """Undo the latest edit, if there is one by the time that this has its turn."""

        def undo(project: ProjectFolder) -> str | None:
            return project.undo() if self._controller.snapshot.undoable else None

        self.edit_project(undo, then=lambda summary: self._announce("Undone", summary))

    def redo(self) -> None:
        """Redo the edit that was last undone, if there is one by the time that this has its turn."""

        def redo(project: ProjectFolder) -> str | None:
            return project.redo() if self._controller.snapshot.redoable else None

        self.edit_project(redo, then=lambda summary: self._announce("Redone", summary))

    def submit(self, edit: Callable[[ProjectFolder, Progress], Any], then: Then | None = None) -> None:
        """Queue ``edit(project, progress)``. If it returns an `Analysis`, that becomes the current one."""
        if self._state.snapshot is None:
            return
        project = self._controller.project

        def task(progress: Progress) -> tuple[Any, Snapshot | None]:
            before = self._controller.snapshot
            if before.project != project:
                return None, None  # Another project was being opened when this was asked for.
            result = edit(project, progress)
            if isinstance(result, Analysis):
                return result, read_snapshot(project, result, before)
            return result, snapshot_after_edit(before, progress)

        def done(outcome: tuple[Any, Snapshot | None]) -> None:
            result, snapshot = outcome
            if snapshot is None:
                return
            before = self._controller.snapshot
            self._state.show(snapshot)
            if len(snapshot.history) > len(before.history):
                self._state.message.emit(f"Saved. {snapshot.history[-1].summary}")
            if then:
                then(result)
            model_or_source_changed = (snapshot.record, snapshot.source) != (before.record, before.source)
            if snapshot.analysis is None and (before.analysis or model_or_source_changed):
                self._controller.analyse()

        self._worker.start("Saving", task, done, quick=True)

    def _announce(self, verb: str, summary: str | None) -> None:
        if summary:
            self._state.message.emit(f"{verb}: {summary}")
