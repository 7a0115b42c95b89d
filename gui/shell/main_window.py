"""The window: it makes the parts, places them, and remembers where they were."""

from PySide6.QtCore import QByteArray, QSize, Qt
from PySide6.QtGui import QCloseEvent, QGuiApplication
from PySide6.QtWidgets import QMainWindow, QStackedWidget

from ...engine.core.medium import Medium
from ..charts.commands import ChartCommands
from ..concepts.panel import ConceptsPanel
from ..concepts.similar_panel import SimilarPanel
from ..evaluation.panel import EvaluationPanel
from ..exporting.commands import ExportCommands
from ..feature_bags.map_panel import MapPanel
from ..images.panel import PicturePanel
from ..importing.commands import ImportCommands
from ..labels.panel import LabelsPanel
from ..learning.box_settings_panel import BoxSettingsPanel
from ..learning.models_panel import ModelsPanel
from ..playback.player import Player
from ..projects.commands import ProjectCommands
from ..projects.history_panel import HistoryPanel
from ..recordings.commands import RecordingCommands
from ..recordings.panel import RecordingsPanel
from ..review.panel import ReviewPanel
from ..rules.panel import RulesPanel
from ..season.detections_panel import DetectionsPanel
from ..season.scan_panel import ScanPanel
from ..spectrogram.panel import SpectrogramPanel
from ..state.actions import Actions
from ..state.app_state import AppState
from ..state.controller import Controller
from ..state.editor import Editor
from ..state.loader import Loader
from ..state.preferences import Preferences
from ..state.worker import Worker
from ..widgets.messages import show_error
from ..widgets.theme import THEMES, apply_theme, icon
from ..widgets.thumbnails import Thumbnails
from .crash_log import CrashLog
from .edit_commands import EditCommands
from .menus import build_menus
from .status_bar import StatusBar
from .welcome_page import WelcomePage
from .workspace import LAYOUT_VERSION, Workspace


