"""Choosing what to review, and in which order."""

from typing import NamedTuple

from PySide6.QtWidgets import QComboBox, QWidget

from ...engine.workflows.review import QueueOrder
from ..state.actions import Actions
from ..state.app_state import AppState, Selection
from ..widgets.building_blocks import column, drop_down, push_button, row


class QueueChoice(NamedTuple):
    """What the user wants to review."""

    label: str | None
    """None asks for the labels that are probably wrong."""
    rule_id: str | None
    """None stands for all of the label's rules."""
    order: QueueOrder


class QueueChooser(QWidget):
    """The controls that choose a review queue and start it. They follow the selected label and rule."""

    def __init__(self, state: AppState, actions: Actions) -> None:
        super().__init__()
        self._state = state
        self._labels: tuple[str, ...] = ()
        self.subject = drop_down("What to review", {}, None)
        self.subject.setMaxVisibleItems(20)
        self.subject.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.rule = drop_down("Which of its rules", {}, None)
        self.order = drop_down("Order", {str(order): order.name for order in QueueOrder}, None)
        self.start_button = push_button(actions.review, "primary")
        self.setLayout(column(self.subject, row(self.rule, self.order, self.start_button)))
        state.snapshot_changed.connect(self._list_labels)
        state.selection_changed.connect(self._follow_selection)
        self.subject.activated.connect(self._list_rules)

    @property
    def chosen(self) -> QueueChoice:
        """The label, rule and order that the controls show."""
        order = QueueOrder[self.order.currentData()]
        return QueueChoice(self.subject.currentData(), self.rule.currentData(), order)

    def _list_labels(self) -> None:
        labels = self._state.model.labels if self._state.model else ()
        if labels != self._labels:
            self._labels = labels
            self.subject.clear()
            self.subject.addItem("Labels that are probably wrong", None)
            for label in labels:
                self.subject.addItem(label, label)
            selected = self._state.selection.label
            self.subject.setCurrentIndex(1 + (labels.index(selected) if selected in labels else 0))
        self._list_rules()

    def _follow_selection(self, before: Selection) -> None:
        now = self._state.selection
        if now.label in self._labels and (before.label, before.rule) != (now.label, now.rule):
            self.subject.setCurrentIndex(self.subject.findData(now.label))
            self._list_rules()
            self.rule.setCurrentIndex(max(0, self.rule.findData(now.rule)))

    def _list_rules(self) -> None:
        model = self._state.model
        label, chosen_rule = self.subject.currentData(), self.rule.currentData()
        self.rule.clear()
        self.rule.addItem("All its rules", None)
        for rule in model.rules.for_label(label) if model else ():
            self.rule.addItem(rule.id, rule.id)
        self.rule.setCurrentIndex(max(0, self.rule.findData(chosen_rule)))
        for box in (self.rule, self.order):
            box.setEnabled(label is not None)
