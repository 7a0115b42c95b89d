"""Saves the user's edits one after another, and shows what each did."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QObject

from ...engine.core.errors import InputError
from ...engine.project.models import saved_model
from ...engine.project.project_folder import ProjectFolder
from ...engine.runtime.progress import Progress
from ...engine.workflows.learning.analysis import Analysis, analyse, still_holds
from .app_state import AppState
from .contents import Contents, read_contents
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
            lambda project: self._controller.contents.undoable and project.undo(), then=self._say("Undone")
        )

    def redo(self) -> None:
        self.change(
            lambda project: self._controller.contents.redoable and project.redo(), then=self._say("Redone")
        )

    def submit(self, edit: Callable[[ProjectFolder, Progress], Any], then: Then | None = None) -> None:
        if self._state.contents is None:
            return
        project = self._controller.project

        def task(progress: Progress) -> tuple[Any, Contents | None]:
            if self._controller.contents.project != project:
                return None, None  # Another project was being opened when this was asked for.
            result = edit(project, progress)
            if isinstance(result, Analysis):
                return result, read_contents(project, result, self._controller.contents)
            return result, self._reread(project, progress)

        def done(outcome: tuple[Any, Contents | None]) -> None:
            (result, contents), before = outcome, self._controller.contents
            if contents is None:
                return
            self._state.show(contents)
            if len(contents.history) > len(before.history):
                self._state.message.emit(f"Saved. {contents.history[-1].summary}")
            if then:
                then(result)
            if contents.analysis is None and (
                before.analysis or (contents.record, contents.library) != (before.record, before.library)
            ):
                self._controller.analyse()

        self._worker.start("Saving", task, done, quick=True)

    def _reread(self, project: ProjectFolder, progress: Progress) -> Contents:
        """The edit is saved by now, so nothing here may be cancelled. Reading audio is left for later."""
        before, record = self._controller.contents, project.current_model()
        analysis = before.analysis
        try:
            model = record and saved_model(project, record, before.model)
        except InputError as error:
            progress.warn(str(error))
            model = None
        if model and analysis and still_holds(project, analysis, model):
            return read_contents(project, analyse(project, model, Progress(), analysis), before)
        return read_contents(project, model, known=before)

    def _say(self, what: str) -> Then:
        return lambda summary: summary and self._state.message.emit(f"{what}: {summary}")
