"""The detections that were imported or scanned, however many there are."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QModelIndex
from PySide6.QtWidgets import QComboBox

from ...engine.core.detections import STATUS_NAMES
from ...engine.project.stored_detections import StoredDetections
from ...engine.runtime.phrases import counted
from ...engine.snapshot import Snapshot
from ...engine.workflows.season import (
    DetectionFilter,
    DetectionListing,
    DetectionOrder,
    detection_queue,
    discard_run,
    list_detections,
)
from ..playback.player import Player
from ..state.actions import Actions
from ..state.app_state import AppState
from ..state.editor import Editor
from ..state.loader import Loader
from ..widgets.building_blocks import MARGIN, ElidedLabel, Panel, choice, column, list_table, row, tool_button
from .detection_filters import gap_box, offer, offer_runs, score_box
from .detections_model import HITS_COLUMN, DetectionsModel

_WIDTHS = (150, 50, 80, 44, 64, 76, 150, 90)
_CONTEXT_S = 0.4


class _ListRequest(NamedTuple):
    """What the loader needs to make the list."""

    snapshot: Snapshot
    choice: DetectionFilter


def _list(request: _ListRequest) -> DetectionListing:
    return list_detections(request.snapshot.detections.found, request.snapshot.statuses, request.choice)


class DetectionsPanel(Panel):
    def __init__(self, state: AppState, actions: Actions, editor: Editor, player: Player) -> None:
        super().__init__()
        self._state, self._actions, self._editor, self._player = state, actions, editor, player
        self._stored: StoredDetections | None = None
        self._request: _ListRequest | None = None
        self._following = False
        self.loader = Loader(_list, 1, self)
        self.run, self.label = choice("Which import or scan", {}, None), choice("Label", {}, None)
        self.status = choice(
            "Status", {"Any status": None, **{n.capitalize(): at for at, n in enumerate(STATUS_NAMES)}}, None
        )
        self.sorting = choice("Order", {str(each): each.name for each in DetectionOrder}, None)
        for box in (self.run, self.label, self.sorting):
            box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
            box.setMinimumContentsLength(6)
            box.view().setMinimumWidth(260)
        self.score, self.gap = score_box(), gap_box()
        for box in (self.score, self.gap):
            box.valueChanged.connect(self._relist)
        self.model, self.table, self.tally = DetectionsModel(self), list_table(), ElidedLabel("quiet")
        self.table.setAccessibleName("Detections")
        self.table.setModel(self.model)
        self.table.horizontalHeader().setStretchLastSection(True)
        for at, width in enumerate(_WIDTHS):
            self.table.setColumnWidth(at, width)
        uses = (actions.review_detections, actions.activity, actions.export_detections)
        buttons = (tool_button(action, text=True) for action in uses)
        layout = column(
            row(self.run, self.label, self.status, self.sorting, self.score, self.gap),
            self.table,
            row(self.tally, *buttons, tool_button(actions.discard_run)),
            margin=4,
        )
        layout.setContentsMargins(MARGIN, 4, MARGIN, 0)
        layout.setSpacing(2)
        self.set_content(layout, actions.import_files)

        state.snapshot_changed.connect(self._show_snapshot)
        state.selection_changed.connect(self._follow)
        state.editable_changed.connect(self._enable)
        self.loader.ready.connect(self._show_listing)
        for box in (self.run, self.label, self.status, self.sorting):
            box.activated.connect(self._relist)
        self.table.selectionModel().currentRowChanged.connect(self._pick)
        self.table.clicked.connect(lambda: self._player.fragments or self._play())
        actions.review_detections.triggered.connect(self._review)
        actions.discard_run.triggered.connect(self._discard)

    def _show_snapshot(self) -> None:
        snapshot = self._state.snapshot
        if (stored := snapshot and snapshot.detections) is not self._stored:
            runs, known = stored.runs if stored else (), self._stored.runs if self._stored else ()
            self._stored = stored
            self.model.show(None, None)
            offer_runs(self.run, runs)
            if known and (new := {run.id for run in runs} - {run.id for run in known}):
                self.run.setCurrentIndex(self.run.findData(max(new)))
            labels = stored.found.labels if stored else ()
            counts = np.bincount(stored.found.rows["label"], minlength=len(labels)).tolist() if stored else []
            named = {
                f"{label} ({count:,})": label for label, count in zip(labels, counts, strict=True) if count
            }
            offer(self.label, {"All labels": None, **named})
        if stored and stored.runs:
            self.show_content()
        else:
            self.show_hint(
                (snapshot and snapshot.detections_error)
                or "The results of a scan, or of BirdNET or Kaleidoscope, are listed here."
            )
        self._relist()

    def _relist(self) -> None:
        chosen = self._state.detection_choice = DetectionFilter(
            self.run.currentData(),
            self.label.currentData(),
            self.status.currentData(),
            self.score.value(),
            self.gap.value(),
            DetectionOrder[self.sorting.currentData()],
        )
        self.table.setColumnHidden(HITS_COLUMN, not chosen.gap_s)
        self.loader.drop_waiting()
        snapshot = self._state.snapshot
        self._request = _ListRequest(snapshot, chosen) if snapshot and snapshot.detections.runs else None
        self._show_listing()

    def _show_listing(self) -> None:
        request = self._request
        if request and isinstance(listed := self.loader.get(request), DetectionListing):
            self._following = True
            self.model.show(request.snapshot, listed)
            self._following = False
            total, shown = counted(len(request.snapshot.detections.found), "detection"), len(listed.order)
            hits = int(listed.hits.sum())
            part = total if hits == len(request.snapshot.detections.found) else f"{hits:,} of {total}"
            self.tally.setText(f"{counted(shown, 'bout')}, from {part}" if request.choice.gap_s else part)
            self._follow()
        self._enable()

    def _enable(self) -> None:
        listed, editable = self.model.listing, self._state.editable
        for action in (self._actions.review_detections, self._actions.export_detections):
            action.setEnabled(editable and listed is not None and len(listed.order) > 0)
        self._actions.discard_run.setEnabled(
            editable and (self.run.currentData() is not None or self.run.count() == 2)
        )

    def _follow(self) -> None:
        listed, chosen, current = (
            self.model.listing,
            self._state.selection.detection,
            self.table.currentIndex(),
        )
        if listed is None or (current.isValid() and listed.best[listed.order[current.row()]] == chosen):
            return
        rows = [] if chosen is None else np.flatnonzero(listed.best == chosen)
        self._following = True
        self.table.setCurrentIndex(
            self.model.index(int(np.argmax(listed.order == rows[0])), 0) if len(rows) else QModelIndex()
        )
        self._following = False

    def _pick(self, current: QModelIndex) -> None:
        if current.isValid() and not self._following and (listed := self.model.listing):
            at = listed.order[current.row()]
            self._state.show_detection(int(listed.best[at]), listed.found.box(at))
            self._play()

    def _play(self) -> None:
        if fragment := self._state.fragment:
            self._player.play([fragment], least_context_s=_CONTEXT_S)

    def _review(self) -> None:
        if self._stored and self.model.listing:
            self._state.review_wanted.emit(detection_queue(self._stored.found, self.model.listing))

    def _discard(self) -> None:
        runs = self._stored.runs if self._stored else ()
        self._editor.change(
            discard_run, next(run for run in runs if self.run.currentData() in (None, run.id))
        )
