"""Runs the engine's long workflows in the worker and puts their results in the state."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject

from ..engine.core.errors import EarmarkError, InputError
from ..engine.core.phrases import counted
from ..engine.core.progress import Progress
from ..engine.core.scores import Evaluation
from ..engine.project.store import Project
from ..engine.workflows.analysis import Analysis, analyse
from ..engine.workflows.cluster import cluster
from ..engine.workflows.create import add_new_recordings, create_project
from ..engine.workflows.evaluate import grouping, held_out_scores
from ..engine.workflows.example import BIRDS, create_named_example
from ..engine.workflows.import_model import import_model
from ..engine.workflows.learn import learn, relearn_label
from ..engine.workflows.models import model_if_any
from .contents import Contents, read_contents
from .preferences import Preferences
from .state import AppState, Selection
from .worker import Worker

_VIEW = ("recording", "label", "rule", "concept")


class Controller(QObject):
    """A task may wait behind an edit, so it reads the contents when it runs and not when it is asked for."""

    def __init__(self, state: AppState, worker: Worker, preferences: Preferences) -> None:
        super().__init__(state)
        self._state, self._worker, self._preferences = state, worker, preferences
        # A control that asked for a change goes back to how things are if the change did not happen.
        worker.failed.connect(state.contents_changed)
        worker.cancelled.connect(state.contents_changed)

    @property
    def contents(self) -> Contents:
        assert self._state.contents
        return self._state.contents

    @property
    def project(self) -> Project:
        """Under the name that the user has given."""
        return replace(self.contents.project, author=self._preferences.author)

    @property
    def analysis(self) -> Analysis:
        if (analysis := self.contents.analysis) is None:
            raise EarmarkError("there are no concepts or rules yet; learn or cluster first")
        return analysis

    def create(self, folder: Path, source: Path, labels: Path | None) -> None:
        self._open(lambda progress: create_project(folder, source, labels, progress))

    def open(self, folder: Path) -> None:
        self._open(lambda _: Project.open(folder))

    def open_example(self, name: str = BIRDS) -> None:
        """Build the example the first time; after that it reopens as it was left."""
        folder = self._preferences.folder / (
            "Example.earmark" if name == BIRDS else f"Example {name}.earmark"
        )
        self._open(
            lambda progress: (
                Project.open(folder) if folder.exists() else create_named_example(folder, name, progress)
            )
        )

    def close(self) -> None:
        self._worker.wind_up()
        self._save_view()
        self._state.show(None)

    def learn(self) -> None:
        if self._state.model or any(recording.labels for recording in self.contents.recordings.values()):
            self._new_model("Learning", lambda project, p: learn(project, self.contents.method, p))
        else:
            self.cluster()  # With no labels, it is all that can be learnt.

    def relearn_label(self) -> None:
        if (label := self._state.selection.label) is not None:
            self._new_model("Learning", lambda project, p: relearn_label(project, self.analysis, label, p))

    def import_model(self, path: Path) -> None:
        self._new_model("Importing", lambda project, p: import_model(project, path, p))

    def cluster(self) -> None:
        known = set(self._state.model.concepts if self._state.model else ())

        def show_first() -> None:
            self._state.select(
                concept=next((c for c in self.analysis.model.concepts if c not in known), None)
            )
            self._state.panel_wanted.emit("Concepts")

        self._new_model(
            "Clustering",
            lambda project, p: cluster(project, self.contents.method, p, self.contents.analysis),
            show_first,
        )

    def cross_validate(self, group_by: str | None = None) -> None:
        if self._state.analysis and not self._worker.blocking:
            project = self.project
            self._worker.start(
                "Cross-validating",
                lambda p: held_out_scores(project, self.analysis, p, group_by),
                self.show_scores,
            )

    def show_scores(self, evaluation: Evaluation | None) -> None:
        self._state.show(
            replace(self.contents, evaluation=evaluation, stale_scores=False, group_by=grouping(self.project))
        )

    def reload(self) -> None:
        project = self.project

        def done(result: tuple[int, Contents]) -> None:
            self._state.show(result[1])
            self._state.message.emit(f"Found {counted(result[0], 'new recording')}.")
            self.analyse()

        self._worker.start(
            "Updating",
            lambda p: (add_new_recordings(project, p), read_contents(project, self._state.model)),
            done,
        )

    def analyse(self) -> None:
        """Find the current model's concepts in the recordings."""
        project = self.project

        def task(progress: Progress) -> Contents:
            model = self._state.model
            return read_contents(project, model and analyse(project, model, progress))

        if self._state.model:
            self._worker.start(f"Finding {self.contents.medium.parts}", task, self._state.show)

    def _new_model(
        self,
        title: str,
        make: Callable[[Project, Progress], Analysis],
        then: Callable[[], None] = lambda: None,
    ) -> None:
        project = self.project

        def done(contents: Contents) -> None:
            before, selection = self._state.model, self._state.selection
            if not (before and contents.model and before.method == contents.model.method):
                selection = Selection(
                    selection.recording, selection.label
                )  # Ids may mean something else now.
            self._state.show(contents, selection)
            self._state.message.emit(f"{contents.history[-1].summary}.")
            then()

        self._worker.start(
            title, lambda p: read_contents(project, make(project, p), self._state.contents), done
        )

    def _open(self, get_project: Callable[[Progress], Project]) -> None:
        self._worker.wind_up()
        self._save_view()

        def task(progress: Progress) -> tuple[Contents, dict[str, Any]]:
            project, model = get_project(progress), None
            try:
                model = model_if_any(project)
            except EarmarkError as error:
                progress.warn(f"{error}. Press Learn to make new rules.")
            return read_contents(project, model), project.setting("view", {})

        def done(result: tuple[Contents, dict[str, Any]]) -> None:
            contents, view = result
            self._save_view()
            self._preferences.add_recent(contents.project.folder)
            kept = _VIEW if view.get("model") == _model_id(contents) else _VIEW[:2]
            self._state.show(contents, Selection(**{key: view[key] for key in kept if key in view}))
            if contents.example and not contents.model and not contents.history:
                self.learn()
            else:
                self.analyse()

        self._worker.start("Opening", task, done)

    def _save_view(self) -> None:
        if contents := self._state.contents:
            view = {key: getattr(self._state.selection, key) for key in _VIEW}
            with suppress(InputError):  # A read-only project can still be looked at.
                contents.project.set_setting("view", {**view, "model": _model_id(contents)})


def _model_id(contents: Contents) -> int | None:
    return contents.record and contents.record.id
