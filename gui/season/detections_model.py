"""The rows of the list of detections. Only those in view are ever put into words."""

import math
from typing import Any

from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtGui import QColor

from ...engine.core.detections import REJECTED, STATUS_NAMES, VERIFIED
from ...engine.core.origin import later
from ...engine.snapshot import Snapshot
from ...engine.workflows.season import DetectionListing
from ..spectrogram.time_axis import elapsed
from ..widgets.building_blocks import ROOT, Index
from ..widgets.theme import colours

_HEADINGS = ("Label", "Score", "Status", "Hits", "Length", "At", "Clock time", "Found by", "Recording")
HITS_COLUMN = _HEADINGS.index("Hits")
_DISPLAY, _FOREGROUND = Qt.ItemDataRole.DisplayRole.value, Qt.ItemDataRole.ForegroundRole.value


class DetectionsModel(QAbstractTableModel):
    listing: DetectionListing | None = None
    _snapshot: Snapshot | None = None
    _texts: tuple[int, tuple[str, ...]] = (-1, ())

    def show(self, snapshot: Snapshot | None, listing: DetectionListing | None) -> None:
        """With as many rows as before, the view stays where it is."""
        same = listing and self.listing and len(listing.order) == len(self.listing.order) > 0
        if not same:
            self.beginResetModel()
        self._snapshot, self.listing, self._texts = snapshot, listing, (-1, ())
        if same:
            self.dataChanged.emit(self.index(0, 0), self.index(self.rowCount() - 1, len(_HEADINGS) - 1))
        else:
            self.endResetModel()

    def rowCount(self, parent: Index = ROOT, /) -> int:
        return 0 if parent.isValid() or self.listing is None else len(self.listing.order)

    def columnCount(self, parent: Index = ROOT, /) -> int:
        return len(_HEADINGS)

    def headerData(
        self, section: int, orientation: Qt.Orientation, /, role: int = Qt.ItemDataRole.DisplayRole
    ) -> Any:
        if orientation != Qt.Orientation.Horizontal:
            return None
        if role == Qt.ItemDataRole.TextAlignmentRole:
            return Qt.AlignmentFlag.AlignLeft
        return _HEADINGS[section] if role == Qt.ItemDataRole.DisplayRole else None

    def data(self, index: Index, /, role: int = _DISPLAY) -> Any:
        if role == _DISPLAY:
            if self._texts[0] != index.row():
                self._texts = index.row(), self._row(index.row())
            return self._texts[1][index.column()]
        if role == _FOREGROUND and index.column() == 2 and self.listing:
            status = self.listing.statuses[self.listing.order[index.row()]]
            return QColor(
                {VERIFIED: colours().good, REJECTED: colours().bad}.get(int(status), colours().quiet)
            )
        return None

    def _row(self, row: int) -> tuple[str, ...]:
        assert self.listing and self._snapshot
        found, at = self.listing.found, self.listing.order[row]
        recording = self._snapshot.recordings[int(found.rows["recording"][at])]
        box, reason, score = found.box(at), found.reason(at), found.rows["score"][at]
        start = recording.details.origin.start(self._snapshot.zone)
        return (
            found.label(at),
            "" if math.isnan(score) else f"{score:.2f}",
            STATUS_NAMES[self.listing.statuses[at]],
            f"{self.listing.hits[at]:,}",
            box.describe_length(),
            elapsed(box.start_s, 1),
            f"{later(start, box.start_s):%Y-%m-%d %H:%M:%S}" if start else "",
            f"{reason.rule}, {reason.concept}" if reason.rule else reason.detector,
            recording.path,
        )
