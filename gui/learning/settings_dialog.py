"""A form for the learning method, drawn from the catalogue."""

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QGroupBox,
    QScrollArea,
    QSpinBox,
    QWidget,
)

from ...engine.catalogue import CATALOGUE, GIVEN, LARGEST_SEED, Method, choose_method, entries_for
from ...engine.core.errors import SettingError
from ...engine.parameters.setting import Value
from ..widgets.building_blocks import MARGIN, STRETCH, column, drop_down, row, text_label, widget_of
from ..widgets.setting_fields import Field, field_value, make_field


class LearningSettingsDialog(QDialog):
    """A dialog for each step's method and settings. Once it is accepted, `method` holds the choice."""

    def __init__(self, method: Method, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Learning settings")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.method = method
        self.fields: dict[str, Field] = {}
        self.choosers: dict[str, QComboBox] = {}
        self._forms: dict[str, QFormLayout] = {}
        self._shown: dict[str, str] = {}
        """The name of the catalogue entry whose fields are shown, by step."""
        groups = column(*(self._make_group(step) for step in method.steps))
        groups.addStretch()
        self._scroller = QScrollArea(widgetResizable=True)
        self._scroller.setFrameShape(QScrollArea.Shape.NoFrame)
        self._scroller.setWidget(widget_of(groups))
        layout = column(self._scroller, margin=2 * MARGIN)
        self.seed = QSpinBox(maximum=LARGEST_SEED)
        self.problem = text_label(role="error", wrap=True)
        button = QDialogButtonBox.StandardButton
        self.buttons = QDialogButtonBox(button.Ok | button.Cancel | button.RestoreDefaults)
        hint = text_label("The same seed gives the same rules.", "quiet")
        layout.addLayout(row(text_label("Seed"), self.seed, hint, STRETCH))
        layout.addWidget(self.problem)
        layout.addWidget(self.buttons)
        self.setLayout(layout)
        defaults = choose_method(next(iter(entries_for("features", method.medium)), GIVEN))
        self.buttons.accepted.connect(self._accept_if_valid)
        self.buttons.rejected.connect(self.reject)
        self.buttons.button(button.RestoreDefaults).clicked.connect(lambda: self._show(defaults))
        self._show(method)
        self._fit()

    def _make_group(self, step: str) -> QGroupBox:
        """Return the box for one step of the method, with its chooser and as yet no fields."""
        titles = {entry.title: name for name, entry in entries_for(step, self.method.medium).items()}
        self.choosers[step] = drop_down(step, titles, getattr(self.method, step))
        self.choosers[step].activated.connect(lambda _: self._fill(step, {}))
        group = QGroupBox(step.capitalize())
        self._forms[step] = QFormLayout(group, verticalSpacing=3)
        title = text_label("Method")
        title.setMinimumWidth(18 * self.fontMetrics().averageCharWidth())  # Lines the groups up.
        self._forms[step].addRow(title, self.choosers[step])
        return group

    def _fit(self) -> None:
        """Grow to show every field, as far as the screen allows."""
        if form := self._scroller.widget():
            wanted = (form.sizeHint() + QSize(8 * MARGIN, 16 * MARGIN)).expandedTo(self.size())
            self.resize(wanted.boundedTo(self.screen().availableSize() - QSize(40, 70)))

    def _show(self, method: Method) -> None:
        self.seed.setValue(method.seed)
        for step, chooser in self.choosers.items():
            chooser.setCurrentIndex(chooser.findData(getattr(method, step)))
            self._fill(step, method.settings_of(step))

    def _fill(self, step: str, values: dict[str, Value]) -> None:
        """Show the fields of the step's chosen method, and leave the other steps as the user has them."""
        form = self._forms[step]
        name = self.choosers[step].currentData()
        before = self._shown.get(step)
        if name == before and not values:
            return
        for setting in CATALOGUE[step][before].settings if before else ():
            del self.fields[setting.key]
            form.removeRow(1)
        self._shown[step] = name
        entry = CATALOGUE[step][name]
        for setting in entry.settings:
            value = values.get(setting.key, entry.default(setting.key))
            self.fields[setting.key], layout = make_field(setting, value, self)
            form.addRow(setting.title, layout)
        QTimer.singleShot(0, self, self._fit)

    def _accept_if_valid(self) -> None:
        values = {key: field_value(field) for key, field in self.fields.items()}
        try:
            self.method = choose_method(
                **{"features": GIVEN, **self._shown}, settings=values, seed=self.seed.value()
            )
        except SettingError as error:
            self.problem.setText(str(error))
        else:
            self.accept()
