"""The rules, label by label."""

from PySide6.QtCore import QModelIndex, QSignalBlocker, Qt
from PySide6.QtGui import QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QTreeWidget, QTreeWidgetItem

from ...engine.evaluation.scores import ALWAYS_ABSENT, RULES, figure_text
from ...engine.model import Model
from ..learning.effect_summary import EffectSummary
from ..playback.player import Player
from ..state.actions import Actions
from ..state.app_state import AppState
from ..state.editor import Editor
from ..widgets.building_blocks import (
    MARGIN,
    Panel,
    column,
    plain_tip,
    row,
    search_box,
    text_label,
    tool_button,
)
from ..widgets.thumbnails import Thumbnails
from .delegate import INDENT, LABEL_ROLE, RULE_ROLE, RuleDelegate
from .editor import RuleEditor
from .threshold_control import ThresholdControl

_MOST_RULES_UNFOLDED = 40


class _Tree(QTreeWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setHeaderHidden(True)
        self.setIndentation(0)
        self.setExpandsOnDoubleClick(False)
        self.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setAccessibleName("Rules")
        self.press = self.rect().topLeft()
        self.was_expanded = False

    def mousePressEvent(self, event: QMouseEvent, /) -> None:
        self.press = event.position().toPoint()
        index = self.indexAt(self.press)
        self.was_expanded = self.isExpanded(index) and (
            index == self.currentIndex() or self.press.x() < INDENT
        )
        super().mousePressEvent(event)

    def resizeEvent(self, event: QResizeEvent, /) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():  # Rows wrap, so their heights follow the width.
            self.scheduleDelayedItemsLayout()
        elif event.size().height() < event.oldSize().height() and self.selectedItems():
            self.scrollTo(self.currentIndex())  # The editor has taken some of the room.


class RulesPanel(Panel):
    def __init__(
        self,
        state: AppState,
        actions: Actions,
        editor: Editor,
        player: Player,
        thumbnails: Thumbnails,
    ) -> None:
        super().__init__()
        self._state, self._player = state, player
        self._model: Model | None = None
        self._labels: dict[str, QTreeWidgetItem] = {}
        self._following = False
        self.search = search_box("Find a label")
        self.note = text_label(role="quiet", wrap=True)
        self.outdated = text_label(
            "The labels, verdicts or audio have changed. Learn again.", "notice", wrap=True
        )
        self.tree = _Tree()
        self.delegate = RuleDelegate(self.tree, state, thumbnails)
        self.tree.setItemDelegate(self.delegate)
        self.threshold = ThresholdControl(state, editor)
        self.editor = RuleEditor(state, actions, editor)
        self.effect = EffectSummary(state)
        top = row(
            self.search, tool_button(actions.new_rule, text=True), tool_button(actions.relearn, text=True)
        )
        layout = column(
            top,
            self.outdated,
            self.tree,
            self.editor,
            self.effect,
            self.threshold,
            self.note,
            margin=MARGIN,
        )
        layout.setStretchFactor(self.tree, 1)
        self.set_content(layout, actions.learn)

        state.snapshot_changed.connect(self._show_snapshot)
        state.selection_changed.connect(self._follow)
        thumbnails.ready.connect(self.tree.viewport().update)
        self.search.textChanged.connect(self._filter)
        self.tree.itemSelectionChanged.connect(self._pick)
        self.tree.itemExpanded.connect(self._fill)
        self.tree.clicked.connect(self._click)

    def item(self, label: str, rule_id: str | None = None) -> QTreeWidgetItem | None:
        parent = self._labels.get(label)
        if parent is None or rule_id is None:
            return parent
        self._fill(parent)
        children = (parent.child(at) for at in range(parent.childCount()))
        return next((child for child in children if child and child.data(0, RULE_ROLE) == rule_id), None)

    def _show_snapshot(self) -> None:
        snapshot, model = self._state.snapshot, self._state.model
        if model is not self._model:
            self._rebuild(model)
        self._filter()
        if snapshot is None or model is None or not model.labels:
            labelled = bool(snapshot and snapshot.recordings.label_counts)
            self.show_hint(
                f"No rules yet.\nLearn finds the {self._state.method.medium.parts}, "
                "groups them and writes rules for each label."
                if labelled
                else "Listen to the concepts below. When you know one, press Rule to give it a label."
                if model
                else "No recording has a label yet.\nImport labels or annotations, or cluster the sounds.",
                button=labelled,
            )
            return
        self.show_content()
        self.outdated.setVisible(snapshot.outdated)
        note = "Training figures flatter a rule. "
        if snapshot.evaluation:
            ours, baseline = (
                figure_text(snapshot.evaluation.methods[m]["macro_f1"]) for m in (RULES, ALWAYS_ABSENT)
            )
            self.note.setText(
                f"{note}Held-out F1 is {ours} on average, against {baseline} for always absent."
            )
        else:
            self.note.setText(
                f"{note}Cross-validate to see how the rules do on new {self._state.method.medium.unit}s."
            )
        if model.altered:
            self.note.setText(f"{self.note.text()} Edited and imported rules are not scored that way.")
        self.tree.viewport().update()
        self._follow()

    def _rebuild(self, model: Model | None) -> None:
        before, self._model = self._model, model
        if model and before and model.labels == before.labels:
            self._renew_rules(before, model)
            return
        self._labels = {}
        with QSignalBlocker(self.tree):
            self.tree.clear()
        for label in model.labels if model else ():
            item = self._labels[label] = QTreeWidgetItem(self.tree, [label])
            item.setData(0, LABEL_ROLE, label)
            item.setChildIndicatorPolicy(QTreeWidgetItem.ChildIndicatorPolicy.ShowIndicator)
            few = model is not None and len(model.rules) <= _MOST_RULES_UNFOLDED
            item.setExpanded(few or len(self._labels) == 1)

    def _renew_rules(self, before: Model, model: Model) -> None:
        """An edit should not fold the list up under the user."""
        renamed = before.concepts != model.concepts
        for label, item in self._labels.items():
            if renamed or before.rules.for_label(label) != model.rules.for_label(label):
                with QSignalBlocker(self.tree):
                    item.takeChildren()
                if item.isExpanded():
                    self._fill(item)

    def _fill(self, parent: QTreeWidgetItem) -> None:
        """A label's rules are made when it first unfolds, since a large model has thousands."""
        if self._model is None or parent.childCount() or parent.parent():
            return
        label, children = parent.data(0, LABEL_ROLE), []
        for rule in self._model.rules.for_label(label):
            child = QTreeWidgetItem([rule.text])
            child.setData(0, LABEL_ROLE, label)
            child.setData(0, RULE_ROLE, rule.id)
            lines = [self._model.concepts[concept].title for concept in rule.concepts]
            child.setToolTip(0, plain_tip("\n".join([*lines, "Click a picture to hear it."])))
            children.append(child)
        parent.addChildren(children)

    def _filter(self) -> None:
        titles = (
            {each.label: each.title for each in self._state.snapshot.species} if self._state.snapshot else {}
        )
        for label, item in self._labels.items():
            title = titles.get(label, label)
            if item.isHidden() == (self.search.text().casefold().strip() in title.casefold()):
                item.setHidden(not item.isHidden())
            item.setToolTip(0, plain_tip(title))

    def _follow(self) -> None:
        selection = self._state.selection
        self.note.setVisible(selection.rule is None)
        item = None if selection.label is None else self.item(selection.label, selection.rule)
        if self.tree.selectedItems() == ([item] if item else []):
            return
        self._following = True
        if item:
            (item.parent() or item).setExpanded(True)
            self.tree.setCurrentItem(item)
        else:
            self.tree.clearSelection()
        self._following = False

    def _pick(self) -> None:
        if self._following or not (chosen := self.tree.selectedItems()):
            return
        label, rule = chosen[0].data(0, LABEL_ROLE), self.delegate.rule(self.tree.indexFromItem(chosen[0]))
        if rule:
            self._state.select(label=label, rule=rule.id, concept=rule.conditions[0].concept, instance=None)
        else:
            chosen[0].setExpanded(True)
            self._state.select(label=label, rule=None, held_out=None)

    def _click(self, index: QModelIndex) -> None:
        findings = self._state.findings
        if not index.parent().isValid():
            self.tree.setExpanded(index, not self.tree.was_expanded)
        elif findings and (concept := self.delegate.concept_at(index, self.tree.press)):
            self._state.select(concept=concept)
            if self._state.audible and len(findings.members[concept]):
                self._player.play([findings.members[concept].fragment(0)])
