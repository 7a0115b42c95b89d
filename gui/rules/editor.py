"""Editing the selected rule. Each change is saved at once, and its effect is shown."""

from dataclasses import replace

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QDoubleSpinBox, QScrollArea, QSpinBox, QToolButton, QWidget

from ...engine.core.rule import Condition, Rule
from ...engine.model import Model
from ...engine.workflows.editing import pin_rule, set_conditions, switch_rule
from ..state.actions import Actions
from ..state.app_state import AppState
from ..state.editor import Editor
from ..widgets.building_blocks import GAP, STRETCH, choice, column, holding, row, text_label, tool_button
from ..widgets.name_fields import ConceptChooser
from ..widgets.theme import icon

_KINDS = {"is present": "present", "is absent": "absent", "at least": "count", "then": "order"}
_USUAL_PAUSE_S = 0.5
_MOST_ROWS_SHOWN = 4


class ConditionRow(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.concept, self.then = ConceptChooser(), ConceptChooser()
        self.kind = choice("What the rule asks of the concept", _KINDS, None)
        self.count = QSpinBox(minimum=2, maximum=99, suffix=" times")
        self.pause = QDoubleSpinBox(minimum=0.01, maximum=60, singleStep=0.1, prefix="within ", suffix=" s")
        for field in (self.count, self.pause):
            field.setKeyboardTracking(False)
        self.remove = QToolButton()
        self.remove.setIcon(icon("close"))
        self.remove.setToolTip("Remove this condition")
        self._order = holding(row(self.then, self.pause))
        self.setLayout(column(row(self.concept, self.kind, self.count, self.remove), self._order))
        for signal in (
            self.concept.activated,
            self.then.activated,
            self.kind.activated,
            self.count.valueChanged,
            self.pause.valueChanged,
        ):
            signal.connect(self.changed)

    @property
    def condition(self) -> Condition:
        plain, kind = Condition(self.concept.currentData()), self.kind.currentData()
        if kind == "order":
            return replace(plain, then=self.then.currentData(), within_s=self.pause.value())
        return replace(plain, present=kind != "absent", count=self.count.value() if kind == "count" else 1)

    def show_condition(self, model: Model, condition: Condition) -> None:
        kind = (
            "order"
            if condition.then
            else "count"
            if condition.count > 1
            else "present"
            if condition.present
            else "absent"
        )
        self.blockSignals(True)
        self.concept.show_concepts(model, condition.concept)
        self.then.show_concepts(model, condition.then or condition.concept)
        self.kind.setCurrentIndex(self.kind.findData(kind))
        self.count.setValue(condition.count)
        self.pause.setValue(condition.within_s or _USUAL_PAUSE_S)
        self.blockSignals(False)
        self.count.setVisible(kind == "count")
        self._order.setVisible(kind == "order")


class RuleEditor(QWidget):
    def __init__(self, state: AppState, actions: Actions, editor: Editor) -> None:
        super().__init__()
        self._state, self._editor = state, editor
        self._rule: Rule | None = None
        self.rows: list[ConditionRow] = []
        self._rows = column()
        self._rows.setSpacing(2)
        self._scroll = QScrollArea(widgetResizable=True)  # An unpruned rule can have a dozen conditions.
        self._scroll.setFrameShape(QScrollArea.Shape.NoFrame)
        self._scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._scroll.setWidget(holding(self._rows))
        self.title = text_label(role="heading")
        self.enabled, self.pinned = QCheckBox("On"), QCheckBox("Pinned")
        self.pinned.setToolTip("Learning again leaves a pinned rule, and its concepts, exactly as they are.")
        self.require, self.forbid = ConceptChooser("Also require…"), ConceptChooser("Forbid…")
        self.caution = text_label(role="notice", wrap=True)
        top = row(self.title, STRETCH, self.enabled, self.pinned, tool_button(actions.delete_rule))
        layout = column(top, self._scroll, row(self.require, self.forbid), self.caution)
        layout.setSpacing(3)
        self.setLayout(layout)

        state.snapshot_changed.connect(self._show)
        state.editable_changed.connect(self.setEnabled)
        state.selection_changed.connect(lambda before: before.rule != state.selection.rule and self._show())
        self.enabled.clicked.connect(lambda on: editor.correct(switch_rule, state.selection.rule, on))
        self.pinned.clicked.connect(lambda on: editor.correct(pin_rule, state.selection.rule, on))
        self.require.activated.connect(lambda: self._save(add=Condition(self.require.currentData())))
        self.forbid.activated.connect(lambda: self._save(add=Condition(self.forbid.currentData(), False)))

    def _show(self) -> None:
        snapshot, model = self._state.snapshot, self._state.model
        self._rule = rule = self._state.rule if self._state.findings else None
        self.setVisible(rule is not None)
        if not (snapshot and model and rule):
            return
        self.title.setText(f"Edit {rule.id}")
        self.enabled.setChecked(rule.enabled)
        self.pinned.setChecked(rule.pinned)
        while len(self.rows) < len(rule.conditions):
            self.rows.append(made := ConditionRow())
            made.changed.connect(self._save)
            made.remove.clicked.connect(lambda _=False, made=made: self._save(without=made))
            self._rows.addWidget(made)
        for at, each in enumerate(self.rows):
            each.setVisible(at < len(rule.conditions))
            if at < len(rule.conditions):
                each.show_condition(model, rule.conditions[at])
                each.remove.setEnabled(len(rule.conditions) > 1)
        lines = min(sum(len(condition.concepts) for condition in rule.conditions), _MOST_ROWS_SHOWN)
        self._scroll.setFixedHeight(lines * (self.require.sizeHint().height() + GAP) - GAP + 2)
        for chooser in (self.require, self.forbid):
            chooser.show_concepts(model, None)
        self.caution.setText(" ".join(snapshot.cautions(rule)[:2]))
        self.caution.setVisible(bool(snapshot.cautions(rule)))

    def _save(self, *, add: Condition | None = None, without: ConditionRow | None = None) -> None:
        if rule := self._rule:
            conditions = [each.condition for each in self.rows[: len(rule.conditions)] if each is not without]
            self._editor.correct(set_conditions, rule.id, [*conditions, *filter(None, [add])])
