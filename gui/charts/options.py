"""What can be chosen before a view or an experiment is run."""

from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QGridLayout, QLineEdit, QPushButton, QWidget

from ...engine.catalogue import BASELINES
from ...engine.charts.method_comparison import USUAL_BASELINES
from ...engine.experiments.listing import usual_data_folder
from ..state.preferences import Preferences
from ..widgets.building_blocks import column, row, text_label, widget_of
from ..widgets.file_chooser import choose_folder

_PER_ROW = 5


class ChartOptions(QWidget):
    """The fields above a chart, of which only those that it takes are shown."""

    def __init__(self, preferences: Preferences) -> None:
        super().__init__()
        self.values = QLineEdit(placeholderText="Empty for a usual range, or such as 10, 20, 50")
        self.data = QLineEdit(preferences.get("data_folder", str(usual_data_folder().resolve())))
        self.quick = QCheckBox("Quick: two seeds, and ten folds in place of leave-one-out")
        self.baselines = {name: QCheckBox(entry.title) for name, entry in BASELINES.items()}
        grid = QGridLayout()
        browse = QPushButton("Browse…")
        for index, (name, box) in enumerate(self.baselines.items()):
            box.setChecked(name in USUAL_BASELINES)
            grid.addWidget(box, *divmod(index, _PER_ROW))
        self.values.setAccessibleName("Values")
        self.data.setAccessibleName("Data sets")
        self._parts = {
            "values": widget_of(row(text_label("Values"), self.values)),
            "baselines": widget_of(row(grid)),
            "data": widget_of(row(text_label("Data sets"), self.data, browse)),
            "quick": self.quick,
        }
        self.setLayout(column(*self._parts.values()))
        self.data.editingFinished.connect(lambda: preferences.set("data_folder", self.data.text()))
        browse.clicked.connect(
            lambda: choose_folder(self, "The public data sets", self.data_folder, self._set_data)
        )

    @property
    def data_folder(self) -> Path:
        """The folder of public data sets, as typed."""
        return Path(self.data.text().strip().strip('"')).expanduser()

    def offer(self, *names: str) -> None:
        """Show only the named options, out of "values", "baselines", "data" and "quick"."""
        for name, part in self._parts.items():
            part.setVisible(name in names)

    def _set_data(self, folder: Path) -> None:
        self.data.setText(str(folder))
        self.data.editingFinished.emit()
