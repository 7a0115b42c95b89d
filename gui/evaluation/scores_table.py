"""Every label's held-out counts and figures, as a table that sorts."""

from collections.abc import Collection

from PySide6.QtCore import QModelIndex, Qt, Signal
from PySide6.QtGui import QColor, QFont, QStandardItem, QStandardItemModel
from PySide6.QtWidgets import QHeaderView, QTableView

from ...engine.evaluation.scores import LABEL_FIGURES, Evaluation, LabelScores, figure_text
from ...engine.runtime.phrases import counted
from ...engine.workflows.evaluating import Outcome
from ..widgets.building_blocks import as_list, plain_tip
from ..widgets.theme import colours, icon

_SORT_ROLE = Qt.ItemDataRole.UserRole
_COUNTS = {Outcome.HIT: "Hit", Outcome.FALSE_ALARM: "False", Outcome.MISS: "Miss"}
_SHORT = {"precision": "Prec.", "recall": "Rec."}
_TIPS = ("Label", "Hits", "False alarms", "Misses", "Precision", "Recall", "F1", "Area under the ROC curve")


class ScoresTable(QTableView):
    chosen = Signal(str, object)
    """The label, and the `Outcome` if one of its counts was clicked."""

    def __init__(self) -> None:
        super().__init__()
        as_list(self)
        self.rows = QStandardItemModel(self)
        headings = ["Label", *_COUNTS.values(), *(_SHORT.get(k, title) for k, title in LABEL_FIGURES.items())]
        self.rows.setHorizontalHeaderLabels(headings)
        for at, tip in enumerate([*_TIPS, "Average precision"]):
            self.rows.setHeaderData(at, Qt.Orientation.Horizontal, tip, Qt.ItemDataRole.ToolTipRole)
        self.rows.setSortRole(_SORT_ROLE)
        self.setModel(self.rows)
        self.setAccessibleName("Held-out figures by label")
        fit_columns(self, "0.00")
        self.sortByColumn(0, Qt.SortOrder.AscendingOrder)
        self.setSortingEnabled(True)
        self.horizontalHeader().setSortIndicatorShown(False)  # It would cover the narrow headings.
        self._following = False
        self._struck: set[str] = set()
        self.clicked.connect(self._choose)
        self.activated.connect(self._choose)
        self.selectionModel().currentRowChanged.connect(self._choose)

    def show_scores(self, evaluation: Evaluation) -> None:
        self._struck = set()
        self._following, position = True, self.verticalScrollBar().value()
        self.rows.setRowCount(0)
        for label, scores in evaluation.labels.items():
            self.rows.appendRow(_row(label, scores, self.font()))
        header = self.horizontalHeader()
        self.rows.sort(header.sortIndicatorSection(), header.sortIndicatorOrder())
        self.updateGeometries()
        self.verticalScrollBar().setValue(position)
        self._following = False

    def strike_out(self, labels: Collection[str]) -> None:
        """An edited or imported label's figures are the method's, and no longer those of its rules."""
        for label in self._struck.symmetric_difference(labels):
            for column in range(1, self.rows.columnCount()):
                if item := self.rows.itemFromIndex(self.cell(label, column)):
                    font = item.font()
                    font.setStrikeOut(label in labels)
                    item.setFont(font)
        self._struck = set(labels)

    def cell(self, label: str | None, column: int = 0) -> QModelIndex:
        rows = (at for at in range(self.rows.rowCount()) if self.rows.index(at, 0).data() == label)
        return self.rows.index(next(rows, -1), column)

    def follow(self, label: str | None) -> None:
        if self.currentIndex().siblingAtColumn(0).data() != label:
            self._following = True
            self.setCurrentIndex(self.cell(label))
            self._following = False

    def _choose(self, index: QModelIndex) -> None:
        if index.isValid() and not self._following:
            outcome = dict(enumerate(_COUNTS, 1)).get(index.column())
            self.chosen.emit(index.siblingAtColumn(0).data(), outcome if index.data(_SORT_ROLE) else None)


def fit_columns(table: QTableView, widest: str) -> None:
    """The first column takes whatever the numbers leave."""
    header, model, advance = table.horizontalHeader(), table.model(), table.fontMetrics().horizontalAdvance
    header.setMinimumSectionSize(20)
    header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
    header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
    for at in range(1, model.columnCount()):
        header.resizeSection(
            at, max(advance(model.headerData(at, Qt.Orientation.Horizontal)), advance(widest)) + 9
        )


def number_item(text: str, order: float = 0, tip: str = "") -> QStandardItem:
    item = QStandardItem(text)
    item.setData(order, _SORT_ROLE)
    item.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
    item.setToolTip(tip)
    return item


def _row(label: str, scores: LabelScores, font: QFont) -> list[QStandardItem]:
    name = QStandardItem(label)
    name.setData(label.casefold(), _SORT_ROLE)
    caution = ": too few to trust" * scores.too_few
    name.setToolTip(plain_tip(f"{label}\n{counted(scores.examples, 'example')}{caution}"))
    if scores.too_few:
        name.setIcon(icon("warning"))
    items, link = [name], QFont(font)
    link.setUnderline(True)
    for count in (scores.hits, scores.false_alarms, scores.misses):
        items.append(number_item(str(count), count, "Click to list these." if count else ""))
        if count:
            items[-1].setFont(link)
            items[-1].setForeground(QColor(colours().accent))
    for key, title in LABEL_FIGURES.items():
        value = getattr(scores, key)
        items.append(
            number_item(figure_text(value), -1.0 if value is None else value, f"{title} {scores.text(key)}")
        )
    return items
