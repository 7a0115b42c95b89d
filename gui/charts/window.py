"""The analysis views and the papers' experiments, in a window beside the main one."""

from collections.abc import Callable
from pathlib import Path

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
from ..widgets.task_bar import TaskBar
from .canvas import ChartCanvas
from .detail_list import DetailList
from .options import ChartOptions
from .saving import save_chart

Key = tuple[bool, str]
"""Whether it is an experiment rather than a view, and its name."""


class ChartWindow(QWidget):
    """A view of the current model is drawn when chosen. Whatever cross-validates waits for Run."""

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
        super().__init__()  # With a parent, it could never go behind the main window.
        self._main = main
        main.destroyed.connect(self.deleteLater)
        self.setWindowIcon(main.windowIcon())
        self.setWindowTitle("Analysis – Earmark")
        self._state, self._controller, self._editor, self._worker = state, controller, editor, worker
        self._keys: list[Key | None] = []
        self._made: dict[Key, tuple[Chart | str, object]] = {}
        """A chart or why there is none, and what it was made from."""
        self.chart: Chart | None = None
        self.list = QListWidget()
        self.list.setAccessibleName("Views and experiments")
        self.list.setFixedWidth(26 * self.fontMetrics().averageCharWidth() + 30)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        for heading, entries in (("This project", VIEWS), ("The papers", EXPERIMENTS)):
            line = QListWidgetItem(heading.upper(), self.list)
            line.setFlags(Qt.ItemFlag.NoItemFlags)
            self.list.addItems([entry.title for entry in entries.values()])
            self._keys += [None, *((entries is EXPERIMENTS, name) for name in entries)]
        self.options, self.canvas, self.details = ChartOptions(preferences), ChartCanvas(), DetailList()
        self.details.setFixedWidth(270)
        self.run_button, self.reset_button = QPushButton("Run"), QPushButton("Reset zoom")
        self.run_button.setProperty("role", "primary")
        self.image_button, self.csv_button = QPushButton("Save image…"), QPushButton("Save CSV…")
        self.title, self.message, self.task = (
            ElidedLabel("heading"),
            ElidedLabel("quiet"),
            TaskBar(worker, actions),
        )
        self.page, body = Panel(), row(self.canvas, self.details)
        self.page.set_content(body)
        bottom = row(self.message, self.task, self.reset_button, self.image_button, self.csv_button)
        right = column(row(self.title, self.run_button), self.options, self.page, bottom)
        right.setStretchFactor(self.page, 1)
        self.setLayout(row(self.list, right, margin=MARGIN))
        self.resize(self.screen().availableSize().boundedTo(QSize(1300, 780)) - QSize(60, 60))
        self.addActions([actions.cancel])

        self.list.currentRowChanged.connect(self._choose)
        self.run_button.clicked.connect(self._run)
        self.options.values.returnPressed.connect(self.run_button.click)
        self.reset_button.clicked.connect(self.canvas.reset)
        self.image_button.clicked.connect(lambda: self._save("Image", ".png"))
        self.csv_button.clicked.connect(lambda: self._save("Table", ".csv"))
        self.canvas.chosen.connect(self.details.show_detail)
        self.details.followed.connect(self._follow)
        self.details.adopted.connect(self._adopt)
        for signal in (state.snapshot_changed, worker.busy_changed):
            signal.connect(self._show)
        worker.cancelled.connect(lambda: self.message.setText("Cancelled."))
        preferences.changed.connect(self.canvas.reset)
        self.task.follow()

    @property
    def key(self) -> Key:
        return self._keys[self.list.currentRow()] or (False, "k")

    def open(self, experiment: bool, name: str) -> None:
        self.list.setCurrentRow(self._keys.index((experiment, name)))
        self.show()
        self.raise_()
        self.activateWindow()
        self._choose()

    def _choose(self) -> None:
        self.message.clear()
        self.options.values.clear()
        self._show()
        experiment, name = self.key
        if self.isVisible() and not (experiment or VIEWS[name].takes or self._current(self.key)):
            self.run_button.click()

    def _basis(self, key: Key) -> object:
        """A sweep holds until the labels change, and a view of the model until anything does."""
        snapshot = self._state.snapshot
        if key[0] or snapshot is None:
            return None
        return snapshot.project, snapshot.recordings, None if VIEWS[key[1]].takes else snapshot.model

    def _current(self, key: Key) -> Chart | str | None:
        made, basis = self._made.get(key, (None, None))
        return made if basis == self._basis(key) else None

    def _show(self) -> None:
        (experiment, name), state = self.key, self._state
        entry, made = (EXPERIMENTS if experiment else VIEWS)[name], self._current(self.key)
        chart = made if isinstance(made, Chart) else None
        if experiment:
            self.options.offer("quick", "data" * EXPERIMENTS[name].needs_data)
            lacking, hint = "", f"Run it again from {EXPERIMENTS[name].source}, beside what was published."
        else:
            self.options.offer(takes := VIEWS[name].takes)
            lacking = (
                "Open a project first."
                if not state.snapshot
                else ""
                if takes or state.findings
                else "Learn first."
            )
            hint = (
                "Run cross-validates with the project's settings, and changes nothing."
                if takes
                else "Run draws it."
            )
        self.title.setText(chart.title if chart else entry.title)
        self.run_button.setEnabled(not lacking and not self._worker.blocking)
        self.details.adopt_button.setEnabled(not self._worker.blocking)
        for button in (self.reset_button, self.image_button, self.csv_button):
            button.setEnabled(chart is not None)
        if chart is not self.chart:
            self.chart = chart
            self.canvas.show_plots(chart.plots if chart else ())
            self.details.show_chart(chart)
            self.message.setText(
                "Click for the data behind it. Scroll to zoom." * bool(chart and not experiment)
            )
        if chart:
            self.page.show_content()
        else:
            self.page.show_hint(lacking or (made if isinstance(made, str) else hint))

    def _run(self) -> None:
        key, make = self.key, self._task(*self.key)

        def task(progress: Progress) -> tuple[Chart | str, object]:
            basis = self._basis(key)
            try:
                return make(progress), basis
            except EarmarkError as error:  # Said in place, since this window may be covering the main one.
                return f"{error}.", basis

        def done(result: tuple[Chart | str, object]) -> None:
            self._made[key] = result
            self._show()

        self.message.clear()
        self._worker.start(self.title.text(), task, done)

    def _task(self, experiment: bool, name: str) -> Callable[[Progress], Chart]:
        options, controller = self.options, self._controller
        if experiment:
            data, quick = options.data_folder, options.quick.isChecked()
            return lambda progress: run_experiment(name, data, quick, progress).chart
        values = options.values.text().replace(",", " ").split() * (VIEWS[name].takes == "values")
        ticked = [key for key, box in options.baselines.items() if box.isChecked()] or [ALWAYS_ABSENT]
        baselines, project = ticked * (VIEWS[name].takes == "baselines"), controller.project
        return lambda progress: make_view(
            name,
            ChartRequest(
                project, controller.snapshot.method, controller.snapshot.analysis, values, baselines
            ),
            progress,
        )

    def _follow(self, item: DetailItem) -> None:
        """The main window shows it."""
        changes = {key: value for key, value in vars(item).items() if value is not None and key != "text"}
        self._state.select(**{"instance": None, **changes} if item.recording is not None else changes)
        if item.rule or item.concept:
            self._state.panel_wanted.emit("Rules" if item.rule else "Concepts")
        self.message.setText("Shown in the main window.")
        self._main.raise_()

    def _adopt(self, method: Method) -> None:
        self.message.setText(f"Adopted {method.describe()}")
        self._editor.change(
            set_next_method, self._state.model, method, then=lambda _: self._controller.learn()
        )

    def _save(self, title: str, suffix: str) -> None:
        chart, snapshot = self.chart, self._state.snapshot
        assert chart
        folder = snapshot.export_folder if snapshot else Path.home()
        save_chart(self, chart, title, folder / f"{self.key[1]}{suffix}", self.message)
