"""The analysis views and the papers' experiments, in a window beside the main one."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QPushButton, QWidget

from ...engine.catalogue import Method
from ...engine.charts.chart import Chart
from ...engine.charts.listing import VIEWS, make_view
from ...engine.charts.request import ChartRequest
from ...engine.core.errors import EarmarkError
from ...engine.evaluation.scores import ALWAYS_ABSENT
from ...engine.experiments.listing import EXPERIMENTS, run_experiment
from ...engine.reports.plots.kinds import DetailItem
from ...engine.runtime.progress import Progress
from ...engine.workflows.learning import set_next_method
from ..state.actions import Actions
from ..state.app_state import AppState
from ..state.controller import Controller
from ..state.editor import Editor
from ..state.preferences import Preferences
from ..state.worker import Worker
from ..widgets.building_blocks import MARGIN, ElidedLabel, Panel, column, row
from ..widgets.side_window import SideWindow
from ..widgets.task_bar import TaskBar
from .canvas import ChartCanvas
from .detail_list import DetailList
from .naming import named_chart
from .options import ChartOptions
from .saving import save_chart


class ChartKey(NamedTuple):
    """Which chart is meant: one of `EXPERIMENTS` or one of `VIEWS`, by name."""

    experiment: bool
    name: str


class _Run(NamedTuple):
    """The last run of a view or an experiment."""

    result: Chart | str
    """The chart, or why there is none."""
    inputs: object
    """What it was made from, to tell when it is out of date."""


class ChartWindow(SideWindow):
    """A window that lists the views and the experiments, and runs and shows the chosen one.

    A view of the current model is drawn when chosen. Whatever cross-validates waits for Run.
    """

    def __init__(
        self,
        main: QWidget,
        state: AppState,
        actions: Actions,
        controller: Controller,
        editor: Editor,
        worker: Worker,
        preferences: Preferences,
    ) -> None:
        super().__init__(main, "Analysis")
        self._main = main
        self._state = state
        self._controller = controller
        self._editor = editor
        self._worker = worker
        self._keys: list[ChartKey | None] = []
        """The chart in each row of the list, or None for a heading."""
        self._runs: dict[ChartKey, _Run] = {}
        self.chart: Chart | None = None
        """The chart in view, with the species' names."""
        self._made_from: tuple[object, object] = (None, None)
        self._make_list()
        self._make_widgets(actions, preferences)
        self._lay_out()
        self.addActions([actions.cancel])
        self._connect_signals(preferences)
        self.task.follow()

    def _make_list(self) -> None:
        self.list = QListWidget()
        self.list.setAccessibleName("Views and experiments")
        self.list.setFixedWidth(26 * self.fontMetrics().averageCharWidth() + 30)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        for heading, entries in (("This project", VIEWS), ("The papers", EXPERIMENTS)):
            line = QListWidgetItem(heading.upper(), self.list)
            line.setFlags(Qt.ItemFlag.NoItemFlags)
            self.list.addItems([entry.title for entry in entries.values()])
            self._keys.append(None)
            self._keys.extend(ChartKey(experiment=entries is EXPERIMENTS, name=name) for name in entries)

    def _make_widgets(self, actions: Actions, preferences: Preferences) -> None:
        self.options = ChartOptions(preferences)
        self.canvas = ChartCanvas()
        self.details = DetailList()
        self.details.setFixedWidth(270)
        self.run_button = QPushButton("Run")
        self.run_button.setProperty("role", "primary")
        self.reset_button = QPushButton("Reset zoom")
        self.image_button = QPushButton("Save image…")
        self.csv_button = QPushButton("Save CSV…")
        self.title = ElidedLabel("heading")
        self.message = ElidedLabel("quiet")
        self.task = TaskBar(self._worker, actions)
        self.page = Panel()

    def _lay_out(self) -> None:
        self.page.set_content(row(self.canvas, self.details))
        bottom = row(self.message, self.task, self.reset_button, self.image_button, self.csv_button)
        right = column(row(self.title, self.run_button), self.options, self.page, bottom)
        right.setStretchFactor(self.page, 1)
        self.setLayout(row(self.list, right, margin=MARGIN))
        self.resize(self.screen().availableSize().boundedTo(QSize(1300, 780)) - QSize(60, 60))

    def _connect_signals(self, preferences: Preferences) -> None:
        self.list.currentRowChanged.connect(self._choose)
        self.run_button.clicked.connect(self._run)
        self.options.values.returnPressed.connect(self.run_button.click)
        self.reset_button.clicked.connect(self.canvas.reset)
        self.image_button.clicked.connect(lambda: self._save("Image", ".png"))
        self.csv_button.clicked.connect(lambda: self._save("Table", ".csv"))
        self.canvas.chosen.connect(self.details.show_detail)
        self.details.followed.connect(self._follow)
        self.details.adopted.connect(self._adopt)
        self._state.snapshot_changed.connect(self._show)
        self._worker.busy_changed.connect(self._show)
        self._worker.cancelled.connect(lambda: self.message.setText("Cancelled."))
        preferences.changed.connect(self.canvas.follow_theme)
        self._state.project_changed.connect(self._forget_project)

    @property
    def key(self) -> ChartKey:
        """The chart that is chosen in the list."""
        return self._keys[self.list.currentRow()] or ChartKey(experiment=False, name="k")

    def open(self, experiment: bool, name: str) -> None:
        """Come to the front, with the named experiment or view chosen. Only research has the list."""
        research = experiment or VIEWS[name].research
        self.setWindowTitle(f"{'Research' if research else 'Analysis'} – Earmark")
        self.list.setVisible(research)
        self.list.setCurrentRow(self._keys.index(ChartKey(experiment, name)))
        self.show()
        self.raise_()
        self.activateWindow()
        self._choose()

    def _choose(self) -> None:
        """Show the chosen chart, and run it at once if it is a view of the model that is not up to date."""
        self.message.clear()
        self.options.values.clear()
        self._show()
        key = self.key
        waits_for_run = key.experiment or VIEWS[key.name].takes
        if self.isVisible() and not waits_for_run and not self._current_result(key):
            self.run_button.click()

    def _forget_project(self) -> None:
        self._runs = {key: run for key, run in self._runs.items() if key.experiment}
        self.options.values.clear()

    def _inputs(self, key: ChartKey) -> object:
        """Return the parts of the project that a chart depends on.

        A sweep holds until the labels change, and a view of the model until anything does.
        """
        snapshot = self._state.snapshot
        if key.experiment or snapshot is None:
            return None
        model = None if VIEWS[key.name].takes else snapshot.model
        return snapshot.project, snapshot.recordings, model

    def _current_result(self, key: ChartKey) -> Chart | str | None:
        """Return the result of a chart's last run, unless it has had none or that is out of date."""
        run = self._runs.get(key)
        return run.result if run and run.inputs == self._inputs(key) else None

    def _obstacle(self, key: ChartKey) -> str:
        """Return what the user must do before a chart can be run, or "" if nothing."""
        if key.experiment:
            return ""
        if not self._state.snapshot:
            return "Open a project first."
        return "" if VIEWS[key.name].takes or self._state.findings else "Learn first."

    def _show(self) -> None:
        key = self.key
        result = self._current_result(key)
        chart = result if isinstance(result, Chart) else None
        if key.experiment:
            entry = EXPERIMENTS[key.name]
            offered = ["quick", "data"] if entry.needs_data else ["quick"]
            hint = f"Run it again from {entry.source}, beside what was published."
        else:
            entry = VIEWS[key.name]
            offered = [entry.takes]
            if entry.takes:
                hint = "Run cross-validates with the project's settings, and changes nothing."
            else:
                hint = "Run draws it."
        self.options.offer(*offered)
        obstacle = self._obstacle(key)
        self.run_button.setEnabled(not obstacle and not self._worker.blocking)
        self.details.adopt_button.setEnabled(not self._worker.blocking)
        for button in (self.reset_button, self.image_button, self.csv_button):
            button.setEnabled(chart is not None)
        if (chart, self._state.names) != self._made_from:
            self._made_from = chart, self._state.names
            self.chart = named_chart(chart, self._state.names) if chart and not key.experiment else chart
            self.canvas.show_plots(self.chart.plots if self.chart else ())
            self.details.show_chart(self.chart)
            clickable = chart and not key.experiment
            self.message.setText("Click for the data behind it. Scroll to zoom." if clickable else "")
        self.title.setText(self.chart.title if self.chart else entry.title)
        if chart:
            self.page.show_content()
        else:
            self.page.show_hint(obstacle or (result if isinstance(result, str) else hint))

    def _run(self) -> None:
        key = self.key
        make_chart = self._chart_maker(key)

        def task(progress: Progress) -> _Run:
            inputs = self._inputs(key)
            try:
                return _Run(make_chart(progress), inputs)
            except EarmarkError as error:  # Said in place, since this window may be covering the main one.
                return _Run(f"{error}.", inputs)

        def done(run: _Run) -> None:
            self._runs[key] = run
            self._show()

        self.message.clear()
        self._worker.start(self.title.text(), task, done)

    def _chart_maker(self, key: ChartKey) -> Callable[[Progress], Chart]:
        """Read the options now, and return a function that makes the chart with them in the worker."""
        options, controller = self.options, self._controller
        if key.experiment:
            data = options.data_folder
            quick = options.quick.isChecked()
            return lambda progress: run_experiment(key.name, data, quick, progress).chart
        takes = VIEWS[key.name].takes
        values = options.values.text().replace(",", " ").split() if takes == "values" else []
        ticked = [name for name, box in options.baselines.items() if box.isChecked()] or [ALWAYS_ABSENT]
        baselines = ticked if takes == "baselines" else []
        project = controller.project

        def make_chart(progress: Progress) -> Chart:
            snapshot = controller.snapshot
            request = ChartRequest(
                project,
                method=snapshot.method,
                analysis=snapshot.analysis,
                values=values,
                baselines=baselines,
            )
            return make_view(key.name, request, progress)

        return make_chart

    def _follow(self, item: DetailItem) -> None:
        """Select what an item of the detail list leads to, and bring the main window forward."""
        changes = {key: value for key, value in vars(item).items() if value is not None and key != "text"}
        if item.recording is not None:
            changes.setdefault("instance", None)
        self._state.select(**changes)
        if item.rule or item.concept:
            self._state.panel_wanted.emit("Rules" if item.rule else "Concepts")
        self.message.setText("Shown in the main window.")
        self._main.raise_()

    def _adopt(self, method: Method) -> None:
        self.message.setText(f"Adopted {method.describe()}")
        self._editor.edit_project(
            set_next_method, self._state.model, method, then=lambda _: self._controller.learn()
        )

    def _save(self, title: str, suffix: str) -> None:
        chart, snapshot = self.chart, self._state.snapshot
        assert chart
        folder = snapshot.export_folder if snapshot else Path.home()
        save_chart(
            self.canvas, chart, title, suggestion=folder / f"{self.key.name}{suffix}", message=self.message
        )
