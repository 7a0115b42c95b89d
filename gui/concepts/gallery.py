"""Some instances as a grid of pictures, to click and hear."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractListModel, QModelIndex, QObject, QRect, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPen
from PySide6.QtWidgets import QAbstractItemView, QListView, QStyle, QStyledItemDelegate

from ...engine.classifier.instance_store import RankedInstances
from ...engine.media.spectrograms.fragments import Fragment, surroundings
from ...engine.workflows.learning.analysis import Analysis
from ..playback.player import Player
from ..spectrogram.captions import species_list
from ..state.app_state import AppState
from ..widgets.building_blocks import ROOT, Index, plain_tip
from ..widgets.theme import colours
from ..widgets.thumbnails import Thumbnails

MOST_SHOWN = 2000
_PICTURE = QSize(104, 68)
_PADDING = 4
_LONGEST_ROW_S = 60


class GalleryModel(QAbstractListModel):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.source: tuple[Analysis, RankedInstances] | None = None
        self._rows = 0

    def show(self, source: tuple[Analysis, RankedInstances] | None) -> bool:
        """Returns whether they are other sounds than before. If not, the view stays where it is."""
        old, new = self.source, source
        if (
            old
            and new
            and old[0].findings.inventory is new[0].findings.inventory
            and np.array_equal(old[1].number, new[1].number)
        ):
            self.source = source
            return False
        self.beginResetModel()
        self.source = source
        self._rows = min(len(source[1]), MOST_SHOWN) if source else 0
        self.endResetModel()
        return True

    def rowCount(self, parent: Index = ROOT, /) -> int:
        return 0 if parent.isValid() else self._rows

    def data(self, index: Index, /, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if self.source is None or role not in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ToolTipRole):
            return None
        (analysis, sounds), rank = self.source, index.row()
        recording, box = analysis.dataset.recordings[sounds.recording[rank]], sounds.box(rank)
        audio = analysis.dataset.is_audio
        if role == Qt.ItemDataRole.DisplayRole:
            return box.describe_band() if audio else recording.path
        lines = (
            analysis.whereabouts(sounds.number[rank]),
            f"{box.describe()}; " * audio + f"match {sounds.match[rank]:.2f}",
        )
        return plain_tip("\n".join([*lines, species_list(recording)]))


class Gallery(QListView):
    """A click plays a sound and selects it in its recording."""

    def __init__(self, state: AppState, player: Player, thumbnails: Thumbnails) -> None:
        super().__init__()
        self._state, self._player = state, player
        self._queue: Sequence[Fragment] = ()
        self._first_rank = 0
        self.fragments = GalleryModel(self)
        self.playhead: tuple[int, float] | None = None
        """The row being heard, and the moment in its file."""
        self.faded_from: int | None = None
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

    def show_sounds(self, source: tuple[Analysis, RankedInstances] | None) -> None:
        if self.fragments.show(source):
            self._queue = ()
        self._follow_selection()

    def play_all(self) -> None:
        if len(self._queue) > 1 and self._player.fragments is self._queue:
            self._player.stop()
        else:
            self._play(range(min(self.fragments.rowCount(), 150)))

    def go_to(self, rank: int) -> None:
        if (source := self.fragments.source) and 0 <= rank < self.fragments.rowCount():
            analysis, sounds = source
            recording = analysis.dataset.recordings[sounds.recording[rank]]
            self._state.select(recording=recording.id, instance=int(sounds.instance[rank]))

    def _follow_selection(self) -> None:
        source = self.fragments.source
        ranks = np.flatnonzero(source[1].number == self._state.number).tolist() if source else []
        self.setCurrentIndex(self.fragments.index(ranks[0]) if ranks else QModelIndex())

    def _play(self, ranks: range) -> None:
        if not (source := self.fragments.source) or not ranks:
            return
        self.go_to(ranks[0])
        if source[0].dataset.is_audio:
            fragments = [source[0].fragment_of(source[1], rank) for rank in ranks]
            listening = self._player.listening
            lengths = [
                (f.box.duration_s + 2 * listening.context_s) * listening.slowdown + 0.4 for f in fragments
            ]
            self._queue = fragments[: np.searchsorted(np.cumsum(lengths), _LONGEST_ROW_S) + 1]
            self._first_rank = ranks[0]
            self._player.play(self._queue)

    def _play_one(self, index: QModelIndex) -> None:
        self._play(range(index.row(), index.row() + 1))

    def _follow_player(self, index: int, time_s: float) -> None:
        if self._queue and self._player.fragments is self._queue:
            rank = self._first_rank + index
            if self.playhead is None or self.playhead[0] != rank:
                self.go_to(rank)
            self._set_playhead((rank, time_s))

    def _set_playhead(self, playhead: tuple[int, float] | None) -> None:
        self.playhead = playhead
        self.viewport().update()


class _FragmentDelegate(QStyledItemDelegate):
    def __init__(self, gallery: Gallery, thumbnails: Thumbnails) -> None:
        super().__init__(gallery)
        self._gallery, self._thumbnails = gallery, thumbnails

    def sizeHint(self, option: Any, index: Index, /) -> QSize:
        return _PICTURE + QSize(2 * _PADDING, _PADDING + option.fontMetrics.height() + 3)

    def paint(self, painter: QPainter, option: Any, index: Index, /) -> None:
        if (source := self._gallery.fragments.source) is None:
            return
        fragment = source[0].specimen_of(source[1], index.row())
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
        if (
            (playhead := self._gallery.playhead)
            and playhead[0] == index.row()
            and isinstance(fragment, Fragment)
        ):
            view = surroundings(fragment.box)
            share = min(max((playhead[1] - view.start_s) / view.duration_s, 0), 1)
            x = picture.left() + round(share * picture.width())
            painter.drawLine(x, picture.top(), x, picture.bottom())
        painter.setPen(QColor(colours().quiet))
        caption = option.fontMetrics.elidedText(index.data(), Qt.TextElideMode.ElideMiddle, picture.width())
        painter.drawText(picture.translated(0, picture.height() + 2), Qt.AlignmentFlag.AlignHCenter, caption)
        painter.restore()
