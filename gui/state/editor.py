"""Saves the user's edits one after another, and shows what each did."""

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
    """``then`` is called with the edit's result, once it has been saved and shown."""

    def __init__(self, state: AppState, controller: Controller, worker: Worker) -> None:
        super().__init__(state)
        self._state, self._controller, self._worker = state, controller, worker

    def change(self, workflow: Callable[..., Any], *arguments: Any, then: Then | None = None) -> None:
        """Call ``workflow(project, *arguments)``."""
        self.submit(lambda project, _: workflow(project, *arguments), then)

    def correct(self, workflow: Callable[..., Analysis], *arguments: Any, then: Then | None = None) -> None:
        """Call ``workflow(project, analysis, *arguments, progress)``, which changes the model."""
        self.submit(lambda project, p: workflow(project, self._controller.analysis, *arguments, p), then)

    def undo(self) -> None:
        self.change(
            lambda project: self._controller.snapshot.undoable and project.undo(), then=self._say("Undone")
        )

    def redo(self) -> None:
        self.change(
            lambda project: self._controller.snapshot.redoable and project.redo(), then=self._say("Redone")
        )

    def submit(self, edit: Callable[[ProjectFolder, Progress], Any], then: Then | None = None) -> None:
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
            other_data = (snapshot.record, snapshot.source) != (before.record, before.source)
            if snapshot.analysis is None and (before.analysis or other_data):
                self._controller.analyse()

        self._worker.start("Saving", task, done, quick=True)

    def _say(self, what: str) -> Then:
        return lambda summary: summary and self._state.message.emit(f"{what}: {summary}")