class MainWindow(QMainWindow):
    def __init__(self, preferences: Preferences) -> None:
        super().__init__()
        self.preferences = preferences
        self._apply_theme()
        self.setWindowIcon(icon("earmark"))
        self.state = state = AppState(self)
        self.worker, self.player = Worker(self), Player(self)
        self.commands = actions = Actions(self)
        self.controller = Controller(state, self.worker, preferences)
        self.thumbnails = Thumbnails(preferences, self)
        self.editor = editor = Editor(state, self.controller, self.worker)
        self.crash_log = CrashLog(self, preferences.folder)
        projects = ProjectCommands(self, state, self.controller, editor, actions, preferences)
        ImportCommands(self, state, self.controller, editor, self.worker, actions, projects.start_from)
        RecordingCommands(self, state, self.controller, editor, self.worker, actions)
        EditCommands(self, state, editor, actions, preferences)
        ExportCommands(self, state, self.controller, self.worker, actions)

        self.charts = ChartCommands(self, state, actions, self.controller, editor, self.worker, preferences)
        self.welcome = WelcomePage(actions, preferences)
        self.spectrogram = SpectrogramPanel(state, actions, editor, self.player, preferences)
        self.picture, self.map = (
            PicturePanel(state, actions),
            MapPanel(state, actions, preferences),
        )
        self._centres = {
            Medium.AUDIO: self.spectrogram,
            Medium.IMAGES: self.picture,
            Medium.FEATURES: self.map,
        }
        self._centre = QStackedWidget()
        for panel in self._centres.values():
            self._centre.addWidget(panel)
        self.recordings = RecordingsPanel(state, actions)
        self.rules = RulesPanel(state, actions, editor, self.player, self.thumbnails)
        self.evaluation = EvaluationPanel(state, actions, self.controller, editor, preferences)
        self.concepts = ConceptsPanel(state, actions, editor, self.player, self.thumbnails)
        self.labels = LabelsPanel(state, actions, editor, self.player)
        self.review = ReviewPanel(state, actions, self.controller, editor, self.worker, self.player)
        self.models = ModelsPanel(state, actions, self.controller, editor, self.worker)
        self.history = HistoryPanel(state, actions)
        self.similar = SimilarPanel(
            state, actions, self.controller, editor, self.worker, self.player, self.thumbnails
        )
        self.box_settings = BoxSettingsPanel(state, editor)
        self.detections = DetectionsPanel(state, actions, editor, self.player)
        self.scan = ScanPanel(state, actions)
        self.workspace = Workspace(
            self._centre,
            {
                "Recordings": self.recordings,
                "Rules": self.rules,
                "Evaluation": self.evaluation,
                "Concepts": self.concepts,
                "Labels": self.labels,
                "Review": self.review,
                "Models": self.models,
                "History": self.history,
                "Similar": self.similar,
                "Box finding": self.box_settings,
                "Detections": self.detections,
                "Scan": self.scan,
            },
        )
        for title, panel in (
            ("Labels", self.labels),
            ("Review", self.review),
            ("Box finding", self.box_settings),
        ):
            self.workspace.docks[title].visibilityChanged.connect(panel.set_active)
        self._pages = QStackedWidget()
        self._pages.addWidget(self.welcome)
        self._pages.addWidget(self.workspace)
        self.setCentralWidget(self._pages)
        self.status = StatusBar(state, self.worker, actions)
        self.setStatusBar(self.status)
        toggles = [dock.toggleViewAction() for dock in self.workspace.docks.values()]
        self.toolbar = build_menus(self, actions, toggles, preferences, self.controller.open)
        self.addToolBar(self.toolbar)

        state.snapshot_changed.connect(self._show_snapshot)
        state.selection_changed.connect(self._enable)
        state.panel_wanted.connect(self.workspace.reveal)
        self.worker.busy_changed.connect(self._enable)
        self.worker.failed.connect(lambda error: show_error(self, error))
        self.welcome.recent_chosen.connect(self.controller.open)
        actions.reset_layout.triggered.connect(self.workspace.reset)
        actions.learn.triggered.connect(lambda: self.workspace.reveal("Rules"))
        actions.cross_validate.triggered.connect(lambda: self.workspace.reveal("Evaluation"))
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._apply_theme)

        if not self.restoreGeometry(preferences.get("geometry", QByteArray())):
            self.resize(self.screen().availableSize().boundedTo(QSize(1440, 880)))
            if self.screen().availableSize().height() < 940:
                self.setWindowState(Qt.WindowState.WindowMaximized)
        self.workspace.restore(preferences.get("layout", QByteArray()))
        self.workspace.grab()  # The first painting is slow, so get it done before the window is up.
        state.show(None)

    @property
    def loaders(self) -> tuple[Loader, ...]:
        audio = (
            self.spectrogram.plot.tiles.loader,
            self.spectrogram.preview,
            self.spectrogram.overview.loader,
        )
        return (self.thumbnails, *audio, self.picture.loader, self.map.loader, self.detections.loader)

    def closeEvent(self, event: QCloseEvent, /) -> None:
        self.setFocus()  # A field saves what was typed in it as it loses the focus.
        self.preferences.set("geometry", self.saveGeometry())
        if self.workspace.arranged:
            self.preferences.set("layout", self.workspace.saveState(LAYOUT_VERSION))
        self.controller.close()
        self.player.shut_down()
        self.worker.shut_down()
        self.scan.worker.shut_down()
        self.charts.close()
        for loader in self.loaders:
            loader.shut_down()
        super().closeEvent(event)

    def _apply_theme(self) -> None:
        apply_theme(self.preferences.get("theme", THEMES[0]))
        self.preferences.changed.emit()

    def _show_snapshot(self) -> None:
        snapshot = self.state.snapshot
        self.setWindowTitle(f"{snapshot.project.name} – Earmark" if snapshot else "Earmark")
        opening = snapshot is not None and self._pages.currentWidget() is self.welcome
        self._pages.setCurrentWidget(self.workspace if snapshot else self.welcome)
        self.toolbar.setVisible(snapshot is not None)
        centre = self._centres[snapshot.source.medium if snapshot else Medium.AUDIO]
        self._centre.setCurrentWidget(centre)
        self.setFocusProxy(centre.plot)  # Where the keys go when a field has finished with them.
        if opening:
            centre.plot.setFocus()
        if snapshot is None:
            self.player.stop()
            self.thumbnails.clear()
        self._enable()

    def _enable(self) -> None:
        self.state.set_editable(not self.worker.blocking)
        self.commands.enable(self.state, self.worker.blocking)
