"""What was heard where and when, in a window beside the main one."""

from dataclasses import dataclass, replace
from functools import lru_cache

from PySide6.QtCore import QModelIndex, QSize
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QPushButton, QTabWidget, QWidget

from ...engine.charts.activity import activity_chart
from ...engine.charts.chart import Chart
from ...engine.core.errors import EarmarkError
from ...engine.runtime.phrases import counted
from ...engine.snapshot import Snapshot
from ...engine.workflows.season import (
    ActivityTable,
    By,
    DetectionFilter,
    Presence,
    Survey,
    activity_table,
    survey_of,
    unverified_queue,
)
from ..charts.canvas import ChartCanvas
from ..charts.naming import named_chart
from ..charts.saving import save_chart
from ..state.app_state import AppState
from ..state.loader import Loader
from ..state.preferences import Preferences
from ..widgets.building_blocks import MARGIN, STRETCH, ElidedLabel, Panel, column, drop_down, list_table, row
from ..widgets.side_window import SideWindow
from .activity_model import ActivityModel
from .detection_filters import clear_filters, gap_box, offer, offer_runs, score_box


@dataclass(frozen=True)
class _ActivityRequest:
    """What the loader needs to make the table and the chart."""

    snapshot: Snapshot
    detection_filter: DetectionFilter
    by: By
    site: str | None
    label: str | None
    presence: int | None
    """The `Presence` of the rows to keep, or None for all."""


@lru_cache(1)
def _survey(snapshot: Snapshot, detection_filter: DetectionFilter) -> Survey:
    """Return the season's survey, cached so that choosing another site or label does not remake it."""
    recordings = list(snapshot.recordings.values())
    return survey_of(snapshot.project, recordings, snapshot.detections, snapshot.statuses, detection_filter)


def _count_activity(request: _ActivityRequest) -> tuple[ActivityTable, Chart]:
    survey = _survey(request.snapshot, request.detection_filter)
    site = request.site if request.site in survey.sites else None
    label = request.label if request.label in survey.labels else None
    table = activity_table(survey, request.by, site, label)
    if request.presence is not None:
        table = replace(table, cells=table.cells[table.cells["finding"] == request.presence])
    return table, activity_chart(table)


