"""What was heard where and when, in a window beside the main one."""

from dataclasses import dataclass, replace
from functools import lru_cache

from PySide6.QtCore import QModelIndex, QSize
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QPushButton, QTabWidget, QWidget

from ...engine.charts.activity import activity_chart
from ...engine.charts.chart import Chart
from ...engine.core.errors import EarmarkError
from ...engine.project.sites import sites_of
from ...engine.runtime.phrases import counted
from ...engine.snapshot import Snapshot
from ...engine.workflows.season import (
    ActivityTable,
    By,
    DetectionFilter,
    Presence,
    Survey,
    activity_table,
    make_survey,
    queue_of,
)
from ..charts.canvas import ChartCanvas
from ..charts.saving import save_chart
from ..state.app_state import AppState
from ..state.loader import Loader
from ..state.preferences import Preferences
from ..widgets.building_blocks import MARGIN, STRETCH, ElidedLabel, Panel, choice, column, list_table, row
from .activity_model import ActivityModel
from .detection_filters import gap_box, offer, offer_runs, score_box


@dataclass(frozen=True)
class _Request:
    snapshot: Snapshot
    choice: DetectionFilter
    by: By
    site: str | None
    label: str | None
    finding: int | None


@lru_cache(1)
def _survey(snapshot: Snapshot, chosen: DetectionFilter) -> Survey:
    recordings = list(snapshot.recordings.values())
    sites = sites_of(snapshot.project, recordings)
    return make_survey(recordings, sites, snapshot.zone, snapshot.detections, snapshot.statuses, chosen)


def _count(request: _Request) -> tuple[ActivityTable, Chart]:
    made = _survey(request.snapshot, request.choice)
    site = request.site if request.site in made.sites else None
    label = request.label if request.label in made.labels else None
    table = activity_table(made, request.by, site, label)
    if request.finding is not None:
        table = replace(table, cells=table.cells[table.cells["finding"] == request.finding])
    return table, activity_chart(table, site, label)


