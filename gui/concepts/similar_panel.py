"""The sounds that are most like the selected box, and turning them into a concept."""

from PySide6.QtWidgets import QPushButton, QSpinBox

from ...engine.runtime.progress import Progress
from ...engine.workflows.editing import concept_from_similar
from ...engine.workflows.review import SimilarSounds, find_similar
from ..playback.player import Player
from ..state.actions import Actions
from ..state.app_state import AppState
from ..state.controller import Controller
from ..state.editor import Editor
from ..state.worker import Worker
from ..widgets.building_blocks import MARGIN, ElidedLabel, Panel, column, row, text_label
from ..widgets.theme import icon
from ..widgets.thumbnails import Thumbnails
from .gallery import Gallery

_DEFAULT_MEMBER_COUNT = 10


class SimilarPanel(Panel):
    """A gallery of the sounds most like the selected box, the first few of which can become a concept."""

    def __init__(
        self,
        state: AppState,
        actions: Actions,
        controller: Controller,
        editor: Editor,
        worker: Worker,
        player: Player,
        thumbnails: Thumbnails,
    ) -> None:
        super().__init__()
        self._state, self._controller, self._editor, self._worker = state, controller, editor, worker
        self._similar: SimilarSounds | None = None
        self.title = ElidedLabel("heading")
        self.gallery = Gallery(state, player, thumbnails)
        self.members = QSpinBox(minimum=1, suffix=" sounds")
        self.members.setAccessibleName("How many sounds")
        self.play_button = QPushButton(icon("play"), "Play in a row")
        self.make_button = QPushButton("Make a concept")
        advice = ElidedLabel("quiet")
        advice.setText("Listen along the row, and stop where the sounds change.")
        top = row(self.title, self.play_button)
        bottom = row(advice, text_label("Take the first"), self.members, self.make_button)
        self.set_content(column(top, self.gallery, bottom, margin=MARGIN), actions.find_similar)

        state.snapshot_changed.connect(self._show)
        actions.find_similar.triggered.connect(self._find)
        self.members.valueChanged.connect(self._fade_non_members)
        self.play_button.clicked.connect(self.gallery.play_all)
        self.make_button.clicked.connect(self._make_concept)

    def _find(self) -> None:
        recording, fragment = self._state.recording, self._state.fragment
        if recording is None or fragment is None:
            return

        def task(progress: Progress) -> SimilarSounds:
            return find_similar(self._controller.analysis.findings, recording, fragment.box, progress)

        def done(similar: SimilarSounds) -> None:
            self._similar = similar
            self.members.setMaximum(len(similar.sounds))
            self.members.setValue(_DEFAULT_MEMBER_COUNT)
            self._show()
            self._state.panel_wanted.emit("Similar")

        self._worker.start("Comparing sounds", task, done, quick=True)

    def _show(self) -> None:
        findings, similar = self._state.findings, self._similar
        if findings and similar and similar.holds_for(findings):
            self.show_content()
            self.title.setText(f"Most like {similar.origin}")
            self.gallery.show_sounds(similar.sounds)
            self._fade_non_members()
        else:
            self._similar = None
            self.gallery.show_sounds(None)
            prerequisite = "" if self._state.model else "Learn or cluster first. Then: "
            audible = self._state.audible
            hint = f"{prerequisite}Select any box, to list the most similar sounds in the project."
            self.show_hint(hint if audible else "Only sounds can be searched by likeness.", button=audible)

    def _fade_non_members(self) -> None:
        self.gallery.faded_from = self.members.value()
        self.gallery.viewport().update()

    def _make_concept(self) -> None:
        def show(_: object) -> None:
            self._state.select(concept=list(self._controller.analysis.model.concepts)[-1])
            self._state.panel_wanted.emit("Concepts")

        self._editor.edit_model(concept_from_similar, self._similar, self.members.value(), then=show)
