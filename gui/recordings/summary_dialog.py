"""The summary of a project's recordings."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QTreeWidgetItem, QWidget

from ...engine.runtime.phrases import first_few
from ...engine.workflows.setup import RecordingSummary
from ..widgets.building_blocks import MARGIN, column, flat_tree, text_label

_MOST_LISTED = 2000


class RecordingSummaryDialog(QDialog):
    chosen = Signal(str)

    def __init__(self, intake: RecordingSummary, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Summary of the recordings")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.sites = flat_tree("Sites", ("Site", "Files", "Hours", "First day", "Last day", "Recorders"))
        for each in intake.sites:
            cells = (
                each.site,
                f"{each.files:,}",
                f"{each.hours:,.2f}",
                each.first,
                each.last,
                first_few(each.recorders, 3),
            )
            QTreeWidgetItem(self.sites, [str(cell or "–") for cell in cells])
        self.problems = flat_tree("Files that need a look", ("File", ""))
        self.problems.setRootIsDecorated(True)
        for heading, found in intake.problems().items():
            group = QTreeWidgetItem(
                self.problems, [f"{heading}: {len(found):,}" if found else f"{heading}: none"]
            )
            group.addChildren([QTreeWidgetItem(list(cells)) for cells in found[:_MOST_LISTED]])
            if len(found) > _MOST_LISTED:
                group.setText(1, f"The first {_MOST_LISTED:,} are listed")
            group.setExpanded(any(detail for _, detail in found[:1]) and len(found) < 9)
        for tree in (self.sites, self.problems):
            for at in range(tree.columnCount()):
                tree.resizeColumnToContents(at)
                tree.setColumnWidth(at, tree.columnWidth(at) + 2 * MARGIN)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.rejected.connect(self.reject)
        self.problems.itemClicked.connect(lambda item: item.parent() and self.chosen.emit(item.text(0)))
        self.rates = text_label(f"Sample rates: {intake.rates()}", wrap=True)
        layout = column(self.sites, self.rates, self.problems, buttons, margin=2 * MARGIN)
        layout.setStretchFactor(self.sites, 2)
        layout.setStretchFactor(self.problems, 3)
        self.setLayout(layout)
        for widget in (self.sites, self.rates):
            widget.setVisible(bool(intake.sites))
        self.resize(820, 560)