class ActivityWindow(QWidget):
    def __init__(self, main: QWidget, state: AppState, preferences: Preferences) -> None:
        super().__init__()  # With a parent, it could never go behind the main window.
        main.destroyed.connect(self.deleteLater)
        self.setWindowIcon(main.windowIcon())
        self.setWindowTitle("Activity – Earmark")
        self._main, self._state = main, state
        self._season: Snapshot | None = None
        self._request: _Request | None = None
        self.chart: Chart | None = None
        self.loader = Loader(_count, 1, self)
        self.run, self.site, self.label = (choice(n, {}, None) for n in ("Import or scan", "Site", "Label"))
        self.score, self.gap = score_box(), gap_box()
        self.by = choice("The table's rows", {"By date": "day", "By hour of the day": "hour"}, None)
        findings = {each.words.capitalize(): int(each) for each in Presence}
        self.finding = choice("Status", {"Any status": None, **findings}, None)
        self.canvas, self.model, self.table = ChartCanvas(), ActivityModel(self), list_table()
        self.table.setAccessibleName("Activity")
        self.table.setModel(self.model)
        self.table.horizontalHeader().setResizeContentsPrecision(100)
        self.review_button = QPushButton("Review the best of each unverified row")
        self.image_button, self.csv_button = QPushButton("Save plots…"), QPushButton("Save table…")
        self.plots, listed, self.tabs = Panel(), QWidget(), QTabWidget()
        self.plots.set_content(row(self.canvas))
        self.tally, self.message, self.page = ElidedLabel("quiet"), ElidedLabel("quiet"), Panel()
        listed.setLayout(
            column(row(self.by, self.finding, self.tally, self.review_button), self.table, margin=4)
        )
        self.tabs.addTab(self.plots, "Plots")
        self.tabs.addTab(listed, "Table")
        filters = row(self.run, self.site, self.label, self.score, self.gap, STRETCH)
        self.page.set_content(
            column(filters, self.tabs, row(self.message, self.image_button, self.csv_button))
        )
        self.setLayout(row(self.page, margin=MARGIN))
        self.resize(self.screen().availableSize().boundedTo(QSize(1360, 780)) - QSize(60, 60))

        for box in (self.run, self.site, self.label, self.by, self.finding):
            box.setSizeAdjustPolicy(box.SizeAdjustPolicy.AdjustToContents)
            box.activated.connect(self._ask)
        for box in (self.score, self.gap):
            box.valueChanged.connect(self._ask)
        self.loader.ready.connect(self._show)
        self.table.activated.connect(self._follow)
        self.review_button.clicked.connect(self._review)
        self.image_button.clicked.connect(lambda: self._save("Image", ".png"))
        self.csv_button.clicked.connect(lambda: self._save("Table", ".csv"))
        state.snapshot_changed.connect(self._show_snapshot)
        preferences.changed.connect(self.canvas.reset)

    def open(self) -> None:
        self.show()
        self.raise_()
        self.activateWindow()
        self._show_snapshot()

    def closeEvent(self, event: QCloseEvent, /) -> None:
        self.loader.shut_down()
        _survey.cache_clear()
        super().closeEvent(event)

    def _show_snapshot(self) -> None:
        if not self.isVisible():
            return
        snapshot = self._state.snapshot
        if not (snapshot and self._season and snapshot.detections is self._season.detections):
            self.model.show(None)  # Its rows point at detections that are gone.
            self.page.show_hint(
                "Counting…"
                if snapshot and snapshot.detections.runs
                else "Scan a folder, or import a detector's results, to see what was heard where and when."
            )
        self._season = snapshot if snapshot and snapshot.detections.runs else None
        offer_runs(self.run, snapshot.detections.runs if snapshot else ())
        self._ask()

    def _ask(self) -> None:
        chosen = DetectionFilter(
            self.run.currentData(), least_score=self.score.value(), gap_s=self.gap.value()
        )
        parts = (box.currentData() for box in (self.by, self.site, self.label, self.finding))
        self._request = self._season and _Request(self._season, chosen, *parts)
        self.loader.drop_waiting()
        self._show()

    def _show(self) -> None:
        result = self._request and self.loader.get(self._request)
        for button in (self.image_button, self.csv_button, self.review_button):
            button.setEnabled(isinstance(result, tuple))
        if isinstance(result, EarmarkError):
            self.page.show_hint(f"{result}.")
        if not isinstance(result, tuple) or result[0] is self.model.table:
            return
        table, self.chart = result
        offer(self.site, {"All sites": None, **{site: site for site in table.survey.sites}})
        offer(self.label, {"All labels": None, **{label: label for label in table.survey.labels}})
        position = self.table.verticalScrollBar().value()
        self.model.show(table)
        self.table.resizeColumnsToContents()
        self.table.verticalScrollBar().setValue(position)
        self.tally.setText(
            f"{counted(len(table.cells), 'row')}. Double-click one for its best unverified hit."
        )
        self.message.setText(" ".join(result[1].notes))
        self.canvas.show_plots(result[1].plots)
        self.image_button.setEnabled(bool(result[1].plots))
        self.review_button.setEnabled(len(self._unverified()) > 0)
        if result[1].plots:
            self.plots.show_content()
        else:
            self.plots.show_hint("None of these recordings has a start time, so only the table is filled.")
        self.page.show_content()

    def _unverified(self) -> list[int]:
        """The best hit of each row that still hangs on one, the likeliest first."""
        assert self.model.table
        cells = self.model.table.cells
        cells = cells[(cells["finding"] == Presence.UNVERIFIED) & (cells["best"] >= 0)]
        return cells["best"][(-cells["best_score"]).argsort(kind="stable")].tolist()

    def _review(self) -> None:
        if self._state.snapshot:
            self._state.review_wanted.emit(
                queue_of(self._state.snapshot.detections.found, self._unverified())
            )
            self._go_to_main()

    def _follow(self, index: QModelIndex) -> None:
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
        save_chart(self, chart, title, snapshot.export_folder / f"activity{suffix}", self.message)
