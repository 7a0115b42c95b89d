"""Held-out scores, beside what always saying "absent" would get."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QStandardItem, QStandardItemModel
from PySide6.QtWidgets import QHeaderView, QTableView

from ...engine.core.phrases import counted
from ...engine.core.scores import Evaluation, figure
from ..actions import Actions
from ..state import AppState
from ..widgets import MARGIN, Panel, column, list_table, text_label

_SORT_ROLE = Qt.ItemDataRole.UserRole


class ScoresPanel(Panel):
    def __init__(self, state: AppState, actions: Actions) -> None:
        super().__init__()
        self._state = state
        self._shown: Evaluation | None = None
        self.scheme = text_label(role="quiet", wrap=True)
        self.overall, self.by_label = QStandardItemModel(self), QStandardItemModel(self)
        self.overall.setHorizontalHeaderLabels(["", "Rules", "Always absent"])
        self.by_label.setHorizontalHeaderLabels(["Label", "Prec.", "Recall", "F1", "AUC"])
        self.by_label.setSortRole(_SORT_ROLE)
        self._overall_table, self.label_table = _table(self.overall), _table(self.by_label)
        self._overall_table.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.label_table.sortByColumn(0, Qt.SortOrder.AscendingOrder)
        self.label_table.setSortingEnabled(True)
        layout = column(self.scheme, self._overall_table, self.label_table, margin=MARGIN)
        self.set_content(layout, actions.cross_validate)
        state.contents_changed.connect(self._show)
        self.label_table.clicked.connect(lambda index: state.select(label=index.siblingAtColumn(0).data()))

    def _show(self) -> None:
        evaluation = self._state.contents and self._state.contents.evaluation
        if not evaluation:
            learnt = self._state.model is not None
            how = "Cross-validation learns again from part of the recordings, and scores on the rest."
            self.show_hint(how if learnt else "Learn some rules first, then score them here.", button=learnt)
            return
        self.show_content()
        if evaluation == self._shown:
            return
        self._shown = evaluation
        self.scheme.setText(f"From {evaluation.scheme} on {counted(evaluation.recordings, 'recording')}.")
        self.overall.setRowCount(0)
        for title, values in evaluation.table():
            self.overall.appendRow([QStandardItem(title), *(_number(value, 0) for value in values)])
        table = self._overall_table
        rows = self.overall.rowCount() * table.verticalHeader().defaultSectionSize()
        table.setMaximumHeight(table.horizontalHeader().sizeHint().height() + rows + 2)
        self.by_label.setRowCount(0)
        for label, scores in evaluation.labels.items():
            name = QStandardItem(label)
            name.setData(label.casefold(), _SORT_ROLE)
            name.setToolTip(
                f"Hits: {scores.hits}. False alarms: {scores.false_alarms}. Misses: {scores.misses}."
            )
            values = (scores.precision, scores.recall, scores.f1, scores.auc)
            self.by_label.appendRow([name, *(_number(figure(v), -1.0 if v is None else v) for v in values)])


def _table(model: QStandardItemModel) -> QTableView:
    table = list_table()
    table.setModel(model)
    header = table.horizontalHeader()
    header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
    header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
    for at in range(1, model.columnCount()):
        width = table.fontMetrics().horizontalAdvance(model.headerData(at, Qt.Orientation.Horizontal))
        header.resizeSection(at, max(width, table.fontMetrics().horizontalAdvance("0.000")) + 12)
    return table


def _number(text: str, order: float) -> QStandardItem:
    item = QStandardItem(text)
    item.setData(order, _SORT_ROLE)
    item.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
    return item
