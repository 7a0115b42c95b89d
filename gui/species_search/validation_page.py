"""The third step: judge a fresh sample blind, and see how right the detections are."""

from dataclasses import dataclass

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QPushButton, QSpinBox, QStackedWidget, QTabWidget, QWidget

from ...engine.core.errors import EarmarkError
from ...engine.project.changes import Revision
from ...engine.project.project_folder import ProjectFolder
from ...engine.runtime.atomic_files import printable
from ...engine.runtime.progress import Progress
from ...engine.workflows.review import ReviewItem
from ...engine.workflows.validating import (
    Validation,
    adopt_threshold,
    detectors_of,
    sample_caution,
    validation_queue,
    validation_state,
)
from ..state.app_state import AppState
from ..state.controller import Controller
from ..state.editor import Editor
from ..state.loader import Loader
from ..state.worker import Worker
from ..widgets.building_blocks import (
    GAP,
    MARGIN,
    STRETCH,
    ElidedLabel,
    column,
    drop_down,
    row,
    set_role,
    text_label,
    widget_of,
)
from ..widgets.key_names import CONTROL
from .candidate_grid import CandidateGrid
from .validation_chart import PrecisionChart
from .validation_figures import FiguresPane

PAGE_SIZE = 12
_SAMPLE_SIZE = 100
_INVITATION = (
    "Draw a sample to learn how far the detections can be trusted.\n\n"
    "Its sounds come at random from all sites and dates, and some were not detected at all. Their scores are "
    "hidden, so judge by ear and eye.\nA hundred verdicts give the precision to about ten points either way."
)


@dataclass(frozen=True)
class _Request:
    """What figures are wanted of a project in some state."""

    project: ProjectFolder
    revision: Revision
    label: str
    wanted: float
    run: int | None


