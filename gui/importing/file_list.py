"""The list of an import's files, with a row for each group that is read alike."""

from collections.abc import Sequence

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QTreeWidgetItem, QWidget

from ...engine.runtime.atomic_files import printable
from ...engine.workflows.importing import ShownFiles, named
from ..widgets.building_blocks import MARGIN, column, flat_tree
from .choices import WHOSE_NAMES

_MOST_ROWS_IN_VIEW = 4


class FileList(QWidget):
    """Groups of files, with what they are read as and whose they are taken for. A lone one is not listed."""

    chosen = Signal(int)
    """The user has gone to the group with this number."""

    def __init__(self) -> None:
        super().__init__()
        self.tree = flat_tree("The files, by how they are read", ["Files", "Read as", "Taken for"])
        self.tree.currentItemChanged.connect(
            lambda item: self.chosen.emit(self.tree.indexOfTopLevelItem(item))
        )
        self.setLayout(column(self.tree))
        self.hide()

    def show_groups(self, groups: Sequence[ShownFiles], current: int) -> None:
        """List some groups, with the one that is being shown selected."""
        tree = self.tree
        with QSignalBlocker(tree):
            tree.clear()
            for group in groups:
                account = group.account
                names = printable(named([path.name for path in group.paths]))
                whose = WHOSE_NAMES[account.whose] if account and account.whose else ""
                tree.addTopLevelItem(QTreeWidgetItem([names, account.read_as if account else "", whose]))
            tree.setCurrentIndex(tree.model().index(current, 0))
        for at in range(tree.columnCount() - 1):
            tree.resizeColumnToContents(at)
            tree.setColumnWidth(at, tree.columnWidth(at) + 3 * MARGIN)
        rows = min(len(groups), _MOST_ROWS_IN_VIEW)
        tree.setFixedHeight(tree.header().sizeHint().height() + rows * tree.sizeHintForRow(0) + MARGIN)
        self.setVisible(len(groups) > 1)
