"""The commands that bring files in, and what happens to files that are dropped on the window."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QApplication, QMessageBox, QWidget

from ...engine.formats.reading import SUFFIXES
from ...engine.formats.scans.reading import scan_folder_of
from ...engine.media.folders import AUDIO_SUFFIXES, IMAGE_SUFFIXES, find_files
from ...engine.project.project_folder import ProjectFolder
from ...engine.runtime.phrases import counted
from ...engine.runtime.progress import Progress
from ...engine.workflows.importing import (
    FileKind,
    ImportOptions,
    apply_import,
    import_files,
    import_scan,
    inspect_path,
    outward_kind,
)
from ..state.actions import Actions
from ..state.app_state import AppState
from ..state.controller import Controller
from ..state.editor import Editor
from ..state.worker import Worker
from ..widgets.file_chooser import choose_file, choose_files, choose_folder, choose_table
from ..widgets.messages import show_message, window_words
from .dialog import ImportDialog

_PATTERNS = " ".join(f"*{suffix}" for suffix in (*SUFFIXES, ".TextGrid"))  # Some systems mind the case.
_KINDS = f"Tables and annotations ({_PATTERNS});;All files (*)"
_MOST_WARNINGS_SHOWN = 9
_StartProject = Callable[[Path, Path | None], None]


class ImportCommands(QObject):
    """The handlers of the commands that import and inspect files, and of files dropped on the window.

    ``start_project`` offers a new project on a folder, with its labels if there are any.
    """

    def __init__(
        self,
        window: QWidget,
        state: AppState,
        controller: Controller,
        editor: Editor,
        worker: Worker,
        actions: Actions,
        start_project: _StartProject,
    ) -> None:
        super().__init__(window)
        self._window = window
        self._state = state
        self._controller = controller
        self._editor = editor
        self._worker = worker
        self._start_project = start_project
        actions.import_files.triggered.connect(
            lambda: choose_files(window, "Import", self._start_folder(), then=self._take, kinds=_KINDS)
        )
        actions.import_folder.triggered.connect(
            lambda: choose_folder(
                window,
                "Import a folder of results",
                self._start_folder(),
                lambda folder: self.preview([folder]),
            )
        )
        actions.import_species.triggered.connect(self._import_species)
        actions.inspect.triggered.connect(
            lambda: choose_file(window, "Inspect a file", self._start_folder(), self._inspect)
        )
        state.import_wanted.connect(lambda path: self.preview([path]))
        controller.table_unclear.connect(lambda table, options: self.preview([table], options))
        window.setAcceptDrops(True)
        window.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent, /) -> bool:
        if not isinstance(event, QDropEvent):
            return False
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        if not paths or self._worker.blocking:
            return False
        event.acceptProposedAction()
        if event.type() == QEvent.Type.Drop:
            self._take(paths)
        return True

    def preview(self, files: Sequence[Path], options: ImportOptions | None = None) -> None:
        """Show what importing files would do, and import them if the user agrees.

        A scan's results need no choices, so they are imported at once.
        """
        scans = {scan_folder_of(file) for file in files}
        if len(scans) == 1 and (scan := scans.pop()):
            self._editor.submit(
                lambda project, progress: import_scan(project, scan, progress), self._show_detections
            )
            return
        recordings = [recording.path for recording in self._controller.snapshot.recordings.values()]
        dialog = ImportDialog(self._controller.project, files, recordings, self._window, options)

        def start() -> None:
            plan, warnings = dialog.plan, dialog.warnings

            def save(project: ProjectFolder, progress: Progress) -> str:
                assert plan
                for warning in warnings:
                    progress.warn(warning)
                return apply_import(project, plan, progress)

            def done(summary: str) -> None:
                self._state.message.emit(summary)
                if plan and len(plan.marks.detections):
                    self._state.panel_wanted.emit("Detections")

            self._editor.submit(save, done)

        dialog.accepted.connect(start)
        dialog.open()

    def _show_detections(self, summary: str) -> None:
        self._state.message.emit(summary)
        self._state.panel_wanted.emit("Detections")

    def _take(self, paths: list[Path]) -> None:
        """Find out in the background what was dropped or chosen, and then act on it."""
        snapshot = self._state.snapshot
        own_folder = snapshot.source.library.folder if snapshot and not snapshot.single_file else None

        def look(progress: Progress) -> tuple[dict[Path, FileKind], list[Path]]:
            kinds = {path: outward_kind(path) for path in paths}
            return kinds, [path for path in paths if _is_new_source(path, kinds[path], own_folder, progress)]

        def act(found: tuple[dict[Path, FileKind], list[Path]]) -> None:
            # Opening a project winds up the worker, which must first be done with this task.
            QTimer.singleShot(0, self, lambda: self._act_on(*found))

        self._worker.start("Looking", look, act, quick=True)

    def _act_on(self, kinds: dict[Path, FileKind], sources: list[Path]) -> None:
        """Open, import, inspect or start a project from some paths, whichever suits them.

        ``sources`` are those among them that a new project could be started from.
        """
        paths = list(kinds)
        first = paths[0]
        sounds = [path for path in paths if kinds[path] is FileKind.AUDIO]
        others = [path for path in paths if path not in sounds and path not in sources]
        if kinds[first] is FileKind.PROJECT:
            self._controller.open(first)
        elif sources:
            self._start_project(sources[0], next(iter(others), None))
        elif sounds:
            self._open_sounds(sounds, others)
        elif self._state.snapshot is None or kinds[first] is FileKind.IMAGE:
            self._inspect(first)
        elif kinds[first] is FileKind.MODEL and len(paths) == 1:
            self._controller.import_model(first)
        else:
            self.preview(paths)

    def _open_sounds(self, sounds: list[Path], tables: list[Path]) -> None:
        """Go to a sound in the open project, or else open it by itself. Several call for a project."""

        def import_tables() -> None:
            if tables:
                self.preview(tables)

        if len(sounds) > 1:
            self._start_project(sounds[0].parent, next(iter(tables), None))
        elif (recording := self._recording_at(sounds[0])) is None:
            self._controller.open_file(sounds[0], then=import_tables)
        else:
            self._state.select(label=None, recording=recording)
            self._state.message.emit(f"{sounds[0].name} is in this project.")
            self._state.panel_wanted.emit("Recordings")
            import_tables()

    def _recording_at(self, file: Path) -> int | None:
        """Return the id that a file has in the user's open project, if it is in it."""
        if (snapshot := self._state.snapshot) is None or snapshot.single_file:
            return None
        library = snapshot.source.library
        namesakes = (each for each in snapshot.recordings.values() if each.path.endswith(file.name))
        return next(
            (each.id for each in namesakes if library.file(each.path).resolve() == file.resolve()), None
        )

    def _start_folder(self) -> Path:
        """Return where file dialogs start: beside the recordings, or at home if no project is open."""
        return self._state.snapshot.source.library.folder.parent if self._state.snapshot else Path.home()

    def _import_species(self) -> None:
        def start(table: Path) -> None:
            self._editor.submit(
                lambda project, progress: import_files(
                    project, [table], progress, ImportOptions(kind="species")
                )
            )

        choose_table(
            QApplication.activeModalWidget() or self._window,
            "Import a species list",
            self._start_folder(),
            start,
        )

    def _inspect(self, file: Path) -> None:
        def task(progress: Progress) -> str:
            inspection = inspect_path(file, ImportOptions(), progress)
            warnings = [f"\nWarning: {warning}" for warning in inspection.facts["warnings"]]
            if len(warnings) > _MOST_WARNINGS_SHOWN:
                more = counted(len(warnings) - _MOST_WARNINGS_SHOWN, "more warning")
                warnings[_MOST_WARNINGS_SHOWN:] = [f"\nImporting it shows {more}."]
            return window_words("\n".join([file.name, "", *inspection.lines(), *warnings]))

        self._worker.start(
            "Inspecting", task, lambda text: show_message(self._window, text, QMessageBox.Icon.Information)
        )


def _is_new_source(path: Path, kind: FileKind, own_folder: Path | None, progress: Progress) -> bool:
    """Return whether a path holds data for a new project, rather than tables for the open one.

    Programs leave their results beside the audio, so the open project's own folder is one of tables.
    """
    if kind is not FileKind.FOLDER:
        return kind in (FileKind.BAGS, FileKind.ARRAY)
    if own_folder:
        here, own = path.resolve(), own_folder.resolve()
        if (here.is_relative_to(own) or own.is_relative_to(here)) and find_files(path, SUFFIXES, progress):
            return False
    return bool(find_files(path, (*AUDIO_SUFFIXES, *IMAGE_SUFFIXES), progress))
