"""What the latest change to the model did, in the little room that there is under the rules."""

from PySide6.QtWidgets import QPushButton, QWidget

from ...engine.runtime.phrases import counted
from ..state.app_state import AppState, Selection
from ..widgets.building_blocks import column, row, text_label
from .effect_view import EffectView, change_summary


class EffectSummary(QWidget):
    """In full for the selected label after an edit, and otherwise as a count."""

    def __init__(self, state: AppState) -> None:
        super().__init__()
        self._state = state
        self.words, self.recordings = text_label(wrap=True), EffectView(state)
        self.recordings.setFixedHeight(4 * self.fontMetrics().height() + 8)
        self.changes_button = QPushButton("What changed?")
        top = row(self.words, self.changes_button)
        top.setStretch(0, 1)
        self.setLayout(column(top, self.recordings))
        state.snapshot_changed.connect(self._show)
        state.selection_changed.connect(self._follow)
        self.changes_button.clicked.connect(lambda: state.panel_wanted.emit("Models"))

    def _follow(self, before: Selection) -> None:
        if before.label != self._state.selection.label:
            self._show()

    def _show(self) -> None:
        effect, label = self._state.snapshot and self._state.snapshot.effect, self._state.selection.label
        self.setVisible(effect is not None)
        if effect is None:
            return
        own = None if effect.new_model else next((c for c in effect.changes if c.label == label), None)
        if own:
            self.words.setText(f"{own.label}, not held out: {change_summary(own)}.")
            self.recordings.show_recordings(own)
        else:
            cause = "new model" if effect.new_model else "last edit"
            self.words.setText(f"The {cause} changed {counted(len(effect.changes), 'label')}.")
        self.changes_button.setVisible(len(effect.changes) > bool(own))
        self.recordings.setVisible(bool(own and (own.gained or own.lost)))
