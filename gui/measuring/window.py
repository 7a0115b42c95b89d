"""The Measurements window: any two measurements against each other, where a click plays the sound."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QCloseEvent, QImage
from PySide6.QtWidgets import QComboBox, QPushButton, QWidget

from ...engine.core.errors import EarmarkError, InputError
from ...engine.media.spectrograms.fragments import Fragment
from ...engine.runtime.atomic_files import replacing
from ...engine.runtime.progress import Progress
from ...engine.workflows.measuring import MEASUREMENTS, QUANTITIES, ListedBox, Quantity, write_measurements
from ..playback.player import Player
from ..state.app_state import AppState
from ..state.preferences import Preferences
from ..state.worker import Worker
from ..widgets.building_blocks import MARGIN, STRETCH, ElidedLabel, Panel, column, drop_down, row, text_label
from ..widgets.file_chooser import choose_destination
from ..widgets.messages import show_error
from ..widgets.side_window import SideWindow
from .colouring import COLOURINGS, NO_LABEL, coloured_groups
from .sampling import Kind, KnownMeasurements, Request, Sample, growing_sample
from .scatter import Scatter

_ADVICE = "Click a point to hear it and select it. Drag to move, and scroll to zoom."
_NOTHING = {
    Kind.DRAWN: "No such box has been drawn. With Draw (D) on in the main window, drag around a sound.",
    Kind.SOUNDS: "There are no such sounds. Learn or cluster first, to make concepts.",
    Kind.CONCEPT: "Select a concept that has sounds, in the Concepts panel.",
    Kind.DETECTIONS: "There are no such detections. Scan a folder, or import a detector's results.",
}


class MeasurementsWindow(SideWindow):
    """A scatter plot of the project's boxes, which are measured in the background and follow its edits."""

    _grown = Signal(object)

    def __init__(self, main: QWidget, state: AppState, player: Player, preferences: Preferences) -> None:
        super().__init__(main, "Measurements")
        self.resize(main.screen().availableSize() * 0.68)
        self._state, self._player = state, player
        self._project = state.snapshot.project if state.snapshot else None
        self._known: KnownMeasurements = {}
        self._request: Request | None = None
        self._opened = False
        self._status = ""
        self.sample: Sample | None = None
        self.worker = Worker(self)
        self._lay_out()
        self._grown.connect(self._show_sample, Qt.ConnectionType.QueuedConnection)
        self.worker.failed.connect(self._show_failure)
        state.snapshot_changed.connect(self._follow_project)
        state.selection_changed.connect(self._refresh)
        preferences.changed.connect(self._draw)
        for box in (self.kind, self.label):
            box.currentIndexChanged.connect(self._refresh)
        for box in (self.kind, self.label, self.across, self.up):
            box.currentIndexChanged.connect(self.plot.fit)
        for box in (self.across, self.up, self.colour):
            box.currentIndexChanged.connect(self._draw)
        self.plot.clicked.connect(self._play)
        self.plot.hovered.connect(self._describe)
        self.fit_button.clicked.connect(self.plot.fit)
        self.picture_button.clicked.connect(self._save_picture)
        self.csv_button.clicked.connect(self._save_table)

    def _lay_out(self) -> None:
        self.kind = drop_down("Which boxes to plot", {str(kind): kind.name for kind in Kind}, None)
        self.label = drop_down("Which label's boxes to plot", {"All labels": None}, None)
        self.label.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.label.setMinimumContentsLength(18)
        self.colour = drop_down("What the colours show", COLOURINGS, None)
        titles = {each.title: each.key for each in MEASUREMENTS}
        self.across = drop_down("The measurement along the bottom", titles, "duration_s")
        self.up = drop_down("The measurement up the side", titles, "peak_hz")
        for box in (self.across, self.up):
            for place, quantity in enumerate(MEASUREMENTS):
                box.setItemData(place, quantity.about, Qt.ItemDataRole.ToolTipRole)
        self.plot = Scatter()
        self.panel = Panel()
        self.panel.set_content(column(self.plot))
        self.message = ElidedLabel("quiet")
        self.fit_button = QPushButton("Show all")
        self.picture_button, self.csv_button = QPushButton("Save picture…"), QPushButton("Save CSV…")
        axes = (self.up, text_label("against"), self.across)
        layout = column(
            row(self.kind, self.label, STRETCH, *axes, STRETCH, text_label("Colour by"), self.colour),
            self.panel,
            row(self.message, self.fit_button, self.picture_button, self.csv_button),
            margin=MARGIN,
        )
        layout.setStretchFactor(self.panel, 1)
        self.setLayout(layout)

    def open(self, kind: Kind | None) -> None:
        """Bring the window up, on ``kind`` or else as it was left, or at first on what the project has."""
        if not self._opened:
            kind = kind or self._first_kind()
            model = self._state.model
            unlabelled = kind in (Kind.SOUNDS, Kind.CONCEPT) and model is not None and not model.labels
            self.colour.setCurrentText("Concept" if unlabelled else "Label")
        self._opened = True
        if kind is not None:
            self.kind.setCurrentIndex(list(Kind).index(kind))
        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
        self.show()
        self.raise_()
        self.activateWindow()
        self._follow_project()

    def closeEvent(self, event: QCloseEvent, /) -> None:
        self.worker.shut_down()
        self._request = None
        super().closeEvent(event)

    def _first_kind(self) -> Kind:
        snapshot = self._state.snapshot
        if not snapshot or any(a.is_mark for each in snapshot.recordings.values() for a in each.annotations):
            return Kind.DRAWN
        if len(snapshot.detections.found):
            return Kind.DETECTIONS
        return Kind.SOUNDS if snapshot.model else Kind.DRAWN

    def _follow_project(self) -> None:
        """Keep up with an edit. Nothing is carried over into another project."""
        snapshot = self._state.snapshot
        if (project := snapshot.project if snapshot else None) != self._project:
            self.close()
            self._project, self._known, self.sample, self._opened = project, {}, None, False
            self.label.setCurrentIndex(0)
        if snapshot and self.isVisible():
            self._offer_labels(
                {*(each.label for each in snapshot.species), *snapshot.detections.found.labels}
            )
            self._refresh()
            self._draw()

    def _offer_labels(self, labels: set[str]) -> None:
        names = sorted(((self._state.name_of(each), each) for each in labels - {""}), key=_by_name)
        listed = [(self.label.itemText(at), self.label.itemData(at)) for at in range(1, self.label.count())]
        if names != listed:
            chosen = self.label.currentData()
            self.label.blockSignals(True)
            self.label.clear()
            for name, label in (("All labels", None), *names):
                self.label.addItem(name, label)
            self.label.setCurrentIndex(max(0, self.label.findData(chosen)))
            self.label.blockSignals(False)

    def _refresh(self) -> None:
        """Start measuring, unless the boxes that are asked for are those that were asked for last."""
        snapshot, kind = self._state.snapshot, Kind[self.kind.currentData()]
        if snapshot is None or not self.isVisible():
            return
        one_concept = kind is Kind.CONCEPT
        self.label.setEnabled(not one_concept)
        label = None if one_concept else self.label.currentData()
        request = Request(snapshot, kind, label, self._state.selection.concept if one_concept else None)
        if self._request and request.same_as(self._request):
            self._mark_selection()
            return
        self._request, known = request, self._known

        def task(progress: Progress) -> None:
            for sample in growing_sample(request, known, progress):
                self._grown.emit(sample)

        if self.sample is None:
            self.panel.show_hint("Measuring…")
        self._enable_saving(False)
        self.worker.start("Measuring", task, lambda _: None)

    def _show_sample(self, sample: Sample) -> None:
        if sample.request is self._request:
            self.sample = sample
            self._draw()

    def _show_failure(self, error: Exception) -> None:
        if not isinstance(error, EarmarkError):
            raise error
        show_error(self, error)

    @property
    def _axes(self) -> tuple[Quantity, Quantity]:
        return QUANTITIES[self.across.currentData()], QUANTITIES[self.up.currentData()]

    def _draw(self) -> None:
        if (sample := self.sample) is None or not self.isVisible():
            return
        x, y = self._axes
        points = np.array([(x.of(each), y.of(each)) for _, each in sample.measured], float).reshape(-1, 2)
        drawn = np.isfinite(points).all(axis=1)
        title = sample.title
        if sample.request.concept and (model := sample.request.snapshot.model):
            title += f" of {model.concepts[sample.request.concept].name or sample.request.concept}"
        groups = coloured_groups(
            sample, np.flatnonzero(drawn), self.colour.currentData(), self._state.name_of
        )
        self.plot.show_points(points, groups, x.heading, y.heading, title)
        self._mark_selection()
        finished = len(sample.measured) == sample.size and sample.request is self._request
        self._enable_saving(finished and bool(sample.size))
        self._status = _ADVICE if finished else f"Measuring: {len(sample.measured):,} of {sample.size:,}…"
        if finished and not drawn.all():
            cause = sample.measured[int(drawn.argmin())][1].problem
            self._status = f"{np.count_nonzero(~drawn):,} could not be plotted. The first: {cause}."
        self.message.setText(self._status if sample.size else "")
        if sample.size:
            self.panel.show_content()
        else:
            self.panel.show_hint(_NOTHING[sample.request.kind])

    def _enable_saving(self, enabled: bool) -> None:
        for button in (self.picture_button, self.csv_button):
            button.setEnabled(enabled)

    def _mark_selection(self) -> None:
        fragment, recording = self._state.fragment, self._state.selection.recording
        boxes = enumerate(self.sample.measured if self.sample and fragment else ())
        place = (recording, fragment.box if fragment else None)
        self.plot.mark(next((at for at, (each, _) in boxes if (each.recording, each.box) == place), None))

    def _describe(self, number: int) -> None:
        """Say what the point under the pointer is."""
        if self.sample is None or number < 0:
            self.message.setText(self._status)
            return
        each, measurement = self.sample.measured[number]
        values = ", ".join(f"{axis.text(axis.of(measurement))} {axis.unit}" for axis in self._axes)
        name = self._state.name_of(each.label) if each.label else each.concept or NO_LABEL
        self.message.setText(f"{name}: {values}. {each.path} at {each.box.start_s:.2f} s")

    def _play(self, number: int) -> None:
        if self.sample is None:
            return
        each, _ = self.sample.measured[number]
        self._select(each, up_to_date=self.sample.request is self._request)
        if each.track:
            self._player.play([Fragment(each.track, each.box)])

    def _select(self, each: ListedBox, *, up_to_date: bool) -> None:
        """Select a box in the main window. Just after an edit its numbers may be stale, but not its place."""
        state = self._state
        if state.snapshot is None or each.recording not in state.snapshot.recordings:
            return
        if not up_to_date:
            state.select(recording=each.recording, instance=None, box=each.box)
        elif each.instance is not None:
            state.select(recording=each.recording, instance=each.instance, concept=each.concept)
        else:
            state.select(
                recording=each.recording, instance=None, annotation=each.annotation, detection=each.detection
            )
        state.zoom_wanted.emit(each.box)

    def _save_picture(self) -> None:
        picture = self.plot.picture()
        self._save("Picture", ".png", lambda path, _: _write_png(picture, path))

    def _save_table(self) -> None:
        if sample := self.sample:
            own = sample.request.snapshot.own_columns if sample.request.kind is Kind.DRAWN else ()
            self._save(
                "Measurements",
                ".csv",
                lambda path, progress: write_measurements(path, sample.measured, progress, own),
            )

    def _save(self, title: str, suffix: str, write: Callable[[Path, Progress], object]) -> None:
        """Ask where to save the plotted boxes, and write the file in the worker."""
        if (sample := self.sample) is None:
            return
        snapshot = sample.request.snapshot

        def start(path: Path) -> None:
            def done(_: object) -> None:
                self._status = f"{sample.title}: wrote {path}"
                self.message.setText(self._status)

            self.worker.start("Saving", lambda progress: write(path, progress), done, quick=True)

        suggestion = snapshot.export_folder / f"{snapshot.project.name} measurements{suffix}"
        choose_destination(self, title, suggestion, start)


def _by_name(entry: tuple[str, str]) -> tuple[str, str]:
    return entry[0].casefold(), entry[1]


def _write_png(picture: QImage, path: Path) -> None:
    with replacing(path) as temporary:
        if not picture.save(str(temporary), "PNG"):  # pyright: ignore
            raise InputError(path, "the picture could not be written")
