"""A form field for each kind of setting."""

from pathlib import Path

from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDoubleSpinBox,
    QHBoxLayout,
    QLineEdit,
    QPushButton,
    QWidget,
)

from ...engine.parameters.setting import ChoiceSetting, NumberSetting, Setting, SwitchSetting, Value
from .building_blocks import STRETCH, choice, column, row, text_label
from .file_chooser import choose_file

Field = QDoubleSpinBox | QCheckBox | QComboBox | QLineEdit

_WIDTH = 110


class _TrimmedSpinBox(QDoubleSpinBox):
    """For a setting that runs over many powers of ten."""

    def textFromValue(self, value: float, /) -> str:
        return super().textFromValue(value).rstrip("0").removesuffix(self.locale().decimalPoint())


def make_field(setting: Setting, value: Value, parent: QWidget) -> tuple[Field, QHBoxLayout]:
    """The field, and the row that holds it with its help."""
    help_ = text_label(setting.help, "quiet")
    if isinstance(setting, NumberSetting | SwitchSetting | ChoiceSetting):
        if isinstance(setting, NumberSetting):
            field = number_field(setting, value)
        elif isinstance(setting, ChoiceSetting):
            field = choice(setting.title, {option: option for option in setting.options}, value)
        else:
            field = QCheckBox("On")
            field.setChecked(bool(value))
        field.setFixedWidth(_WIDTH)
        layout = row(field, help_, STRETCH)
    else:
        field = edit = QLineEdit(str(value))
        browse = QPushButton("Browse…", autoDefault=False)
        browse.clicked.connect(
            lambda: choose_file(parent, setting.title, Path.home(), lambda path: edit.setText(str(path)))
        )
        layout = row(column(row(field, browse), help_))
    field.setAccessibleName(setting.title)
    field.setToolTip(setting.key)
    return field, layout


def field_value(field: Field) -> Value:
    if isinstance(field, QCheckBox):
        return field.isChecked()
    if isinstance(field, QComboBox):
        return field.currentData()
    if isinstance(field, QLineEdit):
        return field.text().strip().strip('"')
    return None if field.specialValueText() and field.value() == field.minimum() else field.value()


def number_field(setting: NumberSetting, value: Value) -> QDoubleSpinBox:
    fine_grained = 0 < setting.minimum < 0.001
    field = _TrimmedSpinBox() if fine_grained else QDoubleSpinBox()
    field.setAccessibleName(setting.title)
    fine = 3 if setting.minimum < 0.1 else 1
    field.setDecimals(0 if setting.whole or setting.maximum > 1000 else fine if setting.maximum > 1 else 4)
    if fine_grained:
        field.setDecimals(6)
    field.setStepType(QDoubleSpinBox.StepType.AdaptiveDecimalStepType)
    field.setRange(0 if setting.automatic else setting.minimum, setting.maximum)
    field.setSpecialValueText("Auto" if setting.automatic else "")
    field.setSuffix(f" {setting.unit}" if setting.unit else "")
    field.setValue(field.minimum() if value is None else float(value))
    return field
