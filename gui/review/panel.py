"""Working through a queue of sounds with the keyboard."""

import math
import secrets
from collections import Counter

from PySide6.QtWidgets import QProgressBar

from ...engine.core.annotation import Scope, Verdict
from ...engine.core.box import Box
from ...engine.evaluation.scores import Evaluation
from ...engine.media.spectrograms.fragments import Fragment
from ...engine.runtime.progress import Progress
from ...engine.workflows.editing import give_verdict
from ...engine.workflows.evaluating import held_out_scores
from ...engine.workflows.review import ReviewItem, doubtful_labels, review_queue
from ..playback.player import Player
from ..spectrogram.captions import species_list
from ..state.actions import Actions
from ..state.app_state import AppState
from ..state.controller import Controller
from ..state.editor import Editor
from ..state.worker import Worker
from ..widgets.building_blocks import MARGIN, STRETCH, Panel, column, holding, push_button, row, text_label
from .queue_chooser import QueueChooser

_CONTEXT_S = 0.6
_MARKS = (Scope.SOUND, Scope.SPAN)


class ReviewPanel(Panel):
    """What is left is worked out from the saved verdicts, so an undone one comes back by itself."""

    def __init__(
        self,
        state: AppState,
        actions: Actions,
        controller: Controller,
        editor: Editor,
        worker: Worker,
        player: Player,
    ) -> None:
        super().__init__()
        self._state, self._actions, self._controller = state, actions, controller
        self._editor, self._worker, self._player = editor, worker, player
        self._active = False
        self._items: list[ReviewItem] | None = None
        self._basis: object = None
        """The instances or the detections that the items point into."""
        self._saving: dict[ReviewItem, Verdict] = {}
        self._skipped: set[ReviewItem] = set()
        self.current: ReviewItem | None = None

        self.chooser = QueueChooser(state, actions)
        self.question = text_label(role="question", wrap=True)
        self.detail = text_label(role="quiet", wrap=True)
        self.left, self.bar = text_label(role="heading"), QProgressBar(textVisible=False)
        self.tally = text_label(role="quiet", wrap=True)
        self._verdicts = {actions.yes: Verdict.YES, actions.no: Verdict.NO, actions.unsure: Verdict.UNSURE}
        answers, others = (
            row(*(push_button(action, key=True) for action in group))
            for group in (self._verdicts, (actions.replay, actions.skip, actions.undo))
        )
        self._answers = holding(column(answers, others))
        layout = column(
            self.chooser,
            text_label(),
            row(self.left, self.bar),
            self.question,
            self.detail,
            STRETCH,
            self._answers,
            self.tally,
            margin=MARGIN,
        )
        self.set_content(layout)

        state.snapshot_changed.connect(self._show_snapshot)
        state.selection_changed.connect(self._enable)
        state.editable_changed.connect(self._enable)
        for signal in (worker.failed, worker.cancelled):
            signal.connect(self._forget_saving)
        actions.review.triggered.connect(self._start)
        state.review_wanted.connect(lambda items: self._begin(items, controller.snapshot.detections))
        actions.replay.triggered.connect(self._present)
        actions.skip.triggered.connect(self._skip)
        for action, verdict in self._verdicts.items():
            action.triggered.connect(lambda _=False, verdict=verdict: self._answer(verdict))
        self._advance()

    def set_active(self, active: bool) -> None:
        """The keys give verdicts only while the question can be seen."""
        self._active = active
        self._enable()

    def _show_snapshot(self) -> None:
        findings, snapshot = self._state.findings, self._state.snapshot
        if not any(
            self._basis is each for each in (findings and findings.store, snapshot and snapshot.detections)
        ):
            self._items = self._basis = None
        has_rules = bool(findings and findings.model.labels and self._state.audible)
        self.chooser.setVisible(has_rules)
        if has_rules or self._items is not None:
            self.show_content()
        else:
            self.show_hint(
                f"Only sounds can be reviewed, and this project holds {findings.store.source.medium}."
                if findings and not self._state.audible
                else "Once there are rules or detections, what they find can be reviewed here."
            )
        self._advance()

    def _start(self) -> None:
        label, rule, order = self.chooser.chosen
        project, known = self._controller.project, self._controller.snapshot.evaluation

        def task(progress: Progress) -> tuple[list[ReviewItem], Evaluation | None]:
            analysis = self._controller.analysis
            if label is not None:
                only, seed = analysis.model.rules.get(rule), secrets.randbits(32)
                return review_queue(analysis, label, only, order, progress, seed), known
            scores = known or held_out_scores(project, analysis.model, analysis.dataset, progress)
            return doubtful_labels(analysis.dataset, scores.held_out), scores

        def done(result: tuple[list[ReviewItem], Evaluation | None]) -> None:
            if result[1] is not known:
                self._controller.show_scores(result[1])
            self._begin(result[0], self._controller.analysis.store)

        self._worker.start("Making the queue", task, done, quick=label is not None or known is not None)

    def _begin(self, items: list[ReviewItem], basis: object) -> None:
        self._items, self._basis, self._skipped, self.current = items, basis, set(), None
        self._state.panel_wanted.emit("Review")
        if self._state.preview:  # Its boxes would stand in place of the one in question.
            self._state.panel_wanted.emit("Concepts")
        self._show_snapshot()
        self.setFocus()

    def _answer(self, verdict: Verdict) -> None:
        if item := self.current:
            self._saving[item] = verdict
            self._editor.change(
                give_verdict,
                item.recording,
                item.label,
                item.box,
                verdict,
                item.scope,
                then=lambda _: self._saving.pop(item, None),
            )
            self._advance()

    def _skip(self) -> None:
        if self.current:
            self._skipped.add(self.current)
            self._advance()

    def _forget_saving(self) -> None:
        self._saving.clear()
        self._advance()

    def _advance(self) -> None:
        snapshot, items = self._state.snapshot, self._items or []
        recordings = snapshot.recordings if snapshot else {}
        given = [self._saving.get(item) or item.answer(recordings[item.recording]) for item in items]
        left = [
            item for item, said in zip(items, given, strict=True) if not said and item not in self._skipped
        ]
        self.left.setText("" if self._items is None else f"{len(left):,} left")
        self.bar.setVisible(bool(items))
        self.bar.setRange(0, len(items))
        self.bar.setValue(len(items) - len(left))
        counts = Counter(given)
        self.tally.setText(
            ", ".join(f"{counts[verdict]:,} {verdict}" for verdict in Verdict) + ". Learn again to use them."
            if any(given)
            else ""
        )
        before, self.current = self.current, next(iter(left), None)
        self._answers.setVisible(bool(items))
        if self.current is None:
            self.question.setText(
                "" if self._items is None else "That was the last." if items else "Nothing to review."
            )
            self.detail.setText(
                "Each sound plays in its context. Is it the label? Press Y for yes, N for no, U for unsure."
                if self._items is None
                else "Starting again brings up any others that are worth hearing."
            )
        elif self.current != before:
            self._present()
        self._enable()

    def _present(self) -> None:
        state, item = self._state, self.current
        if not (item and state.snapshot):
            return
        recording = state.snapshot.recordings[item.recording]
        title = next(
            (species.title for species in state.snapshot.species if species.label == item.label), item.label
        )
        self.question.setText(
            f"Is this {title}?" if item.scope in _MARKS else f"Is {title} anywhere in this {item.scope}?"
        )
        score = "" if math.isnan(item.score) else f"\nScore {item.score:.2f}."
        self.detail.setText(f"{item.reason}.{score}\n\n{recording.path}\nListed: {species_list(recording)}")
        if state.selection.label != item.label:  # Another label's evidence would only distract.
            rules = state.model.rules.in_force(item.label) if state.model else ()
            state.select(label=None, concept=next((c for rule in rules for c in rule.required), None))
        state.select(recording=item.recording, instance=item.instance, detection=item.detection)
        box = item.box
        if item.scope is Scope.RECORDING:  # It may be hours long, so start with its likeliest clip.
            box = Box(*state.clip_around(state.fragment.box.middle_s if state.fragment else 0), 0, 0)
        state.closer_look.emit(box)
        if state.path:
            self._player.play(
                [Fragment(state.path, box)], context=item.scope in _MARKS, least_context_s=_CONTEXT_S
            )

    def _enable(self) -> None:
        """A verdict is only taken on what is in view."""
        item, actions = self.current, self._actions
        for action in (actions.replay, actions.skip):
            action.setEnabled(self._active and item is not None)
        in_view = item is not None and item.recording == self._state.selection.recording
        for action in self._verdicts:
            action.setEnabled(self._active and self._state.editable and in_view)
