"""The second step: judge a page of candidates, learn again, and repeat while that helps."""

import math

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QProgressBar, QPushButton, QStackedWidget, QWidget

from ...engine.core.annotation import Verdict
from ...engine.core.errors import EarmarkError
from ...engine.runtime.atomic_files import printable
from ...engine.runtime.progress import Progress
from ...engine.snapshot import Snapshot, read_snapshot
from ...engine.workflows.learning import analyse_current
from ...engine.workflows.review import ReviewItem
from ...engine.workflows.species_search import SearchOutcome, learn_again, search_outcome, worth_judging
from ..learning.encoder_dialog import show_failure
from ..rules.pinned_notice import PinnedNotice
from ..state.app_state import AppState
from ..state.controller import Controller
from ..state.editor import Editor
from ..state.worker import Worker
from ..widgets.building_blocks import (
    MARGIN,
    STRETCH,
    column,
    link_button,
    row,
    set_role,
    text_label,
    widget_of,
)
from ..widgets.key_names import CONTROL
from ..widgets.theme import icon
from .candidate_grid import CandidateGrid
from .season_reader import SeasonReader

PAGE_SIZE = 12
_MOST_LOOKED_BACK = 240


class ReviewStep(QWidget):
    """A grid of the candidates that teach most, under what the search has found so far.

    The page turns only when the user asks. Results that arrive meanwhile change nothing but the summary.
    """

    finished = Signal()
    """The user wants to go on to Validate."""

    def __init__(
        self,
        state: AppState,
        controller: Controller,
        editor: Editor,
        worker: Worker,
        reader: SeasonReader,
        grid: CandidateGrid,
    ) -> None:
        super().__init__()
        self._state, self._controller, self._main_worker, self._reader = state, controller, worker, reader
        self._label: str | None = None
        self._asked = False
        """Whether a page has been asked for since the label was set."""
        self._error = ""
        self._looking_back = False
        """Whether the grid holds the confirmed songs, in place of candidates."""
        self.outcome: SearchOutcome | None = None
        self._summed_up: object = None
        """The detections that the outcome is of."""
        self._chosen_from: object = None
        """The detections as they were when the page was chosen."""
        self.grid = grid
        self.worker = Worker(self)
        """Chooses pages, which only reads the project."""
        self.summary = text_label(wrap=True)
        self.summary.setMinimumWidth(1)
        self.advice = text_label(role="quiet", wrap=True)
        self.pinned = PinnedNotice(state, editor, self._learn_again)
        self.hint = text_label(role="quiet", wrap=True)
        self.hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.bar = QProgressBar(textVisible=False, maximum=0)
        self.bar.setFixedWidth(220)
        self.learn_button, self.more_button = QPushButton("Learn again"), QPushButton("More to judge")
        self.yeses_button = link_button("Check my yeses")
        self.yeses_button.setToolTip("Show the songs that you confirmed, in case one was a mistake")
        self.validate_button = QPushButton("Validate")
        QShortcut(QKeySequence("Ctrl+L"), self, self.learn_button.click)
        self.learn_button.setToolTip(f"Learn from the verdicts so far, and bring the next page ({CONTROL}+L)")
        self.more_button.setToolTip("Bring the next page without learning")
        self.validate_button.setIcon(icon("next"))
        self.validate_button.setLayoutDirection(Qt.LayoutDirection.RightToLeft)
        self._lay_out()

        self.learn_button.clicked.connect(self._learn_again)
        self.more_button.clicked.connect(self._turn_page)
        self.yeses_button.clicked.connect(self._look_back)
        self.validate_button.clicked.connect(self.finished)
        self.worker.failed.connect(self._show_failure)
        state.snapshot_changed.connect(self._show_pinned)
        reader.results.connect(self._follow_results)
        controller.leaving.connect(self.worker.wind_up)
        for signal in (grid.verdicts_changed, worker.busy_changed, self.worker.busy_changed, reader.changed):
            signal.connect(self._show)
        self._show()

    def _lay_out(self) -> None:
        buttons = (self.yeses_button, self.more_button, self.learn_button, self.validate_button)
        for button in buttons:
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        words = column(self.summary, self.advice)
        words.setSpacing(1)
        top = row(words, *buttons)
        top.setStretch(0, 1)
        self._waiting = widget_of(column(STRETCH, self.hint, row(STRETCH, self.bar, STRETCH), STRETCH))
        self._pages = QStackedWidget()
        self._pages.addWidget(self._waiting)
        self._pages.addWidget(self.grid)
        layout = column(top, self.pinned, self._pages, margin=MARGIN + 4)
        layout.setStretchFactor(self._pages, 1)
        layout.setSpacing(MARGIN + 2)
        self.setLayout(layout)
        self.setFocusProxy(self.grid)

    def set_label(self, label: str | None) -> None:
        """Start afresh with a label's search."""
        self.worker.drop()
        self._label, self._asked, self._error, self.outcome = label, False, "", None
        self.grid.show_items([])
        self._show_pinned()
        self._fill_if_empty()

    def showEvent(self, event: QShowEvent, /) -> None:
        super().showEvent(event)
        snapshot = self._state.snapshot
        if snapshot and snapshot.detections is not self._summed_up:
            self._follow_results()
        self._fill_if_empty()

    @property
    def _learnt(self) -> bool:
        snapshot = self._state.snapshot
        search = snapshot.searches.get(self._label or "") if snapshot else None
        return search is not None and search.learnt

    def _show_pinned(self) -> None:
        self.pinned.show_for([self._label] if self._label else [])

    def _fill_if_empty(self) -> None:
        if self._learnt and self.isVisible() and not self._asked:
            self._turn_page()
        self._show()

    def _follow_results(self) -> None:
        if not self.grid.items:
            self._asked, self.outcome = False, None
            self._fill_if_empty()
        elif label := self._label:
            project = self._controller.project
            self.worker.start("Counting", lambda _: search_outcome(project, label), self._sum_up, quick=True)

    def _sum_up(self, outcome: SearchOutcome) -> None:
        if outcome.label == self._label and self._state.snapshot:
            self.outcome, self._summed_up = outcome, self._state.snapshot.detections
            self._show()

    def _turn_page(self) -> None:
        project, label, known = self._controller.project, self._label, self.outcome
        assert label

        def task(progress: Progress) -> tuple[list[ReviewItem], SearchOutcome]:
            return worth_judging(project, label, PAGE_SIZE, progress), known or search_outcome(project, label)

        self._asked, self._error = True, ""
        self.worker.start("Choosing", task, lambda result: self._show_page(*result))

    def _learn_again(self) -> None:
        project, label = self._controller.project, self._label
        assert label

        def task(progress: Progress) -> tuple[Snapshot, SearchOutcome]:
            before = self._controller.snapshot
            outcome = learn_again(project, label, progress)
            unstoppable = Progress()  # The rules are saved, so it is too late to cancel.
            unstoppable.warn = progress.warn
            analysis = analyse_current(project, unstoppable, before.analysis)
            return read_snapshot(project, analysis, before), outcome

        def done(result: tuple[Snapshot, SearchOutcome]) -> None:
            self._state.show(result[0])
            if label == self._label:
                self._sum_up(result[1])
                self._turn_page()

        self.grid.tiles.stop()
        self._main_worker.start("Learning", task, done)

    def _show_page(self, items: list[ReviewItem], outcome: SearchOutcome) -> None:
        self._sum_up(outcome)
        self._chosen_from = self._summed_up
        self._show_items(items, looking_back=False)

    def _look_back(self) -> None:
        """Show the confirmed songs. One wrong yes teaches another bird, and is hard to find again."""
        snapshot, label = self._controller.snapshot, self._label or ""

        def done(items: list[ReviewItem]) -> None:
            if items:
                self._show_items(items, looking_back=True)
            else:
                self._state.message.emit("No candidate has had a yes yet.")

        self.worker.start("Looking", lambda _: _confirmed(snapshot, label), done)

    def _show_items(self, items: list[ReviewItem], *, looking_back: bool) -> None:
        self._looking_back = looking_back
        self.grid.show_items(items)
        if self.isVisible():
            self.grid.setFocus()

    def _show_failure(self, error: Exception) -> None:
        self._error = f"{error}." if isinstance(error, EarmarkError) else "No candidates could be chosen."
        if not isinstance(error, EarmarkError):
            show_failure(self, self.worker, error)
        self._show()

    def _show(self) -> None:
        grid, outcome = self.grid, self.outcome
        working = self._main_worker.blocking or self.worker.blocking
        settled = outcome is not None and outcome.settled
        page_done = bool(grid.items) and not grid.unjudged
        untouched = bool(grid.items) and len(grid.unjudged) == len(grid.items)
        same_page = untouched and self._chosen_from is self._summed_up
        exhausted = self._asked and not (grid.items or working or self._error)
        self._pages.setCurrentWidget(grid if grid.items else self._waiting)
        self.summary.setText(printable(self._state.names.in_text(str(outcome or ""))))
        self.advice.setText(
            printable(self._error or self._state.names.in_text(self._advice(page_done, settled)))
            if grid.items
            else ""
        )
        set_role(self.advice, "error" if self._error else "quiet")
        self.hint.setText(printable(self._error or self._state.names.in_text(self._why_no_page(exhausted))))
        self.bar.setVisible(self.worker.blocking)
        self.learn_button.setEnabled(self._learnt and not working)
        self.more_button.setEnabled(self._learnt and not working and grid.verdicts.saved and not same_page)
        self.validate_button.setEnabled(self._learnt)
        self.yeses_button.setEnabled(self._learnt and not working and grid.verdicts.saved)
        set_role(self.learn_button, "primary" if page_done and not settled else "")
        set_role(self.validate_button, "primary" if settled or exhausted else "")
        self.validate_button.setIcon(icon("next", "white" if settled or exhausted else ""))

    def _advice(self, page_done: bool, settled: bool) -> str:
        if self._looking_back:
            return "These are your yeses, the latest first. Change any that is wrong, and learn again."
        if page_done:
            return (
                f"That is the whole page. Learn again ({CONTROL}+L) uses your verdicts, and brings the next."
            )
        if settled:
            return "You can go on judging, but there is little left to gain."
        if self.outcome and self.outcome.learnt_again:
            return "These candidates teach the rules most. Judge them, and then learn again."
        return "Judge these, then learn again. If a song on the left is not the bird, draw boxes in step 1."

    def _why_no_page(self, exhausted: bool) -> str:
        if exhausted:
            return "No candidate is left to judge in what has been read."
        if self._learnt:
            return "Choosing the candidates that teach most…"
        if self._reader.worker.busy:
            return "The season is being read. Candidates appear here once its first recordings are in."
        return "There are no candidates yet. Press Go on, above, to read the season."


def _confirmed(snapshot: Snapshot, label: str) -> list[ReviewItem]:
    """Return the season's sounds that were confirmed as a label, the latest first."""
    marks = [
        (recording.id, mark)
        for recording in snapshot.recordings.studied()
        for mark in recording.annotations
        if recording.details.scanned and mark.is_mark and (mark.label, mark.verdict) == (label, Verdict.YES)
    ]
    marks.sort(key=lambda pair: -pair[1].id)
    return [
        ReviewItem(id_, label, mark.scope, mark.box, instance=None, score=math.nan, reason="")
        for id_, mark in marks[:_MOST_LOOKED_BACK]
    ]
