"""A form for the learning method, drawn from the catalogue."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QDoubleSpinBox,
    QFormLayout,
    QGroupBox,
    QSpinBox,
    QWidget,
)

from ...engine.catalogue import CATALOGUE, LARGEST_SEED, Method, choose_method
from ...engine.core.errors import SettingError
from ...engine.core.setting import Setting
from ..widgets import MARGIN, STRETCH, choice, column, row, text_label


class LearningSettingsDialog(QDialog):
    def __init__(self, method: Method, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Learning settings")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.method = method
        self.fields: dict[str, QDoubleSpinBox] = {}
        self._choosers: dict[str, QComboBox] = {}
        self._forms: dict[str, QFormLayout] = {}
        layout = column(margin=2 * MARGIN)
        for step, entries in CATALOGUE.items():
            self._choosers[step] = choice(step, {entry.title: name for name, entry in entries.items()}, None)
            self._choosers[step].activated.connect(self._switch)
            group = QGroupBox(step.capitalize())
            self._forms[step] = QFormLayout(group)
            title = text_label("Method")
            title.setMinimumWidth(18 * self.fontMetrics().averageCharWidth())  # Lines the groups up.
            self._forms[step].addRow(title, self._choosers[step])
            layout.addWidget(group)
        self.seed = QSpinBox(maximum=LARGEST_SEED)
        self.problem = text_label(role="error", wrap=True)
        button = QDialogButtonBox.StandardButton
        self.buttons = QDialogButtonBox(button.Ok | button.Cancel | button.RestoreDefaults)
        hint = text_label("The same seed gives the same rules.", "quiet")
        layout.addLayout(row(text_label("Seed"), self.seed, hint, STRETCH))
        layout.addWidget(self.problem)
        layout.addWidget(self.buttons)
        self.setLayout(layout)
        self.buttons.accepted.connect(self._check)
        self.buttons.rejected.connect(self.reject)
        self.buttons.button(button.RestoreDefaults).clicked.connect(lambda: self._show(choose_method()))
        self._show(method)

    def _show(self, method: Method) -> None:
        self.fields.clear()
        self.seed.setValue(method.seed)
        for step, form in self._forms.items():
            self._choosers[step].setCurrentIndex(self._choosers[step].findData(getattr(method, step)))
            while form.rowCount() > 1:
                form.removeRow(1)
            for setting in method.entry(step).settings:
                field = self.fields[setting.key] = _field(setting, method.settings[setting.key])
                form.addRow(setting.title, row(field, text_label(setting.help, "quiet"), STRETCH))

    def _names(self) -> dict[str, str]:
        return {step: chooser.currentData() for step, chooser in self._choosers.items()}

    def _switch(self) -> None:
        if any(getattr(self.method, step) != name for step, name in self._names().items()):
            self.method = choose_method(**self._names(), settings=None, seed=self.seed.value())
            self._show(self.method)

    def _check(self) -> None:
        values = {
            key: None if field.specialValueText() and field.value() == field.minimum() else field.value()
            for key, field in self.fields.items()
        }
        try:
            self.method = choose_method(**self._names(), settings=values, seed=self.seed.value())
        except SettingError as error:
            self.problem.setText(str(error))
        else:
            self.accept()


def _field(setting: Setting, value: float | None) -> QDoubleSpinBox:
    field = QDoubleSpinBox()
    field.setAccessibleName(setting.title)
    field.setToolTip(setting.key)
    field.setFixedWidth(110)
    field.setDecimals(0 if setting.whole or setting.maximum > 1000 else 1 if setting.maximum > 1 else 4)
    field.setStepType(QDoubleSpinBox.StepType.AdaptiveDecimalStepType)
    field.setRange(setting.minimum - setting.automatic, setting.maximum)
    field.setSpecialValueText("Auto" if setting.automatic else "")
    field.setSuffix(f" {setting.unit}" if setting.unit else "")
    field.setValue(field.minimum() if value is None else value)
    return field
