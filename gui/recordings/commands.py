"""The commands about the recordings as a whole: their summary, their channel and zone, and where they are."""

from pathlib import Path
from zoneinfo import available_timezones

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QCompleter, QLineEdit, QSpinBox, QWidget

from ...engine.workflows.setup import (
    MOST_CHANNELS,
    RecordingSummary,
    set_recording_settings,
    summarise_project,
)
from ..state.actions import Actions
from ..state.app_state import AppState
from ..state.controller import Controller
from ..state.editor import Editor
from ..state.worker import Worker
from ..widgets.file_chooser import choose_folder
from ..widgets.form import FormDialog
from .summary_dialog import RecordingSummaryDialog


class RecordingCommands(QObject):
    """The handlers of the commands that summarise and relink recordings, and set channel and time zone."""

    def __init__(
        self,
        window: QWidget,
        state: AppState,
        controller: Controller,
        editor: Editor,
        worker: Worker,
        actions: Actions,
    ) -> None:
        super().__init__(window)
        self._window = window
        self._state = state
        self._controller = controller
        self._editor = editor
        self._worker = worker
        actions.summary.triggered.connect(self._show_summary)
        actions.recording_settings.triggered.connect(self._edit_settings)
        actions.relink.triggered.connect(
            lambda: choose_folder(
                window, "Choose the folder that the recordings are in now", Path.home(), controller.relink
            )
        )

    def _show_summary(self) -> None:
        project = self._controller.project

        def show(summary: RecordingSummary) -> None:
            ids = {
                recording.path: recording.id for recording in self._controller.snapshot.recordings.values()
            }
            dialog = RecordingSummaryDialog(summary, self._window)
            dialog.chosen.connect(lambda path: self._state.select(recording=ids[path]))
            dialog.open()

        self._worker.start("Checking", lambda progress: summarise_project(project, progress), show)

    def _edit_settings(self) -> None:
        snapshot = self._controller.snapshot
        channel = QSpinBox(maximum=MOST_CHANNELS, value=snapshot.source.library.channel)
        channel.setSpecialValueText("The mean of all")
        zone = QLineEdit(str(snapshot.zone or ""), placeholderText="Such as Europe/Paris or UTC+2")
        completer = QCompleter(sorted(available_timezones()), zone)
        completer.setFilterMode(Qt.MatchFlag.MatchContains)
        completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        zone.setCompleter(completer)
        FormDialog(
            self._window,
            title="Channel and time zone",
            advice="The channel is used for pictures, listening and learning; a mono file has only one. "
            "Times in file names are taken to be in this zone, and all are shown in it. Most recorders "
            "ignore summer time, so give the offset that their clocks were set to.",
            fields={"Channel": channel, "Time zone": zone},
            then=lambda: self._editor.edit_project(set_recording_settings, channel.value(), zone.text()),
        ).open()
