"""The controls that make, label and delete a person's boxes."""

from PySide6.QtWidgets import QLineEdit, QWidget

from ...engine.core.annotation import Annotation, Scope, Verdict
from ...engine.core.box import Box
from ...engine.workflows.editing import add_box, delete_annotation, give_verdict, label_box, move_box
from ..state.actions import Actions
from ..state.app_state import AppState
from ..state.editor import Editor
from ..widgets.building_blocks import row, tool_button
from ..widgets.name_fields import LabelField
from .box_tool import BoxTool
from .plot import SpectrogramPlot


class AnnotationBar(QWidget):
    """The bar under the spectrogram for drawing, labelling and deleting boxes.

    Its label goes to the selected box on Enter, and to each box that is drawn.
    """

    def __init__(self, state: AppState, actions: Actions, editor: Editor, plot: SpectrogramPlot) -> None:
        super().__init__()
        self._state, self._editor, self._plot = state, editor, plot
        self._shown: tuple[int | None, Annotation | None] = (None, None)
        """The id of the recording, and the annotation, whose note is in the field."""
        self.tool = BoxTool(plot)
        self.label = LabelField(state, "Label for the box")
        self.note = QLineEdit(placeholderText="Note")
        self.note.setAccessibleName("Note on the box")
        buttons = tool_button(actions.delete_box), tool_button(actions.find_similar, text=True)
        self.setLayout(row(tool_button(actions.draw, text=True), self.label, self.note, *buttons))
        self._connect(actions)

    def _connect(self, actions: Actions) -> None:
        state, editor = self._state, self._editor
        state.snapshot_changed.connect(self._show)
        state.selection_changed.connect(self._show)
        state.editable_changed.connect(self.setEnabled)
        state.editable_changed.connect(lambda on: setattr(self.tool, "enabled", on))
        actions.draw.toggled.connect(lambda on: setattr(self.tool, "drawing", on))
        actions.label_box.triggered.connect(self._start_typing)
        actions.delete_box.triggered.connect(self._delete)
        self.tool.drawn.connect(self._add_box)
        self.tool.moved.connect(
            lambda annotation_id, box: editor.edit_project(
                move_box, state.selection.recording, annotation_id, box
            )
        )
        self.label.chosen.connect(self._apply_label)
        self.note.returnPressed.connect(self._apply_label)
        self.note.editingFinished.connect(self._save_note)

    def _show(self) -> None:
        layer = self._plot.annotations
        recording, chosen = self._state.recording, self._state.annotation
        drawn = [each for each in recording.annotations if each.is_mark] if recording else []
        layer.show_annotations(drawn, recording.info.sample_rate / 2 if recording else 0)
        layer.selected = chosen.id if chosen else None
        if not self.tool.dragging:
            layer.draft = None
        layer.update()
        now = (self._state.selection.recording, chosen)
        if now != self._shown:
            self._save_note()
            self._shown = now
            self.note.setText(chosen.note if chosen else "")
            if chosen and not self.label.hasFocus():
                self.label.setText(chosen.label)
        self.note.setEnabled(chosen is not None)

    def _start_typing(self) -> None:
        self.label.setFocus()
        self.label.selectAll()

    def _add_box(self, box: Box) -> None:
        recording_id = self._state.selection.recording

        def select(annotation_id: int) -> None:
            if self._state.selection.recording == recording_id:
                self._state.select(instance=None, annotation=annotation_id)
                if not self.label.text():
                    self._start_typing()

        self._editor.edit_project(add_box, recording_id, box, self.label.text(), then=select)

    def _apply_label(self) -> None:
        """Label the selected annotation, or give a yes for the label to the selected sound or detection."""
        state = self._state
        text = self.label.text()
        recording_id, fragment = state.selection.recording, state.fragment
        self.note.setModified(False)
        if state.annotation:
            self._editor.edit_project(label_box, recording_id, state.annotation.id, text, self.note.text())
        elif fragment and text.strip():
            self._editor.edit_project(
                give_verdict,
                recording_id,
                text,
                fragment.box,
                Verdict.YES,
                Scope.SOUND if fragment.box.high_hz else Scope.SPAN,
                then=lambda annotation_id: state.select(annotation=annotation_id),
            )
        self._plot.setFocus()

    def _save_note(self) -> None:
        """Save a note that was typed, so that it is kept when the user moves on without pressing Enter."""
        recording_id, annotation = self._shown
        if self.note.isModified() and annotation and self._state.snapshot:
            self.note.setModified(False)
            self._editor.edit_project(
                label_box, recording_id, annotation.id, annotation.label, self.note.text()
            )

    def _delete(self) -> None:
        if chosen := self._state.annotation:
            self._editor.edit_project(delete_annotation, self._state.selection.recording, chosen.id)
            self._state.select(annotation=None)
