"""What lies behind the part of a chart that was picked."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QPushButton, QWidget

from ...engine.catalogue import Method
from ...engine.charts.chart import Chart
from ...engine.reports.plots.kinds import Detail, DetailItem
from ..widgets.building_blocks import column, drop_down, text_label
from ..widgets.theme import colours

_MOST_LISTED = 1500


class DetailList(QWidget):
    """A list beside a chart, of the chart's notes or of the data behind the part that was picked."""

    followed = Signal(DetailItem)
    """A line that leads to a recording, a rule or the like was clicked."""
    adopted = Signal(Method)
    """The user wants to learn with the method behind the picked point."""

    def __init__(self) -> None:
        super().__init__()
        self._chart: Chart | None = None
        self.detail = Detail("")
        self.chooser = drop_down("What to list", {}, None)
        self.title = text_label(role="heading", wrap=True)
        self.chooser.setSizeAdjustPolicy(self.chooser.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.chooser.setPlaceholderText("Picked on the chart")
        self.lines = QListWidget()
        self.lines.setWordWrap(True)
        self.lines.setSpacing(2)
        self.lines.setTextElideMode(Qt.TextElideMode.ElideNone)
        self.lines.setAccessibleName("Behind the chart")
        self.lines.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.lines.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.adopt_button = QPushButton("Adopt this value, and learn")
        self.adopt_button.setProperty("role", "primary")
        self.setLayout(column(self.chooser, self.title, self.lines, self.adopt_button))
        self.chooser.activated.connect(self._choose)
        self.lines.itemClicked.connect(self._follow)
        self.lines.itemActivated.connect(self._follow)
        self.adopt_button.clicked.connect(lambda: self.adopted.emit(self.detail.method))

    def show_chart(self, chart: Chart | None) -> None:
        """Offer a chart's lists in the chooser, and start with its notes."""
        self._chart = chart
        self.chooser.clear()
        self.chooser.addItems(["About this chart", *(chart.choices if chart else ())])
        self._choose(0)

    def show_detail(self, detail: Detail) -> None:
        """List a detail's items, and offer to adopt its method if it has one."""
        self.detail = detail
        self.chooser.setCurrentIndex(self.chooser.findText(detail.title.partition(":")[0]))
        self.title.setText(detail.title)
        self.title.setVisible(bool(detail.title))
        self.lines.clear()
        for item in detail.items[:_MOST_LISTED]:
            line = QListWidgetItem(item.text, self.lines)
            if item.leads_somewhere:
                line.setForeground(QColor(colours().accent))
        if (more := len(detail.items) - _MOST_LISTED) > 0:
            self.lines.addItem(f"and {more:,} more")
        self.adopt_button.setVisible(detail.method is not None)

    def _choose(self, index: int) -> None:
        if self._chart and index:
            self.show_detail(list(self._chart.choices.values())[index - 1]())
        else:
            notes = self._chart.notes if self._chart else ()
            self.show_detail(Detail("", [DetailItem(note) for note in notes]))
        self.chooser.setCurrentIndex(index)

    def _follow(self, line: QListWidgetItem) -> None:
        if (index := self.lines.row(line)) < _MOST_LISTED and self.detail.items[index].leads_somewhere:
            self.followed.emit(self.detail.items[index])