class ValidationPage(QWidget):
    """A sample's candidates or its chart, beside its figures. It draws a sample only when asked."""

    finished = Signal()
    """The user wants to go on to Results."""

    def __init__(
        self, state: AppState, controller: Controller, editor: Editor, worker: Worker, grid: CandidateGrid
    ) -> None:
        super().__init__()
        self._state, self._controller, self._editor, self._worker = state, controller, editor, worker
        self._label: str | None = None
        self._request: _Request | None = None
        self._error = ""
        self._wants_page = True
        """Whether to turn to the next candidates as soon as the figures are up to date."""
        self.validation: Validation | None = None
        self.grid = grid
        self._validations = Loader(_validation, 2, self)
        self._detectors = Loader(lambda key: detectors_of(*key[:2]), 2, self)
        self._listed: dict[str, int | None] = {}
        self._cautions = Loader(lambda key: sample_caution(key.project, key.label, key.run), 1, self)
        self.loaders = (self._validations, self._detectors, self._cautions)
        self._make_widgets()
        self._lay_out()
        self._connect()
        self._show()

    def _make_widgets(self) -> None:
        self.summary = ElidedLabel()
        self.notice = text_label(role="notice", wrap=True)
        self.hint = text_label(role="quiet", wrap=True)
        self.hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.detector = drop_down("Whose detections to validate", {}, None)
        self.count = QSpinBox(minimum=1, maximum=5000, singleStep=10, suffix=" sounds")
        self.count.setValue(_SAMPLE_SIZE)
        self.count.setAccessibleName("How many sounds to draw")
        self.draw_button, self.next_button = QPushButton("Draw a sample"), QPushButton("Next page")
        self.next_button.setToolTip(
            f"Once every sound on this page has a yes, a no or an unsure ({CONTROL}+Enter)"
        )
        self.results_button = QPushButton("Results")
        for button in (self.draw_button, self.next_button, self.results_button):
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.figures, self.chart = FiguresPane(), PrecisionChart()
        self.adopt_button = self.figures.adopt_button
        self.tabs = QTabWidget(documentMode=True)

    def _lay_out(self) -> None:
        self._judging = QStackedWidget()
        self._judging.addWidget(widget_of(column(self.hint, margin=10 * MARGIN)))
        self._judging.addWidget(self.grid)
        for page, title in ((self._judging, "Judge the sample"), (self.chart, "Precision against score")):
            holder = column(page)
            holder.setContentsMargins(0, GAP, 0, 0)
            self.tabs.addTab(widget_of(holder), title)
        top = row(self.detector, self.summary, self.next_button, STRETCH, self.count, self.draw_button)
        top.setStretch(3, 0)
        top.insertSpacing(3, 3 * GAP)
        top.addWidget(self.results_button)
        body = row(self.tabs, self.figures)
        body.setSpacing(3 * GAP)
        layout = column(top, self.notice, body, margin=MARGIN + 4)
        layout.setStretchFactor(body, 1)
        self.setLayout(layout)
        self.setFocusProxy(self.grid)

    def _connect(self) -> None:
        self._state.snapshot_changed.connect(self._ask)
        self.figures.wanted.valueChanged.connect(self._ask)
        self.detector.activated.connect(self._start_afresh)
        for loader in self.loaders:
            loader.ready.connect(self._ask)
        for signal in (self.grid.verdicts_changed, self._worker.busy_changed):
            signal.connect(self._show)
        self.draw_button.clicked.connect(self._draw)
        self.next_button.clicked.connect(self._turn_page)
        # A button's own shortcut clicks a moment later, when the next key could fall on the old page.
        QShortcut(QKeySequence("Ctrl+Return"), self).activated.connect(self.next_button.click)
        self.adopt_button.clicked.connect(self._adopt)
        self.results_button.clicked.connect(self.finished)

    def set_label(self, label: str | None) -> None:
        """Show a species' validation, or none."""
        self._label, self._listed = label, {}
        self.detector.clear()
        self._start_afresh()

    def showEvent(self, event: QShowEvent, /) -> None:
        super().showEvent(event)
        self._wants_page |= not self.grid.unjudged
        self._ask()

    def _start_afresh(self) -> None:
        self.validation, self._request, self._error, self._wants_page = None, None, "", True
        self.grid.show_items([])
        self.tabs.setCurrentIndex(0)
        self._ask()

    def _ask(self) -> None:
        """Ask for the figures of the present snapshot, and take them if they are ready."""
        snapshot, label = self._state.snapshot, self._label
        if snapshot is None or label is None:
            self.validation = None
        elif self.isVisible():
            wanted, run = self.figures.wanted.value() / 100, self.detector.currentData()
            request = _Request(snapshot.project, snapshot.revision, label, wanted, run)
            if request != self._request:
                self._request = request
                self._validations.drop_waiting()
            result = self._validations.get(request)
            if isinstance(result, Exception):
                self.validation, self._error = None, f"{result}." if isinstance(result, EarmarkError) else ""
            elif result is not None and (result is not self.validation or self._wants_page):
                self._take(result)
            model = snapshot.record.id if snapshot.record else None
            self._list(self._detectors.get((snapshot.project, label, snapshot.detections.runs, model)))
        self._show()

    def _take(self, validation: Validation) -> None:
        before, self.validation, self._error = self.validation, validation, ""
        waiting = {(item.recording, item.box) for item in validation.waiting}
        unjudged = (self.grid.items[place] for place in self.grid.unjudged)
        # The draw may have been undone, or the rules changed, while a page was open.
        outdated = self.grid.verdicts.saved and any((i.recording, i.box) not in waiting for i in unjudged)
        if self._wants_page or outdated or validation.stale or (waiting and not self.grid.items):
            self._wants_page = False
            self._show_page(list(validation.waiting[:PAGE_SIZE]))
            self.tabs.setCurrentIndex(int(bool(validation.verdicts and not waiting)))
        elif before and before.waiting and not waiting and validation.verdicts:
            self.tabs.setCurrentIndex(1)
        self.chart.show_validation(validation)

    def _list(self, detectors: object) -> None:
        """Offer the detectors, once they and the one in use are known."""
        if isinstance(detectors, dict) and self.validation and detectors != self._listed:
            self._listed = detectors
            self.detector.clear()
            for name, run in detectors.items() if len(detectors) > 1 else ():
                self.detector.addItem(printable(f"Found by {name}"), run)
                if name == self.validation.detector:
                    self.detector.setCurrentIndex(self.detector.count() - 1)

    def _show_page(self, items: list[ReviewItem]) -> None:
        self.grid.show_items(items, blind=True)
        self._judging.setCurrentIndex(int(bool(items)))
        if items and self.isVisible():
            self.tabs.setCurrentIndex(0)
            self.grid.setFocus()

    def _turn_page(self) -> None:
        self._wants_page = True
        self._ask()

    def _draw(self) -> None:
        label, run = self._label or "", self.detector.currentData()
        waiting = len(self.validation.waiting) if self.validation else 0
        count = waiting + self.count.value()

        def draw(project: ProjectFolder, progress: Progress) -> list[ReviewItem]:
            return validation_queue(project, label, count, progress, run, one_a_file=False)

        def done(items: list[ReviewItem]) -> None:
            if len(items) < count:
                self._state.message.emit(f"Every sound that could be drawn for {label} has been.")
            self._turn_page()

        self._editor.submit(draw, done)

    def _adopt(self) -> None:
        label, wanted, run = self._label or "", self.figures.wanted.value() / 100, self.detector.currentData()

        def adopt(project: ProjectFolder, progress: Progress) -> str:
            return adopt_threshold(project, label, progress, wanted, run, self._controller.snapshot.analysis)

        self._editor.submit(adopt, self._state.message.emit)

    def _show(self) -> None:
        validation, grid = self.validation, self.grid
        drawn = validation.drawn if validation else 0
        waiting = len(validation.waiting) if validation else 0
        ready = validation is not None and not self._worker.busy
        more_pages = waiting > 0 and not grid.unjudged
        self.summary.setText(f"{drawn - waiting:,} of the sample’s {drawn:,} judged" if drawn else "")
        self.notice.setText(printable(self._state.names.in_text(self._notice())))
        self.notice.setVisible(bool(self.notice.text()))
        self.hint.setText(printable(self._state.names.in_text(self._error or self._hint())))
        self._judging.setCurrentIndex(int(bool(grid.items)))
        self.detector.setVisible(self.detector.count() > 1)
        self.next_button.setVisible(waiting > 0)
        self.next_button.setEnabled(more_pages and grid.verdicts.saved)
        stale = validation is not None and validation.stale
        self.draw_button.setText("Draw more" if drawn else "Draw a new sample" if stale else "Draw a sample")
        self.draw_button.setEnabled(ready and validation is not None and validation.detector is not None)
        self.figures.show_figures(validation, may_adopt=ready)
        set_role(self.next_button, "primary")
        set_role(self.draw_button, "" if drawn else "primary")
        set_role(
            self.results_button, "primary" if drawn and not (waiting or self.adopt_button.isEnabled()) else ""
        )
        if validation is None:
            self.chart.show_validation(None)

    def _notice(self) -> str:
        snapshot, validation = self._state.snapshot, self.validation
        if validation and validation.stale:
            return validation.sentence()
        search = snapshot.searches.get(self._label or "") if snapshot else None
        if validation and validation.stored and search and not search.finished:
            return "The season has not all been read. A sample that is drawn now goes stale when the rest is."
        return ""

    def _hint(self) -> str:
        if (validation := self.validation) is None:
            return "Looking…" if self._label else ""
        if validation.detector is None:
            return "There are no detections to validate yet."
        if validation.drawn:
            return "The whole sample has been judged. Draw more to narrow the intervals."
        caution = self._cautions.get(self._request)
        return caution if caution and isinstance(caution, str) else _INVITATION


def _validation(request: _Request) -> Validation:
    return validation_state(request.project, request.label, request.wanted, request.run)
