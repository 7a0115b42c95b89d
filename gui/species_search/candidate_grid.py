"""A page of candidates beside a reference song, to hear and to judge."""

from collections.abc import Mapping, Sequence
from functools import partial

from PySide6.QtCore import QEvent, QObject, QSize, Qt, Signal
from PySide6.QtGui import QHideEvent, QKeyEvent
from PySide6.QtWidgets import QAbstractItemView, QCheckBox, QFrame, QPushButton, QWidget

from ...engine.core.annotation import Verdict
from ...engine.media.spectrograms.fragments import Fragment
from ...engine.project.sites import sites_of
from ...engine.runtime.atomic_files import printable
from ...engine.snapshot import Snapshot
from ...engine.workflows.review import ReviewItem
from ..playback.player import Player
from ..state.app_state import AppState
from ..state.editor import Editor
from ..state.loader import Loader
from ..state.preferences import Preferences
from ..state.worker import Worker
from ..widgets.building_blocks import GAP, ElidedLabel, column, row, set_role, text_label, widget_of
from ..widgets.key_names import CONTROL
from ..widgets.thumbnails import Thumbnails
from .captions import example_tip, place_and_time, score_text, tile_tip
from .framing import Scale
from .page_verdicts import Answer, PageVerdicts
from .tile_size import fitting_tile_size
from .tiles import Tile, TileView
from .verdict_bar import VerdictBar

_MOST_REFERENCES = 3
_KEYPAD = Qt.KeyboardModifier.KeypadModifier
_ARROWS = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}
_PLAYS = (Qt.Key.Key_Space, Qt.Key.Key_R)
_KEYS = f"Arrows move, Space plays, R plays Example 1. Shift or {CONTROL} selects several."


