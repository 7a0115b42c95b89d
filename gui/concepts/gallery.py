"""A grid of pictures of instances, to click and hear."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import QAbstractListModel, QModelIndex, QObject, QRect, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPen
from PySide6.QtWidgets import QAbstractItemView, QListView, QStyle, QStyledItemDelegate

from ...engine.media.spectrograms.fragments import Fragment, surroundings
from ...engine.store.instance_store import RankedInstances
from ..playback.player import Player
from ..spectrogram.captions import species_list
from ..state.app_state import AppState
from ..widgets.building_blocks import ROOT, Index, plain_tip
from ..widgets.theme import colours
from ..widgets.thumbnails import Thumbnails

MOST_SHOWN = 2000
_PICTURE = QSize(104, 68)
_PADDING = 4
_LONGEST_QUEUE_S = 60
_MOST_QUEUED = 150


class Playhead(NamedTuple):
    """The row of a gallery that is playing, and the moment in its recording."""

    rank: int
    time_s: float


class GalleryModel(QAbstractListModel):
    """The rows of a gallery: one for each of some ranked instances."""

    def __init__(self, state: AppState, parent: QObject) -> None:
        super().__init__(parent)
        self._state = state
        self.sounds: RankedInstances | None = None

    def show(self, sounds: RankedInstances | None) -> bool:
        """List some sounds, and return whether the rows were reset. The same sounds leave the view put."""
        previous = self.sounds
        if (
            previous is not None
            and sounds is not None
            and previous.store is sounds.store
            and np.array_equal(previous.numbers, sounds.numbers)
        ):
            self.sounds = sounds
            return False
        self.beginResetModel()
        self.sounds = sounds
        self.endResetModel()
        return True

    def rowCount(self, parent: Index = ROOT, /) -> int:
        return 0 if parent.isValid() or self.sounds is None else min(len(self.sounds), MOST_SHOWN)

    def data(self, index: Index, /, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        sounds, snapshot = self.sounds, self._state.snapshot
        rank = index.row()
        if sounds is None or role not in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ToolTipRole):
            return None
        store, number = sounds.store, sounds.numbers[rank]
        row, instance = store.locate(number)
        box = store.bags_at(row).box(instance) if store.source.audible else None
        if role == Qt.ItemDataRole.DisplayRole:
            return box.describe_band() if box else store.paths[row]
        size = f"{box.describe()}; " if box else ""
        lines = [store.whereabouts(number), f"{size}match {sounds.matches[rank]:.2f}"]
        if snapshot and (recording := snapshot.recordings.get(store.recording_ids[row])):
            lines.append(species_list(recording))
        return plain_tip("\n".join(lines))


class Gallery(QListView):
    """A grid of ranked sounds, in which a click plays one and selects it in its recording."""

    def __init__(self, state: AppState, player: Player, thumbnails: Thumbnails) -> None:
        super().__init__()
        self._state, self._player = state, player
        self._queue: Sequence[Fragment] = ()
        self._first_rank = 0
        self.fragments = GalleryModel(state, self)
        self.playhead: Playhead | None = None
        self.faded_from: int | None = None
        """The rank from which the pictures are drawn faintly, if any are."""
        self.setModel(self.fragments)
        self.setItemDelegate(_FragmentDelegate(self, thumbnails))
        self.setFlow(QListView.Flow.LeftToRight)
        self.setWrapping(True)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setUniformItemSizes(True)
        self.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setAccessibleName("Fragments")
        self.setMinimumHeight(_PICTURE.height() + 26)
        thumbnails.ready.connect(self.viewport().update)
        state.selection_changed.connect(self._follow_selection)
        self.clicked.connect(self._play_one)
        self.activated.connect(self._play_one)
        player.moved.connect(self._follow_player)
        player.playing_changed.connect(lambda: self._set_playhead(None))

    def show_sounds(self, sounds: RankedInstances | None) -> None:
        """Show some sounds in their order, or none."""
        if self.fragments.show(sounds):
            self._queue = ()
        self._follow_selection()

    def play_all(self) -> None:
        """Play the first sounds in turn, for about a minute at most, or stop if they are playing."""
        if len(self._queue) > 1 and self._player.fragments is self._queue:
            self._player.stop()
        else:
            self._play(range(min(self.fragments.rowCount(), _MOST_QUEUED)))

    def go_to(self, rank: int) -> None:
        """Select the sound at a rank, and its recording. A rank that is not shown is ignored."""
        if (sounds := self.fragments.sounds) and 0 <= rank < self.fragments.rowCount():
            recording, instance = sounds.place(rank)
            self._state.select(recording=recording, instance=instance)

    def _follow_selection(self) -> None:
        sounds, number = self.fragments.sounds, self._state.instance_number
        ranks = np.flatnonzero(sounds.numbers == number).tolist() if sounds and number is not None else []
        self.setCurrentIndex(self.fragments.index(ranks[0]) if ranks else QModelIndex())

    def _play(self, ranks: range) -> None:
        if not (sounds := self.fragments.sounds) or not ranks:
            return
        self.go_to(ranks[0])
        if sounds.store.source.audible:
            fragments = [sounds.fragment(rank) for rank in ranks]
            listening = self._player.listening
            lengths_s = [
                (fragment.box.duration_s + 2 * listening.context_s) * listening.slowdown + 0.4
                for fragment in fragments
            ]
            self._queue = fragments[: np.searchsorted(np.cumsum(lengths_s), _LONGEST_QUEUE_S) + 1]
            self._first_rank = ranks[0]
            self._player.play(self._queue)

    def _play_one(self, index: QModelIndex) -> None:
        self._play(range(index.row(), index.row() + 1))

    def _follow_player(self, index: int, time_s: float) -> None:
        if self._queue and self._player.fragments is self._queue:
            rank = self._first_rank + index
            if self.playhead is None or self.playhead.rank != rank:
                self.go_to(rank)
            self._set_playhead(Playhead(rank, time_s))

    def _set_playhead(self, playhead: Playhead | None) -> None:
        self.playhead = playhead
        self.viewport().update()


class _FragmentDelegate(QStyledItemDelegate):
    """Paints one cell of a gallery: the picture, its caption and the playhead."""

    def __init__(self, gallery: Gallery, thumbnails: Thumbnails) -> None:
        super().__init__(gallery)
        self._gallery, self._thumbnails = gallery, thumbnails

    def sizeHint(self, option: Any, index: Index, /) -> QSize:
        return _PICTURE + QSize(2 * _PADDING, _PADDING + option.fontMetrics.height() + 3)

    def paint(self, painter: QPainter, option: Any, index: Index, /) -> None:
        if (sounds := self._gallery.fragments.sounds) is None:
            return
        fragment = sounds.specimen(index.row())
        picture = QRect(option.rect.topLeft(), _PICTURE).translated(_PADDING, _PADDING)
        painter.save()
        if self._gallery.faded_from is not None and index.row() >= self._gallery.faded_from:
            painter.setOpacity(0.45)
        selected = option.state & QStyle.StateFlag.State_Selected
        if selected:
            painter.fillRect(option.rect, QColor(colours().selected))
        self._thumbnails.paint(painter, picture, fragment)
        painter.setPen(QPen(QColor(colours().playing), 2) if selected else QPen(QColor(colours().border), 1))
        painter.drawRect(picture)
        playhead = self._gallery.playhead
        if playhead and playhead.rank == index.row() and isinstance(fragment, Fragment):
            view = surroundings(fragment.box)
            share = min(max((playhead.time_s - view.start_s) / view.duration_s, 0), 1)
            x = picture.left() + round(share * picture.width())
            painter.drawLine(x, picture.top(), x, picture.bottom())
        painter.setPen(QColor(colours().quiet))
        caption = option.fontMetrics.elidedText(index.data(), Qt.TextElideMode.ElideMiddle, picture.width())
        painter.drawText(picture.translated(0, picture.height() + 2), Qt.AlignmentFlag.AlignHCenter, caption)
        painter.restore()
