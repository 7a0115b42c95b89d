"""The slider that trades a label's precision against its recall."""

from ...engine.workflows.editing import set_threshold
from ..state.app_state import AppState
from ..state.editor import Editor
from ..widgets.threshold_slider import ThresholdSlider


class ThresholdControl(ThresholdSlider):
    """The slider for the selected label's threshold, hidden unless that label has rules."""

    def __init__(self, state: AppState, editor: Editor) -> None:
        super().__init__(
            "Find more", "Be surer", "The match that this label's rules demand. They were learnt at 0.50."
        )
        self._state = state
        self.moved.connect(lambda label, value: editor.edit_model(set_threshold, label, value))
        state.snapshot_changed.connect(self._follow_selection)
        state.selection_changed.connect(self._follow_selection)

    def _follow_selection(self) -> None:
        model = self._state.model if self._state.findings else None
        label = self._state.selection.label
        if model is None or not model.rules.for_label(label):
            label = None
        self.setVisible(label is not None)
        self.show_value(label, model.thresholds.get(label) if model and label else None)
