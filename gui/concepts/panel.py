"""One concept at a time: its fragments to see and hear, and the means to correct it."""

from collections import Counter

import numpy as np
from PySide6.QtWidgets import QToolButton

from ...engine.core.concept import Concept
from ...engine.core.recording_list import RecordingList
from ...engine.findings.findings import Findings
from ...engine.runtime.phrases import counted
from ...engine.workflows.editing import boundary_of, move_boundary, set_members
from ...engine.workflows.review import GalleryView, concept_cautions, concept_view
from ..playback.player import Player
from ..shell.menus import concept_menu
from ..state.actions import Actions
from ..state.app_state import AppState, Selection
from ..state.editor import Editor
from ..widgets.building_blocks import MARGIN, ElidedLabel, Panel, choice, column, row, tool_button
from ..widgets.name_fields import ConceptChooser
from ..widgets.threshold_slider import ThresholdSlider
from ..widgets.thumbnails import Thumbnails
from .gallery import MOST_SHOWN, Gallery


class ConceptsPanel(Panel):
    def __init__(
        self, state: AppState, actions: Actions, editor: Editor, player: Player, thumbnails: Thumbnails
    ) -> None:
        super().__init__()
        self._state, self._editor = state, editor
        self.chooser = ConceptChooser()
        self.view = choice("Which sounds to show", {str(view): view.name for view in GalleryView}, None)
        self.threshold = ThresholdSlider(
            "Wider", "Narrower", "This concept's own threshold. It was made at 0.50."
        )
        self.summary, self.caution = ElidedLabel("quiet"), ElidedLabel("caution")
        self.gallery = Gallery(state, player, thumbnails)
        self.play_button = tool_button(actions.play_all, text=True)
        self.more = QToolButton(popupMode=QToolButton.ToolButtonPopupMode.InstantPopup)
        self.more.setText("Correct ▾")
        self.more.setMenu(concept_menu(self, actions))
        name, rule, drop, add = (
            tool_button(a, text=True)
            for a in (actions.name_concept, actions.new_rule, actions.drop_sound, actions.add_sound)
        )
        layout = column(
            row(self.chooser, name, rule, self.more),
            row(self.view, self.play_button, drop, add, self.threshold),
            self.summary,
            self.caution,
            self.gallery,
            margin=MARGIN,
        )
        layout.setSpacing(2)
        layout.setContentsMargins(MARGIN, 4, MARGIN, 4)
        self.set_content(layout, actions.cluster)

        state.snapshot_changed.connect(self._show)
        state.selection_changed.connect(self._show_selection)
        self.chooser.activated.connect(lambda: state.select(concept=self.chooser.currentData()))
        self.view.currentIndexChanged.connect(self._show)
        self.threshold.moved.connect(self._move_boundary)
        actions.play_all.triggered.connect(self.gallery.play_all)
        actions.drop_sound.triggered.connect(lambda: self._set_member(False))
        actions.add_sound.triggered.connect(lambda: self._set_member(True))

    def _show_selection(self, before: Selection) -> None:
        if before.concept != self._state.selection.concept:
            if GalleryView[self.view.currentData()] in (GalleryView.CAME_IN, GalleryView.WENT_OUT):
                self._show_view(GalleryView.TYPICAL)
            self._show()

    def _show(self) -> None:
        snapshot, concept = self._state.snapshot, self._state.concept
        medium = self._state.method.medium
        if snapshot is None or snapshot.analysis is None:
            self.gallery.show_sounds(None)
            self.show_hint(
                f"The concepts' {medium.parts} appear here once the {medium.unit}s have been read. "
                "F5 tries again."
                if self._state.model
                else f"Concepts are groups of similar {medium.parts}. Learn makes them from your labels. "
                "With no labels, cluster them, go through the groups, and name what you know.",
                button=self._state.model is None,
            )
            return
        self.show_content()
        findings = snapshot.analysis.findings
        self.play_button.setVisible(snapshot.source.audible)
        self.chooser.show_concepts(findings.model, concept and concept.id)
        self.threshold.show_value(
            concept and concept.id, boundary_of(findings.model, concept.id) if concept else None
        )
        cautions = concept_cautions(snapshot.analysis, snapshot.sites, concept.id) if concept else []
        self.caution.setText(" ".join(cautions))
        self.caution.setVisible(bool(cautions))
        if concept is None:
            self.gallery.show_sounds(None)
            self.summary.setText("Click a rule or a box to see its concept.")
            return
        view, before = GalleryView[self.view.currentData()], snapshot.effect and snapshot.effect.before
        self.gallery.show_sounds(concept_view(findings, concept.id, view, before))
        came, went = (
            len(concept_view(findings, concept.id, its, before))
            for its in (GalleryView.CAME_IN, GalleryView.WENT_OUT)
        )
        for its, count in ((GalleryView.CAME_IN, came), (GalleryView.WENT_OUT, went)):
            self.view.setItemText(list(GalleryView).index(its), f"{its} ({count:,})")
        moved = f"{came:,} came in and {went:,} went out. " if came or went else ""
        self.summary.setText(moved + _summary(findings, snapshot.recordings, concept))

    def _show_view(self, view: GalleryView) -> None:
        self.view.setCurrentIndex(list(GalleryView).index(view))

    def _move_boundary(self, concept: str, threshold: float) -> None:
        """Then play whatever the move let in or shut out."""
        model = self._state.model
        view = (
            GalleryView.CAME_IN if model and threshold < boundary_of(model, concept) else GalleryView.WENT_OUT
        )

        def hear(_: object) -> None:
            if self._state.selection.concept == concept:
                self._show_view(view)
                self.gallery.play_all()

        self._editor.correct(move_boundary, concept, threshold, then=hear)

    def _set_member(self, member: bool) -> None:
        """The next sound takes the selection, so that a row of them can be worked through."""
        rank, number = self.gallery.currentIndex().row(), self._state.number

        def go_on(_: object) -> None:
            if self._state.number == number and not self.gallery.currentIndex().isValid():
                self.gallery.go_to(rank)

        self._editor.correct(set_members, self._state.selection.concept, [number], member, then=go_on)


def _summary(findings: Findings, known: RecordingList, concept: Concept) -> str:
    members = findings.members[concept.id]
    recordings = [known[findings.store.recording_ids[row]] for row in np.unique(members.rows).tolist()]
    labels = Counter(label for recording in recordings for label in recording.labels or ())
    found = findings.store.source.medium.count_parts(len(members))
    shown = f", {MOST_SHOWN:,} shown" if len(members) > MOST_SHOWN else ""
    commonest = ", ".join(f"{label} ({count:,})" for label, count in labels.most_common(3))
    sentences = (
        ", ".join(concept.marks).capitalize(),
        concept.note.removesuffix("."),
        f"{found} in {counted(len(recordings), findings.model.unit)}{shown}",
        commonest and f"Listed there: {commonest}",
    )
    return " ".join(f"{sentence}." for sentence in sentences if sentence)
