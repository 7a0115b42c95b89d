"""What is said of the open recording, or of several, beside what the rules make of it and why."""

from PySide6.QtGui import QColor
from PySide6.QtWidgets import QCheckBox, QHeaderView, QPushButton, QTreeWidgetItem, QWidget

from ...engine.core.annotation import Scope
from ...engine.core.box import Box
from ...engine.core.concept import MEMBERSHIP
from ...engine.core.recording import ABSENT, PRESENT, STATE_NAMES, STATE_OF, UNCHECKED, Recording
from ...engine.runtime.phrases import counted
from ...engine.runtime.progress import Progress
from ...engine.workflows.editing import give_verdict, set_complete, set_state
from ..playback.player import Player
from ..state.actions import Actions
from ..state.app_state import AppState, Selection
from ..state.editor import Editor
from ..widgets.building_blocks import MARGIN, choice, column, flat_tree, plain_tip, refill, row
from ..widgets.name_fields import LabelField
from ..widgets.theme import colours
from .why_view import WhyView


class LabelsPanel(QWidget):
    def __init__(self, state: AppState, actions: Actions, editor: Editor, player: Player) -> None:
        super().__init__()
        self._state, self._editor = state, editor
        self._active = False
        self._label: str | None = None
        self._where: object = None
        self._order: list[str] = []
        self._present: set[str] = set()
        self.scope = choice("What the labels are set for", {}, None)
        self.field = LabelField(state, "Add a species that is present")
        self.table = flat_tree("Labels", ["Label", "You say", "Rules say"])
        for at in (1, 2):
            self.table.setColumnWidth(at, self.fontMetrics().horizontalAdvance("unchecked") + 12)
        self.table.header().setStretchLastSection(False)
        self.table.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.buttons = {
            its: QPushButton(STATE_NAMES[its].capitalize()) for its in (PRESENT, ABSENT, UNCHECKED)
        }
        self.complete = QCheckBox("Labels that I have not set are absent")
        self.complete.setToolTip("Otherwise they are unchecked, and are neither learnt from nor scored here.")
        self.why = WhyView(state, player)
        layout = column(
            self.scope,
            self.field,
            self.table,
            row(*self.buttons.values()),
            self.complete,
            self.why,
            margin=MARGIN,
        )
        layout.setStretchFactor(self.table, 1)
        layout.setStretchFactor(self.why, 1)
        self.setLayout(layout)

        state.snapshot_changed.connect(self._show)
        state.clip_changed.connect(self._show)
        state.editable_changed.connect(self._enable)
        state.selection_changed.connect(self._show_selection)
        self.scope.activated.connect(self._show)
        self.field.chosen.connect(self._add)
        self.table.currentItemChanged.connect(self._pick)
        self.complete.clicked.connect(
            lambda on: editor.change(set_complete, [r.id for r in self._recordings()], on)
        )
        actions.why.triggered.connect(self._ask_why)
        for its, button in self.buttons.items():
            button.clicked.connect(lambda _=False, its=its: self._set(self._label, its))

    def set_active(self, active: bool) -> None:
        """It is filled only while it can be seen."""
        self._active = active
        if active:
            self._show()
        else:
            self._state.select(explained=None)

    def item(self, label: str | None) -> QTreeWidgetItem | None:
        return self.table.topLevelItem(self._order.index(label)) if label in self._order else None

    def _recordings(self) -> list[Recording]:
        snapshot, selection = self._state.snapshot, self._state.selection
        return (
            [
                snapshot.recordings[id_]
                for id_ in selection.several or (selection.recording,)
                if id_ is not None
            ]
            if snapshot
            else []
        )

    def _show_selection(self, before: Selection) -> None:
        now = self._state.selection
        if (before.recording, before.several) != (now.recording, now.several):
            self._show()

    def _show(self) -> None:
        state, recordings = self._state, self._recordings()
        if not self._active or state.snapshot is None:
            return
        self._show_scope(recordings)
        overrides = recordings[0].clip_states(*state.clip_s) if self._by_clip else {}
        scores = self._scores() if len(recordings) == 1 else {}
        used = state.snapshot.recordings.labels_in_use
        said = {
            label: {overrides.get(label, recording.state(label)) for recording in recordings}
            for label in {*used, *scores, *overrides}
        }
        # Rows stay put while one recording is being worked on, or a click would land on another label.
        where = (state.snapshot.project, [r.id for r in recordings], state.clip_s, said.keys())
        present = {label for label, states in said.items() if PRESENT in states}
        arrived, self._present = present - self._present - {self._label}, present
        if where != self._where or arrived:
            self._where = where
            self._order = sorted(
                said, key=lambda label: (label not in present, -scores.get(label, 0), label.casefold())
            )
        titles = {species.label: species.title for species in state.snapshot.species}
        self.table.blockSignals(True)
        refill(
            self.table,
            [_item(titles.get(label, label), said[label], scores.get(label)) for label in self._order],
        )
        if item := self.item(self._label):
            self.table.setCurrentItem(item)
        self.table.blockSignals(False)
        complete = {recording.complete for recording in recordings}
        self.complete.setChecked(complete == {True})
        self._show_label()

    def _show_scope(self, recordings: list[Recording]) -> None:
        (start_s, end_s), by_clip = self._state.clip_s, self._by_clip
        self.scope.clear()
        self.scope.addItem(
            f"In {recordings[0].path}"
            if len(recordings) == 1
            else f"In the {counted(len(recordings), 'selected recording')}"
        )
        if len(recordings) == 1 and self._state.path and end_s - start_s < recordings[0].info.seconds - 1e-3:
            self.scope.addItem(f"In the clip from {start_s:g} to {end_s:.5g} s only")
            self.scope.setCurrentIndex(int(by_clip))

    @property
    def _by_clip(self) -> bool:
        return self.scope.currentIndex() == 1

    def _scores(self) -> dict[str, float]:
        """In the clip in view."""
        model, bags = self._state.model, self._state.bags
        if model is None or bags is None:
            return {}
        classifier = model.classifier
        (scores,) = classifier.scores([bags.bag(bags.clip_at(sum(self._state.clip_s) / 2))], Progress())
        return dict(zip(model.labels, scores.tolist(), strict=True))

    def _show_label(self) -> None:
        one = self._label in self._order and not self._state.selection.several
        self.why.show_label(self._label if one else None)
        self._enable()

    def _enable(self) -> None:
        for button in self.buttons.values():
            button.setEnabled(self._state.editable and self._label in self._order)
        for control in (self.field, self.complete):
            control.setEnabled(self._state.editable)

    def _pick(self, item: QTreeWidgetItem | None) -> None:
        self._label = self._order[self.table.indexOfTopLevelItem(item)] if item else None
        self._show_label()
        self.why.point_at_first()

    def _ask_why(self) -> None:
        """Of the selected label, or else of the likeliest one."""
        self._state.panel_wanted.emit("Labels")
        self.set_active(True)
        item = self.item(self._state.selection.label) or self.table.topLevelItem(0)
        if item:
            self.table.setCurrentItem(item)
            self._pick(item)

    def _add(self) -> None:
        if text := self.field.text().strip():
            self._set(text, PRESENT)
            self.field.clear()
            self.table.setFocus()

    def _set(self, label: str | None, state: int) -> None:
        ids = [recording.id for recording in self._recordings()]
        if self._by_clip:
            verdict = next(verdict for verdict, its in STATE_OF.items() if its == state)
            self._editor.change(
                give_verdict, ids[0], label, Box(*self._state.clip_s, 0, 0), verdict, Scope.CLIP
            )
        else:
            self._editor.change(set_state, ids, label, state)


def _item(title: str, states: set[int], score: float | None) -> QTreeWidgetItem:
    said = STATE_NAMES[next(iter(states))] if len(states) == 1 else "mixed"
    fired = score is not None and score > MEMBERSHIP
    item = QTreeWidgetItem([title, said, "" if score is None else f"{'yes' if fired else 'no'}, {score:.2f}"])
    item.setToolTip(0, plain_tip(title))
    palette = colours()
    item.setForeground(
        1,
        QColor(
            palette.text if PRESENT in states else palette.caution if UNCHECKED in states else palette.quiet
        ),
    )
    wrong = states == {ABSENT if fired else PRESENT}
    item.setForeground(2, QColor(palette.bad if wrong else palette.good if fired else palette.quiet))
    return item