class ActivityWindow(SideWindow):
    """A window of plots and a table that count the detections by site, time and label."""

    def __init__(self, main: QWidget, state: AppState, preferences: Preferences) -> None:
        super().__init__(main, "Activity")
        self._main, self._state = main, state
        self._names = state.names
        self._counted_snapshot: Snapshot | None = None
        self._request: _ActivityRequest | None = None
        self.chart: Chart | None = None
        self.loader = Loader(_count_activity, 1, self)
        self._make_widgets()
        self._lay_out()
        self._connect(preferences)

    def _make_widgets(self) -> None:
        self.run = drop_down("Import or scan", {}, None)
        self.site = drop_down("Site", {}, None)
        self.label = drop_down("Label", {}, None)
        self.score, self.gap = score_box(), gap_box()
        self.by = drop_down("The table's rows", {"By date": "day", "By hour of the day": "hour"}, None)
        presences = {presence.words.capitalize(): int(presence) for presence in Presence}
        self.finding = drop_down("Status", {"Any status": None, **presences}, None)
        self.canvas = ChartCanvas()
        self.model = ActivityModel(self._state.name_of, self)
        self.table = list_table()
        self.table.setAccessibleName("Activity")
        self.table.setModel(self.model)
        self.table.horizontalHeader().setResizeContentsPrecision(100)
        self.review_button = QPushButton("Review the best of each unverified row")
        self.image_button, self.csv_button = QPushButton("Save plots…"), QPushButton("Save table…")
        self.plots = Panel()
        self.tabs = QTabWidget()
        self.tally, self.message = ElidedLabel("quiet"), ElidedLabel("quiet")
        self.page = Panel()

    def _lay_out(self) -> None:
        self.plots.set_content(row(self.canvas))
        table_page = QWidget()
        table_page.setLayout(
            column(row(self.by, self.finding, self.tally, self.review_button), self.table, margin=4)
        )
        self.tabs.addTab(self.plots, "Plots")
        self.tabs.addTab(table_page, "Table")
        filters = row(self.run, self.site, self.label, self.score, self.gap, STRETCH)
        self.page.set_content(
            column(filters, self.tabs, row(self.message, self.image_button, self.csv_button))
        )
        self.setLayout(row(self.page, margin=MARGIN))
        self.resize(self.screen().availableSize().boundedTo(QSize(1360, 780)) - QSize(60, 60))

    def _connect(self, preferences: Preferences) -> None:
        for box in (self.run, self.site, self.label, self.by, self.finding):
            box.setSizeAdjustPolicy(box.SizeAdjustPolicy.AdjustToContents)
            box.activated.connect(self._request_activity)
        for box in (self.score, self.gap):
            box.valueChanged.connect(self._request_activity)
        self.loader.ready.connect(self._show_result)
        self.table.activated.connect(self._go_to_best_hit)
        self.review_button.clicked.connect(self._review)
        self.image_button.clicked.connect(lambda: self._save("Image", ".png"))
        self.csv_button.clicked.connect(lambda: self._save("Table", ".csv"))
        self._state.project_changed.connect(self._clear_filters)
        self._state.snapshot_changed.connect(self._show_snapshot)
        preferences.changed.connect(self.canvas.follow_theme)

    def open(self) -> None:
        """Bring the window to the front, and up to date. While hidden it counts nothing."""
        self.show()
        self.raise_()
        self.activateWindow()
        self._show_snapshot()

    def closeEvent(self, event: QCloseEvent, /) -> None:
        self.loader.shut_down()
        _survey.cache_clear()
        super().closeEvent(event)

    def _clear_filters(self) -> None:
        clear_filters(self.run, self.site, self.label, self.score, self.gap, self.finding)

    def _show_snapshot(self) -> None:
        if not self.isVisible():
            return
        snapshot = self._state.snapshot
        if not (
            snapshot and self._counted_snapshot and snapshot.detections is self._counted_snapshot.detections
        ):
            self.model.show(None)  # Its rows point at detections that are gone.
            if snapshot and snapshot.detections.runs:
                hint = "Counting…"
            else:
                hint = "Scan a folder, or import a detector's results, to see what was heard where and when."
            self.page.show_hint(hint)
        self._counted_snapshot = snapshot if snapshot and snapshot.detections.runs else None
        offer_runs(self.run, snapshot.detections.runs if snapshot else ())
        self._request_activity()

    def _request_activity(self) -> None:
        self._request = None
        if self._counted_snapshot:
            self._request = _ActivityRequest(
                snapshot=self._counted_snapshot,
                detection_filter=DetectionFilter(
                    run=self.run.currentData(), least_score=self.score.value(), gap_s=self.gap.value()
                ),
                by=self.by.currentData(),
                site=self.site.currentData(),
                label=self.label.currentData(),
                presence=self.finding.currentData(),
            )
        self.loader.drop_waiting()
        self._show_result()

    def _show_result(self) -> None:
        result = self.loader.get(self._request) if self._request else None
        for button in (self.image_button, self.csv_button, self.review_button):
            button.setEnabled(isinstance(result, tuple))
        if isinstance(result, EarmarkError):
            self.page.show_hint(f"{result}.")
        if not isinstance(result, tuple):
            return
        table, chart = result
        if table is not self.model.table or self._names is not self._state.names:
            self._names = self._state.names
            self._show_activity(table, named_chart(chart, self._names))

    def _show_activity(self, table: ActivityTable, chart: Chart) -> None:
        self.chart = chart
        offer(self.site, {"All sites": None, **{site: site for site in table.survey.sites}})
        offer(
            self.label,
            {
                "All labels": None,
                **{self._names(label): label for label in self._names.sorted(table.survey.labels)},
            },
        )
        position = self.table.verticalScrollBar().value()
        self.model.show(table)
        self.table.resizeColumnsToContents()
        self.table.verticalScrollBar().setValue(position)
        self.tally.setText(
            f"{counted(len(table.cells), 'row')}. Double-click one for its best unverified hit."
        )
        self.message.setText(" ".join(chart.notes))
        self.canvas.show_plots(chart.plots)
        self.image_button.setEnabled(bool(chart.plots))
        unverified = table.cells["finding"] == Presence.UNVERIFIED
        self.review_button.setEnabled(bool((table.cells["best"][unverified] >= 0).any()))
        if chart.plots:
            self.plots.show_content()
        else:
            self.plots.show_hint("None of these recordings has a start time, so only the table is filled.")
        self.page.show_content()

    def _review(self) -> None:
        if self._state.snapshot and self.model.table:
            found = self._state.snapshot.detections.found
            self._state.review_wanted.emit(unverified_queue(self.model.table, found))
            self._go_to_main()

    def _go_to_best_hit(self, index: QModelIndex) -> None:
        table, snapshot = self.model.table, self._state.snapshot
        if table and snapshot and (best := int(table.cells["best"][index.row()])) >= 0:
            self._state.show_detection(best, snapshot.detections.found.box(best))
            self._go_to_main()

    def _go_to_main(self) -> None:
        self._main.raise_()
        self._main.activateWindow()

    def _save(self, title: str, suffix: str) -> None:
        chart, snapshot = self.chart, self._state.snapshot
        assert chart and snapshot
        save_chart(self.canvas, chart, title, snapshot.export_folder / f"activity{suffix}", self.message)
