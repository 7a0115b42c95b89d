"""Running the engine's long workflows in the worker, and putting their results in the state."""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from importlib import import_module
from itertools import islice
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
    names_a_recording,
    open_single_file,
    relink,
    reload_recordings,
    single_file_of,
)
from .app_state import AppState, Selection
from .last_view import save_view, show_as_left
from .preferences import Preferences
from .worker import Worker

_RULES_IN_VIEW = 8


class Controller(QObject):
    """The starter of long tasks: opening a project, learning, analysing and cross-validating.

    A task may wait behind an edit, so it reads the snapshot when it runs and not when it is asked for.
    """

    table_unclear = Signal(Path, object)
    """A new project has opened without the labels of this table, whose columns the user must pick."""
    file_opened = Signal()
    """An audio file has been opened by itself, to be annotated."""
    leaving = Signal()
    """The project is about to be closed or opened anew, so other workers must stop what they do in it."""

    def __init__(self, state: AppState, worker: Worker, preferences: Preferences) -> None:
        super().__init__(state)
        self._state = state
        self._worker = worker
        self._preferences = preferences
        self._lock = ExitStack()
        # A control that asked for a change goes back to how things are if the change did not happen.
        worker.failed.connect(state.snapshot_changed)
        worker.cancelled.connect(state.snapshot_changed)

    @property
    def snapshot(self) -> Snapshot:
        """The open project's snapshot. A project must be open."""
        assert self._state.snapshot
        return self._state.snapshot

    @property
    def project(self) -> ProjectFolder:
        """The open project, set to record edits under the name that the user has given."""
        return replace(self.snapshot.project, author=self._preferences.author)

    @property
    def analysis(self) -> Analysis:
        """The current model and what it finds. It raises `EarmarkError` if there is none yet."""
        if (analysis := self.snapshot.analysis) is None:
            raise EarmarkError("there are no concepts or rules yet; learn or cluster first")
        return analysis

    @property
    def shelf(self) -> Path:
        """The folder that keeps the boxes of the files that were opened by themselves."""
        return self._preferences.folder / "Single files"

    def create(
        self, folder: Path, source: Path, labels: Path | None, setup: ProjectSetup | None = None
    ) -> None:
        """Make a project in ``folder`` from the data at ``source`` and a table of labels, and open it.

        If the table's columns are ambiguous, the project opens without labels and `table_unclear` is emitted.
        """
        ambiguous = False

        def create(progress: Progress) -> ProjectFolder:
            nonlocal ambiguous
            try:
                return create_project(folder, source, labels, progress, setup=setup)
            except AmbiguousTable:
                ambiguous = True
                unlabelled = replace(setup or ProjectSetup(), folder_labels=False)
                return create_project(folder, source, labels=None, progress=progress, setup=unlabelled)

        def ask_about_table() -> None:
            if ambiguous:
                self.table_unclear.emit(labels, setup.table if setup else None)

        self.open_made(create, then=ask_about_table)

    def open(self, path: Path, *, then: Callable[[], object] = lambda: None) -> None:
        """Open a project's folder or an audio file, in place of whatever is open, and call ``then``."""
        if names_a_recording(path):
            self.open_file(path, then=then)
        else:
            self.open_made(lambda _: ProjectFolder.open(path), then)

    def open_file(self, file: Path, *, then: Callable[[], object] = lambda: None) -> None:
        """Open an audio file by itself, with any boxes that were drawn on it before, and call ``then``."""

        def opened() -> None:
            self.file_opened.emit()
            then()

        self.open_made(lambda progress: open_single_file(file, self.shelf, progress), opened)

    def open_example(self, name: str = BIRDS) -> None:
        """Open an example project. It is built the first time, and after that reopens as it was left."""
        folder_name = "Example.earmark" if name == BIRDS else f"Example {name}.earmark"
        folder = self._preferences.folder / folder_name

        def open_or_create(progress: Progress) -> ProjectFolder:
            if folder.exists():
                return ProjectFolder.open(folder)
            return create_named_example(folder, name, progress)

        self.open_made(open_or_create)

    def close(self) -> None:
        """Close the project, after saving waiting edits and cancelling any long task."""
        self.leaving.emit()
        self._worker.wind_up()
        save_view(self._state)
        self._state.show(None)
        self._lock.close()

    def learn(self) -> None:
        """Learn a new model with the project's method, or cluster if there are no labels to learn."""
        if self._state.model or self.snapshot.recordings.label_counts:
            self._new_model(
                "Learning", lambda project, progress: learn(project, self.snapshot.method, progress)
            )
        else:
            self.cluster()  # With no labels, it is all that can be learnt.

    def relearn_label(self) -> None:
        """Learn the selected label's rules again."""
        if (label := self._state.selection.label) is not None:
            self._new_model(
                "Learning", lambda project, progress: relearn_label(project, self.analysis, label, progress)
            )

    def import_model(self, path: Path) -> None:
        """Import a model file, and make it the current model."""
        self._new_model("Importing", lambda project, progress: import_model(project, path, progress))

    def cluster(self) -> None:
        """Group the sounds into concepts without using labels, and show the first new concept."""
        known = set(self._state.model.concepts if self._state.model else ())

        def select_first_new() -> None:
            new = (concept for concept in self.analysis.model.concepts if concept not in known)
            self._state.select(concept=next(new, None))
            self._state.panel_wanted.emit("Concepts")

        self._new_model(
            "Clustering",
            lambda project, progress: cluster(
                project, self.snapshot.method, progress, self.snapshot.analysis
            ),
            select_first_new,
        )

    def cross_validate(self, group_by: str | None = None) -> None:
        """Score the current model's method on held-out recordings, unless a long task is running.

        ``group_by`` names what keeps recordings in one fold. By default it is the project's own choice.
        """
        if self._state.findings and not self._worker.blocking:
            project = self.project
            self._worker.start(
                "Cross-validating",
                lambda progress: held_out_scores(
                    project, self.analysis.model, self.analysis.dataset, progress, group_by=group_by
                ),
                self.show_scores,
            )

    def show_scores(self, evaluation: Evaluation | None) -> None:
        """Put held-out scores in the snapshot."""
        self._state.show(with_scores(self.snapshot, evaluation))

    def reload(self) -> None:
        """Read the recordings' folder again, bringing in any new files."""

        def reload(project: ProjectFolder, progress: Progress) -> str:
            return f"Found {counted(reload_recordings(project, progress), 'new recording')}."

        self._update_recordings(reload)

    def relink(self, folder: Path) -> None:
        """Point the project at the folder that its recordings have moved to."""
        self._update_recordings(lambda project, progress: relink(project, folder, progress))

    def _update_recordings(self, work: Callable[[ProjectFolder, Progress], str]) -> None:
        """Run ``work``, which may change the recordings and returns a message, and analyse them afresh."""
        project = self.project

        def task(progress: Progress) -> tuple[str, Snapshot]:
            message = work(project, progress)
            return message, read_snapshot(project, self._state.model, self.snapshot)

        def done(result: tuple[str, Snapshot]) -> None:
            message, snapshot = result
            self._state.show(snapshot)
            self._state.message.emit(message)
            self.analyse()

        self._worker.start("Updating", task, done)

    def analyse(self) -> None:
        """Find the current model's concepts in the recordings."""
        project = self.project

        def task(progress: Progress) -> Snapshot:
            model = self._state.model
            analysis = analyse(project, model, progress) if model else None
            return _with_portraits(read_snapshot(project, analysis, self.snapshot))

        if self._state.model:
            self._worker.start(f"Finding {self.snapshot.source.medium.parts}", task, self._state.show)

    def _new_model(
        self,
        title: str,
        make: Callable[[ProjectFolder, Progress], Analysis],
        then: Callable[[], None] = lambda: None,
    ) -> None:
        """Run ``make`` in the worker, show the model that it makes, and call ``then``."""
        project = self.project

        def done(snapshot: Snapshot) -> None:
            before, selection = self._state.model, self._state.selection
            if not (before and snapshot.model and before.method == snapshot.model.method):
                # Under another method, the ids of rules and concepts may mean something else.
                selection = Selection(recording=selection.recording, label=selection.label)
            self._state.show(snapshot, selection)
            self._state.message.emit(f"{snapshot.history[-1].summary}.")
            then()

        self._worker.start(
            title,
            lambda progress: _with_portraits(
                read_snapshot(project, make(project, progress), self._state.snapshot)
            ),
            done,
        )

    def open_made(
        self, get_project: Callable[[Progress], ProjectFolder], then: Callable[[], object] = lambda: None
    ) -> None:
        """Get a project in the worker, show it as it was last left, and call ``then``."""
        self.leaving.emit()
        self._worker.wind_up()
        save_view(self._state)

        def task(progress: Progress) -> tuple[Snapshot, dict[str, Any]]:
            # Or the window would stall for these, as it locks the project and first plays a sound.
            for module in ("filelock", "scipy.signal"):
                import_module(module)
            project = get_project(progress)
            model = None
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
            if not self._take_lock(snapshot.project):
                return
            save_view(self._state)
            self._preferences.add_recent(
                single_file_of(snapshot.project) if snapshot.single_file else snapshot.project.folder
            )
            show_as_left(self._state, snapshot, view)
            if snapshot.example and not (snapshot.model or snapshot.history or snapshot.searches):
                self.learn()
            else:
                self.analyse()
            then()

        self._worker.start("Opening", task, done)

    def _take_lock(self, project: ProjectFolder) -> bool:
        """Lock a project for this window, and return whether that worked.

        Two windows on one project would each show it without the other's edits.
        """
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


def _with_portraits(snapshot: Snapshot) -> Snapshot:
    """Return a snapshot, having picked the pictures of its first rules, or the window would stall to."""
    if findings := snapshot.findings:
        for rule in islice(findings.model.rules, _RULES_IN_VIEW):
            for concept in rule.concepts:
                findings.portrait(concept)
    return snapshot