class CandidateGrid(QWidget):
    """A grid of candidates that plays them, takes the keys, and saves each verdict as it is given."""

    page_done = Signal()
    """Every candidate now has a verdict, and they are all saved."""
    verdicts_changed = Signal()

    def __init__(
        self, state: AppState, editor: Editor, worker: Worker, player: Player, preferences: Preferences
    ) -> None:
        super().__init__()
        self._state, self._preferences = state, preferences
        self._blind = self._done = False
        self._songs: list[Fragment] = []
        self._shown_with: Snapshot | None = None
        """The snapshot that was current when the page was turned to."""
        self.verdicts = PageVerdicts(state, editor, worker, self)
        self.pictures = Thumbnails(preferences, self)
        self.sites = Loader(_sites, capacity=1, parent=self)
        self.tiles = TileView("Candidates", player, self.pictures)
        self.tiles.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.references = TileView("Reference songs", player, self.pictures)
        self.references.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.references.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.references.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.bar = VerdictBar(state)
        self.question, self.tally = ElidedLabel("heading"), text_label(role="quiet")
        self.problem = text_label(role="notice", wrap=True)
        self.retry_button = QPushButton("Try again")
        self.play_along = QCheckBox("Play as I go")
        self.play_along.setChecked(preferences.get("play_as_i_go", True))
        self.play_along.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.keys = ElidedLabel("quiet")
        self._note_sound_problem("")
        self._lay_out()
        self._connect(player)
        self._show()

    def _lay_out(self) -> None:
        divider = QFrame()
        divider.setProperty("role", "divider")
        divider.setFixedWidth(1)
        songs = column(text_label("Compare with", "heading"), self.references)
        self._reference_pane = widget_of(row(songs, divider))
        self.problem.setMinimumWidth(1)
        trouble = row(self.problem, self.retry_button)
        trouble.setStretch(0, 1)
        self._trouble = widget_of(trouble)
        self._panes = widget_of(row(self._reference_pane, column(row(self.question, self.tally), self.tiles)))
        layout = column(self._trouble, self._panes, self.bar, row(self.keys, self.play_along))
        layout.setStretchFactor(self._panes, 1)
        self.setLayout(layout)
        self.setFocusProxy(self.tiles)

    def _connect(self, player: Player) -> None:
        bar = self.bar
        for button, verdict in ((bar.yes, Verdict.YES), (bar.no, Verdict.NO), (bar.unsure, Verdict.UNSURE)):
            button.clicked.connect(partial(self._judge_selected, Answer(verdict)))
        bar.yes_to_rest.clicked.connect(partial(self._judge_rest, Verdict.YES))
        bar.no_to_rest.clicked.connect(partial(self._judge_rest, Verdict.NO))
        bar.other.clicked.connect(bar.ask_for_name)
        bar.named.connect(self._judge_as_other)
        bar.undo.clicked.connect(self._undo)
        bar.open.clicked.connect(self._open_in_workspace)
        self.tiles.doubleClicked.connect(self._open_in_workspace)
        self.tiles.selectionModel().selectionChanged.connect(self._enable)
        self.retry_button.clicked.connect(self._draw_again)
        self.play_along.toggled.connect(lambda on: self._preferences.set("play_as_i_go", on))
        self.verdicts.changed.connect(self._show)
        self.sites.ready.connect(self._show)
        self.pictures.failed.connect(self._show_trouble)
        player.problem.connect(self._note_sound_problem)
        for watched in (self.tiles, self._panes):
            watched.installEventFilter(self)

    @property
    def items(self) -> list[ReviewItem]:
        """The candidates on the page."""
        return self.verdicts.items

    @property
    def unjudged(self) -> list[int]:
        """The places on the page of the candidates that have no verdict."""
        return [place for place, answer in enumerate(self.verdicts.answers) if answer.verdict is None]

    def show_items(self, items: list[ReviewItem], *, blind: bool = False) -> None:
        """Turn to a page of candidates. ``blind`` hides their scores, and why they are offered."""
        snapshot = self._state.snapshot
        self.tiles.stop()
        self.bar.stop_naming()
        self.verdicts.begin([item for item in items if snapshot and item.recording in snapshot.recordings])
        self._blind, self._shown_with = blind, snapshot
        self._done = not self.unjudged
        self.pictures.forget_failures()
        self._show()
        self._fit()
        self._go_to(next(iter(self.unjudged), 0), play=False)

    def show_references(self, songs: Sequence[Fragment]) -> None:
        """Set the songs to compare with. With none, their column goes."""
        self._songs = list(songs[:_MOST_REFERENCES])
        self._show()
        self._fit()

    def shut_down(self) -> None:
        """Wait for the pictures that are being drawn."""
        self.pictures.shut_down()
        self.sites.shut_down()

    def eventFilter(self, watched: QObject, event: QEvent, /) -> bool:
        if watched is self._panes and event.type() == QEvent.Type.Resize:
            self._fit()
        if watched is self.tiles and isinstance(event, QKeyEvent):
            if event.type() == QEvent.Type.ShortcutOverride and self._has_use_for(event):
                event.accept()  # Or the window's own command for that key would take it.
                return True
            return event.type() == QEvent.Type.KeyPress and self._take_key(event)
        return False

    def hideEvent(self, event: QHideEvent, /) -> None:
        self.tiles.stop()
        self.references.stop()
        super().hideEvent(event)

    def _has_use_for(self, event: QKeyEvent) -> bool:
        plain = not event.modifiers() & ~_KEYPAD
        return bool(self.bar.button_for(event)) or event.key() in _ARROWS or (plain and event.key() in _PLAYS)

    def _take_key(self, event: QKeyEvent) -> bool:
        """Do what a key stands for, and return whether it stands for anything."""
        if not self._has_use_for(event):
            return event.text().isalnum() and not event.modifiers()  # The view would search the captions.
        if button := self.bar.button_for(event):
            if not event.isAutoRepeat():  # A key that is held down must not judge sounds that nobody heard.
                button.click()
        elif event.key() == Qt.Key.Key_Space:
            self.tiles.play_or_stop(self.tiles.currentIndex().row())
        elif event.key() == Qt.Key.Key_R:
            self.references.play_or_stop(0)
        elif (place := self.tiles.neighbour(*_ARROWS[Qt.Key(event.key())])) is not None:
            if event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
                self.tiles.extend_to(place)
            else:
                self._go_to(place)
        return True

    def _go_to(self, place: int, *, play: bool = True) -> None:
        self.tiles.select_only(place)
        if play and self.play_along.isChecked():
            self.tiles.play(place)

    def _judge_selected(self, answer: Answer, *_: object) -> None:
        if places := self.tiles.selected_rows():
            self.verdicts.give(places, answer)
            left = self.unjudged
            if left:
                self._go_to(next((place for place in left if place > places[-1]), left[0]))
        self.tiles.setFocus()

    def _judge_as_other(self, name: str) -> None:
        if name:
            self._judge_selected(Answer(Verdict.NO, name))
        self.tiles.setFocus()

    def _judge_rest(self, verdict: Verdict, *_: object) -> None:
        """Give a verdict to all that have none, except any that could be neither seen nor heard."""
        tiles = self.tiles.rows.tiles
        readable = [place for place in self.unjudged if tiles[place].song not in self.pictures.failures]
        self.verdicts.give(readable, Answer(verdict))
        self.tiles.stop()
        self.tiles.setFocus()

    def _undo(self) -> None:
        if places := self.verdicts.undo():
            self._go_to(places[0], play=False)
        self.tiles.setFocus()

    def _open_in_workspace(self) -> None:
        if 0 <= (place := self.tiles.currentIndex().row()) < len(self.items):
            item = self.items[place]
            self._state.show_sound(item.recording, item.box, item.label)

    def _show(self) -> None:
        """Bring the tiles, the tally and the buttons up to date."""
        snapshot, answers = self._state.snapshot, self.verdicts.answers
        if snapshot is None or any(item.recording not in snapshot.recordings for item in self.items):
            self.verdicts.begin([])  # The project has closed, or the reading of its season was undone.
            answers, self._shown_with = [], None
        scale = Scale.suiting([each.box for each in self._songs or self.items])
        self.references.rows.show(
            [
                Tile(scale.frame(song), f"Example {number}", tip=printable(example_tip(song)))
                for number, song in enumerate(self._songs, 1)
            ]
        )
        self._reference_pane.setVisible(bool(self._songs))
        self.tiles.rows.show(self._tiles(snapshot, scale, answers) if snapshot and answers else [])
        judged = sum(answer.verdict is not None for answer in answers)
        label = self.items[0].label if answers else ""
        self.question.setText(f"Which of these are {self._state.name_of(label)}?" if answers else "")
        self.tally.setText(f"{judged} of {len(answers)} judged" if answers else "")
        self._enable()
        self._show_trouble()
        self.verdicts_changed.emit()
        was_done, self._done = self._done, judged == len(answers) and (self._done or self.verdicts.saved)
        if self._done and not was_done and answers:
            self.page_done.emit()

    def _tiles(self, snapshot: Snapshot, scale: Scale, answers: Sequence[Answer]) -> list[Tile]:
        sites = self.sites.get(self._shown_with)
        sites = sites if isinstance(sites, Mapping) else {}
        tiles = []
        for item, answer in zip(self.items, answers, strict=True):
            recording = snapshot.recordings[item.recording]
            song = Fragment(snapshot.source.library.track(recording.path), item.box)
            caption = place_and_time(
                recording, item.box.start_s, sites.get(recording.path, ""), snapshot.zone
            )
            tiles.append(
                Tile(
                    scale.frame(song, recording.info.seconds),
                    printable(caption),
                    score="" if self._blind else score_text(item),
                    tip=printable(tile_tip(item, recording, blind=self._blind)),
                    verdict=answer.verdict,
                    instead=answer.instead,
                )
            )
        return tiles

    def _enable(self) -> None:
        bar, selected = self.bar, bool(self.tiles.selected_rows())
        for button in (bar.yes, bar.no, bar.unsure, bar.other, bar.open):
            button.setEnabled(selected)
        for button in (bar.yes_to_rest, bar.no_to_rest):
            button.setEnabled(bool(self.unjudged))
        bar.undo.setEnabled(self.verdicts.can_undo)

    def _note_sound_problem(self, text: str) -> None:
        self.keys.setText(text or _KEYS)
        set_role(self.keys, "caution" if text else "quiet")

    def _show_trouble(self) -> None:
        """Say why a tile cannot be drawn, if one cannot."""
        songs = (tile.song for view in (self.tiles, self.references) for tile in view.rows.tiles)
        error = next((self.pictures.failures[song] for song in songs if song in self.pictures.failures), None)
        advice = "Connect its drive and try again. If the folder has moved, choose File > Relink."
        self.problem.setText(printable(f"{error}. {advice}") if error else "")
        self._trouble.setVisible(bool(error))

    def _draw_again(self) -> None:
        self._note_sound_problem("")
        self.pictures.forget_failures()
        self._show_trouble()

    def _fit(self) -> None:
        """Size the tiles so that the whole page is in view, and the references are as large as they."""
        room = self._panes.size() - QSize(4 * GAP + 14, self.question.sizeHint().height() + GAP + 4)
        size = fitting_tile_size(room, len(self.items), beside_reference=bool(self._songs))
        self._reference_pane.setFixedWidth(size.width() + GAP + 5)
        for view in (self.tiles, self.references):
            view.set_tile_size(size)


def _sites(snapshot: Snapshot) -> Mapping[str, str]:
    return sites_of(snapshot.project, list(snapshot.recordings.values()))
