"""The slider that trades a label's precision against its recall."""

from ...engine.workflows.editing import set_threshold
from ..state.app_state import AppState
from ..state.editor import Editor
from ..widgets.threshold_slider import ThresholdSlider


class ThresholdControl(ThresholdSlider):
    """Follows the selected label."""

    def __init__(self, state: AppState, editor: Editor) -> None:
        super().__init__(
            "Find more", "Be surer", "The match that this label's rules demand. They were learnt at 0.50."
        )
        self._state = state
        self.moved.connect(lambda label, value: editor.correct(set_threshold, label, value))
        state.snapshot_changed.connect(self._follow)
        state.selection_changed.connect(self._follow)

    def _follow(self) -> None:
        model, label = self._state.findings and self._state.model, self._state.selection.label
        label = label if model and model.rules.for_label(label) else None
        self.setVisible(label is not None)
        self.show_value(label, model.thresholds.get(label) if model and label else None)
