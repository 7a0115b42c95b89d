"""The commands about the recordings as a whole: their summary, their channel and zone, and where they are."""

from pathlib import Path
from zoneinfo import available_timezones

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QCompleter, QLineEdit, QSpinBox, QWidget

from ..engine.workflows.intake import Intake, take_stock
from ..engine.workflows.recording_settings import MOST_CHANNELS, set_recording_settings
from .actions import Actions
from .controller import Controller
from .dialogs.file_chooser import choose_folder
from .dialogs.form import FormDialog
from .dialogs.intake import IntakeDialog
from .editor import Editor
from .state import AppState
from .worker import Worker


class RecordingCommands(QObject):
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
        self._window, self._state, self._controller = window, state, controller
        self._editor, self._worker = editor, worker
        actions.intake.triggered.connect(self._intake)
        actions.recording_settings.triggered.connect(self._settings)
        actions.relink.triggered.connect(
            lambda: choose_folder(
                window, "Choose the folder that the recordings are in now", Path.home(), controller.relink
            )
        )

    def _intake(self) -> None:
        project = self._controller.project

        def show(intake: Intake) -> None:
            ids = {recording.path: id_ for id_, recording in self._controller.contents.recordings.items()}
            dialog = IntakeDialog(intake, self._window)
            dialog.chosen.connect(lambda path: self._state.select(recording=ids[path]))
            dialog.open()

        self._worker.start("Checking", lambda progress: take_stock(project, progress), show)

    def _settings(self) -> None:
        contents = self._controller.contents
        channel = QSpinBox(maximum=MOST_CHANNELS, value=contents.library.channel)
        channel.setSpecialValueText("The mean of all")
        zone = QLineEdit(str(contents.zone or ""), placeholderText="Such as Europe/Paris or UTC+2")
        completer = QCompleter(sorted(available_timezones()), zone)
        completer.setFilterMode(Qt.MatchFlag.MatchContains)
        completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        zone.setCompleter(completer)
        FormDialog(
            self._window,
            "Channel and time zone",
            "The channel is used for pictures, listening and learning; a mono file has only one. Times in "
            "file names are taken to be in this zone, and all are shown in it. Most recorders ignore "
            "summer time, "
            "so give the offset that their clocks were set to.",
            {"Channel": channel, "Time zone": zone},
            lambda: self._editor.change(set_recording_settings, channel.value(), zone.text()),
        ).open()
