"""The list of recordings, narrowed by search, by label or by the selected rule."""

from collections import Counter
from itertools import groupby

from PySide6.QtCore import QItemSelection, QItemSelectionModel, QModelIndex, QSignalBlocker
from PySide6.QtWidgets import QAbstractItemView, QButtonGroup, QComboBox, QSizePolicy, QToolButton, QWidget

from ...engine.core.recording_list import RecordingList
from ...engine.runtime.phrases import counted
from ...engine.workflows.evaluating import Outcome, held_out_outcomes
from ..state.actions import Actions
from ..state.app_state import AppState, Selection
from ..widgets.building_blocks import (
    MARGIN,
    ElidedLabel,
    choice,
    column,
    holding,
    list_table,
    row,
    search_box,
    tool_button,
)
from .list_model import RecordingDelegate, RecordingsModel
from .narrowing import GROUPS, Narrowing, RecordingFilter

_CHIPS = {
    Outcome.HIT: ("hit", "hits"),
    Outcome.FALSE_ALARM: ("false alarm", "false alarms"),
    Outcome.MISS: ("miss", "misses"),
    Outcome.UNCHECKED: ("unchecked", "unchecked"),
}


class RecordingsPanel(QWidget):
    def __init__(self, state: AppState, actions: Actions) -> None:
        super().__init__()
        self._state = state
        self._outcomes: dict[int, Outcome] = {}
        self._instances: dict[int, int | None] = {}
        self._filter = RecordingFilter()
        self._following = self._picking = False
        self.search = search_box("Search names and labels")
        self.filter = choice("Filter by label", {}, None)
        self.filter.setMaxVisibleItems(20)
        self.filter.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.rule_title, self.count = ElidedLabel("heading"), ElidedLabel("quiet")
        self.chips = {outcome: self._chip() for outcome in Outcome}
        chips = list(self.chips.values())
        self._chip_group = QButtonGroup(self, exclusive=False)
        for chip in chips:
            self._chip_group.addButton(chip)
        self._rule_bar = holding(
            column(row(self.rule_title, tool_button(actions.clear)), row(*chips[:3]), chips[3])
        )
        self.model = RecordingsModel(self)
        self.table = list_table()
        self.table.setAccessibleName("Recordings")
        self.table.setModel(self.model)
        self.table.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.table.setItemDelegate(RecordingDelegate(self.model))
        self.table.horizontalHeader().hide()
        self.table.horizontalHeader().setStretchLastSection(True)
        self.table.verticalHeader().setDefaultSectionSize(2 * self.fontMetrics().height() + 9)
        self.setLayout(
            column(self.search, self.filter, self._rule_bar, self.table, self.count, margin=MARGIN)
        )

        state.snapshot_changed.connect(self._show_snapshot)
        state.selection_changed.connect(self._show_selection)
        self.search.textChanged.connect(self._refill)
        self.search.returnPressed.connect(self.table.setFocus)
        self.search.returnPressed.connect(self._enter_list)
        self.filter.activated.connect(self._choose_filter)
        self._chip_group.buttonClicked.connect(self._choose_chip)
        self.table.selectionModel().currentRowChanged.connect(self._pick)
        self.table.selectionModel().selectionChanged.connect(self._pick_several)
        actions.previous.triggered.connect(lambda: self._step(-1))
        actions.next.triggered.connect(lambda: self._step(1))
        actions.find.triggered.connect(lambda: self.search.setFocus())
        actions.clear.triggered.connect(lambda: state.select(label=None))

    @staticmethod
    def _chip() -> QToolButton:
        chip = QToolButton()
        chip.setCheckable(True)
        chip.setToolTip("Show only these")
        chip.setProperty("role", "chip")
        chip.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        return chip

    @property
    def _recordings(self) -> RecordingList:
        return self._state.snapshot.recordings if self._state.snapshot else RecordingList()

    def _narrowing(self) -> Narrowing:
        words, selection = tuple(self.search.text().casefold().split()), self._state.selection
        if selection.held_out or (self._state.rule and self._state.findings):
            wanted = tuple(outcome for outcome, chip in self.chips.items() if chip.isChecked())
            return Narrowing(words, self._outcomes, wanted or tuple(Outcome))
        if selection.label is not None:
            return Narrowing(words, label=selection.label)
        return Narrowing(words, group=self.filter.currentText() if self.filter.currentIndex() > 0 else None)

    def _show_snapshot(self) -> None:
        recordings = self._recordings
        counts = recordings.label_counts
        group = self.filter.currentIndex() if recordings else 0
        self.filter.clear()
        self.filter.addItems(list(GROUPS))
        self.filter.insertSeparator(len(GROUPS))
        for label in sorted(counts, key=str.casefold):
            self.filter.addItem(f"{label} ({counts[label]:,})", label)
        self.filter.setCurrentIndex(group if 0 <= group < len(GROUPS) else 0)
        if not recordings:
            self.search.clear()
        self._narrow(keep_chips=True)

    def _show_selection(self, before: Selection) -> None:
        now = self._state.selection
        if (before.label, before.rule, before.held_out) == (now.label, now.rule, now.held_out):
            self._follow()
            return
        if now.rule or now.held_out:
            with QSignalBlocker(self.search):
                self.search.clear()
        self._narrow()
        if now.detection not in (None, before.detection):
            return
        # A rule is best seen where it fires, so any other recording gives way to the first of its list.
        shown = self._outcomes.get(now.recording or -1) if now.rule else None
        self._enter_list(restart=bool(now.held_out) or (bool(now.rule) and shown in (None, Outcome.MISS)))

    def _narrow(self, *, keep_chips: bool = False) -> None:
        findings, rule, label = self._state.findings, self._state.rule, self._state.selection.label
        snapshot, held_out = self._state.snapshot, self._state.selection.held_out
        self._outcomes, self._instances = snapshot.outcomes(rule) if snapshot and rule else {}, {}
        if held_out and snapshot and snapshot.evaluation and label is not None:
            found = held_out_outcomes(snapshot.evaluation, label, snapshot.recordings.values())
            self._outcomes = {id_: outcome for id_, (outcome, _) in found.items()}
            self._instances = {id_: instance for id_, (_, instance) in found.items()}
        if label is not None or self.filter.currentIndex() >= len(GROUPS):
            self.filter.setCurrentIndex(0 if label is None else max(0, self.filter.findData(label)))
        self._rule_bar.setVisible(bool(held_out or (findings and rule)))
        self.rule_title.setText(f"Rule {rule.id}, on training data" if rule else f"{label}, held out")
        counts = Counter(self._outcomes.values())
        for outcome, chip in self.chips.items():
            chip.setText(counted(counts[outcome], *_CHIPS[outcome]))
            chip.setEnabled(counts[outcome] > 0)
            chip.setChecked(outcome is held_out or (keep_chips and chip.isChecked() and chip.isEnabled()))
        self.chips[Outcome.UNCHECKED].setVisible(counts[Outcome.UNCHECKED] > 0)
        self._refill()

    def _refill(self) -> None:
        recordings = self._recordings
        ids = self._filter.listed(recordings, self._narrowing())
        self._following = True
        if self.model.show(recordings, ids, self._outcomes):
            self.table.doItemsLayout()  # Or it could not yet scroll past the end of the last list.
        self.table.viewport().update()
        self._following = False
        # A label must not be set in recordings that are out of sight.
        if several := self._state.selection.several:
            shown = set(ids)
            several = tuple(id_ for id_ in several if id_ in shown)
            self._state.select(several=several if len(several) > 1 else ())
        total = counted(len(recordings), self._state.method.medium.unit)
        if not ids:
            self.count.setText("Nothing matches. Clear the search or filter.")
        elif self._outcomes:
            self.count.setText(f"{len(ids):,} shown. ← and → step through.")
        else:
            self.count.setText(total if len(ids) == len(recordings) else f"{len(ids):,} of {total}")
        self._follow()

    def _follow(self) -> None:
        if self._picking:
            return
        at, several = self.model.row_of(self._state.selection.recording), set(self._state.selection.several)
        self._following, chosen = True, self.table.selectionModel()
        flags = QItemSelectionModel.SelectionFlag
        chosen.setCurrentIndex(QModelIndex() if at is None else self.model.index(at), flags.ClearAndSelect)
        if several:
            rows = QItemSelection()
            for wanted, run in groupby(
                range(len(self.model.ids)), lambda row: self.model.ids[row] in several
            ):
                if wanted:
                    first, *others = run
                    rows.select(self.model.index(first), self.model.index(first + len(others)))
            chosen.select(rows, flags.ClearAndSelect)
        self._following = False

    def _enter_list(self, *, restart: bool = False) -> None:
        if self.model.ids and (restart or self.model.row_of(self._state.selection.recording) is None):
            self._go_to(0)

    def _choose_filter(self) -> None:
        self._state.select(label=self.filter.currentData(), rule=None, held_out=None)
        self._refill()
        self._enter_list()

    def _choose_chip(self, clicked: QToolButton) -> None:
        if self._state.selection.held_out and clicked.isChecked():
            self._state.select(
                held_out=next(outcome for outcome, chip in self.chips.items() if chip is clicked)
            )
        for chip in self.chips.values():
            chip.setChecked(chip is clicked and chip.isChecked())
        self._refill()
        self._enter_list()

    def _pick(self, current: QModelIndex) -> None:
        if current.isValid() and not self._following:
            self._picking = True  # The view is in the middle of changing its own selection.
            self._go_to(current.row())
            self._picking = False

    def _pick_several(self) -> None:
        if not self._following:
            ranges = self.table.selectionModel().selection()
            rows = sorted(
                {
                    row
                    for at in range(ranges.count())
                    for row in range(ranges.at(at).top(), ranges.at(at).bottom() + 1)
                }
            )
            self._picking = True
            if len(rows) == 1:
                self._go_to(rows[0])
            self._state.select(several=tuple(self.model.ids[row] for row in rows) if len(rows) > 1 else ())
            self._picking = False

    def _step(self, step: int) -> None:
        at = self.model.row_of(self._state.selection.recording)
        at = 0 if at is None else at + step
        if 0 <= at < len(self.model.ids):
            self._state.select(several=())
            self._go_to(at)

    def _go_to(self, row: int) -> None:
        """In a held-out list, the sound that decided the recording is picked out."""
        recording = self.model.ids[row]
        box = {"instance": self._instances[recording]} if recording in self._instances else {}
        self._state.select(recording=recording, **box)
