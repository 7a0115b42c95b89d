"""Runs the engine's long workflows in the worker and puts their results in the state."""

from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal

from ...engine.core.errors import EarmarkError, InputError
from ...engine.evaluation.scores import Evaluation
from ...engine.formats.tables.table import AmbiguousTable
from ...engine.project import settings
from ...engine.project.models import model_if_any
from ...engine.project.project_folder import ProjectFolder
from ...engine.runtime.lock import locked
from ...engine.runtime.phrases import counted
from ...engine.runtime.progress import Progress
from ...engine.snapshot import Snapshot, read_snapshot, with_scores
from ...engine.workflows.evaluating import held_out_scores
from ...engine.workflows.learning import Analysis, analyse, cluster, import_model, learn, relearn_label
from ...engine.workflows.setup import (
    BIRDS,
    ProjectSetup,
    create_named_example,
    create_project,
    relink,
    reload_recordings,
)
from .app_state import AppState, Selection
from .preferences import Preferences
from .worker import Worker

_VIEW = ("recording", "label", "rule", "concept")


class Controller(QObject):
    """A task may wait behind an edit, so it reads the snapshot when it runs and not when it is asked for."""

    table_unclear = Signal(Path)
    """A new project has opened without the labels of this table, whose columns the user must pick."""

    def __init__(self, state: AppState, worker: Worker, preferences: Preferences) -> None:
        super().__init__(state)
        self._state, self._worker, self._preferences = state, worker, preferences
        self._lock = ExitStack()
        # A control that asked for a change goes back to how things are if the change did not happen.
        worker.failed.connect(state.snapshot_changed)
        worker.cancelled.connect(state.snapshot_changed)

    @property
    def snapshot(self) -> Snapshot:
        assert self._state.snapshot
        return self._state.snapshot

    @property
    def project(self) -> ProjectFolder:
        """Under the name that the user has given."""
        return replace(self.snapshot.project, author=self._preferences.author)

    @property
    def analysis(self) -> Analysis:
        if (analysis := self.snapshot.analysis) is None:
            raise EarmarkError("there are no concepts or rules yet; learn or cluster first")
        return analysis

    def create(
        self, folder: Path, source: Path, labels: Path | None, setup: ProjectSetup | None = None
    ) -> None:
        unclear: list[Path | None] = []

        def create(progress: Progress) -> ProjectFolder:
            try:
                return create_project(folder, source, labels, progress, setup)
            except AmbiguousTable:
                unclear.append(labels)
                return create_project(
                    folder, source, None, progress, replace(setup or ProjectSetup(), folder_labels=False)
                )

        self._open(create, lambda: unclear and self.table_unclear.emit(labels))

    def open(self, folder: Path) -> None:
        self._open(lambda _: ProjectFolder.open(folder))

    def open_example(self, name: str = BIRDS) -> None:
        """Build the example the first time; after that it reopens as it was left."""
        folder = self._preferences.folder / (
            "Example.earmark" if name == BIRDS else f"Example {name}.earmark"
        )
        self._open(
            lambda progress: (
                ProjectFolder.open(folder)
                if folder.exists()
                else create_named_example(folder, name, progress)
            )
        )

    def close(self) -> None:
        self._worker.wind_up()
        self._save_view()
        self._state.show(None)
        self._lock.close()

    def learn(self) -> None:
        if self._state.model or self.snapshot.recordings.label_counts:
            self._new_model("Learning", lambda project, p: learn(project, self.snapshot.method, p))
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
            lambda project, p: cluster(project, self.snapshot.method, p, self.snapshot.analysis),
            show_first,
        )

    def cross_validate(self, group_by: str | None = None) -> None:
        if self._state.findings and not self._worker.blocking:
            project = self.project
            self._worker.start(
                "Cross-validating",
                lambda p: held_out_scores(project, self.analysis.model, self.analysis.dataset, p, group_by),
                self.show_scores,
            )

    def show_scores(self, evaluation: Evaluation | None) -> None:
        self._state.show(with_scores(self.snapshot, evaluation))

    def reload(self) -> None:
        self._refind(lambda project, p: f"Found {counted(reload_recordings(project, p), 'new recording')}.")

    def relink(self, folder: Path) -> None:
        self._refind(lambda project, progress: relink(project, folder, progress))

    def _refind(self, work: Callable[[ProjectFolder, Progress], str]) -> None:
        """Do something that may change the audio, and then look at that afresh."""
        project = self.project

        def done(result: tuple[str, Snapshot]) -> None:
            self._state.show(result[1])
            self._state.message.emit(result[0])
            self.analyse()

        self._worker.start(
            "Updating",
            lambda p: (work(project, p), read_snapshot(project, self._state.model, self.snapshot)),
            done,
        )

    def analyse(self) -> None:
        """Find the current model's concepts in the recordings."""
        project = self.project

        def task(progress: Progress) -> Snapshot:
            model = self._state.model
            return read_snapshot(project, model and analyse(project, model, progress), self.snapshot)

        if self._state.model:
            self._worker.start(f"Finding {self.snapshot.source.medium.parts}", task, self._state.show)

    def _new_model(
        self,
        title: str,
        make: Callable[[ProjectFolder, Progress], Analysis],
        then: Callable[[], None] = lambda: None,
    ) -> None:
        project = self.project

        def done(snapshot: Snapshot) -> None:
            before, selection = self._state.model, self._state.selection
            if not (before and snapshot.model and before.method == snapshot.model.method):
                selection = Selection(
                    selection.recording, selection.label
                )  # Ids may mean something else now.
            self._state.show(snapshot, selection)
            self._state.message.emit(f"{snapshot.history[-1].summary}.")
            then()

        self._worker.start(
            title, lambda p: read_snapshot(project, make(project, p), self._state.snapshot), done
        )

    def _open(
        self, get_project: Callable[[Progress], ProjectFolder], then: Callable[[], object] = lambda: None
    ) -> None:
        self._worker.wind_up()
        self._save_view()

        def task(progress: Progress) -> tuple[Snapshot, dict[str, Any]]:
            import_module("scipy.signal")  # Or the window would stall for it when a sound is first played.
            project, model = get_project(progress), None
            try:
                model = model_if_any(project)
            except EarmarkError as error:
                progress.warn(f"{error}. Press Learn to make new rules.")
            snapshot = read_snapshot(project, model)
            folder = snapshot.source.library.folder
            if model is None and not folder.exists():  # With one, analysing says so.
                progress.warn(f"{folder}: is missing; connect its drive, or choose File > Relink")
            return snapshot, project.setting(settings.LAST_VIEW)

        def done(result: tuple[Snapshot, dict[str, Any]]) -> None:
            snapshot, view = result
            if not self._claim(snapshot.project):
                return
            self._save_view()
            self._preferences.add_recent(snapshot.project.folder)
            kept = _VIEW if view.get("model") == _model_id(snapshot) else _VIEW[:2]
            self._state.show(snapshot, Selection(**{key: view[key] for key in kept if key in view}))
            if snapshot.example and not snapshot.model and not snapshot.history:
                self.learn()
            else:
                self.analyse()
            then()

        self._worker.start("Opening", task, done)

    def _claim(self, project: ProjectFolder) -> bool:
        """Two windows on one project would each show it without the other's edits."""
        if self._state.snapshot is None or self._state.snapshot.project != project:
            lock = ExitStack()
            try:
                lock.enter_context(
                    locked(project.folder, "is open in another Earmark window; close it there first")
                )
            except InputError as error:
                self._worker.failed.emit(error)
                return False
            self._lock.close()
            self._lock = lock
        return True

    def _save_view(self) -> None:
        if snapshot := self._state.snapshot:
            view = {key: getattr(self._state.selection, key) for key in _VIEW}
            with suppress(InputError):  # A read-only project can still be looked at.
                snapshot.project.set_setting(settings.LAST_VIEW, {**view, "model": _model_id(snapshot)})


def _model_id(snapshot: Snapshot) -> int | None:
    return snapshot.record and snapshot.record.id
