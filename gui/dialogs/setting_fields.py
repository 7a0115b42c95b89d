"""A form field for each kind of setting."""

from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QDoubleSpinBox, QHBoxLayout, QLineEdit, QPushButton, QWidget

from ...engine.core.setting import Number, Setting, Switch, Value
from ..widgets import STRETCH, column, row, text_label
from .file_chooser import choose_file

Field = QDoubleSpinBox | QCheckBox | QLineEdit
_WIDTH = 110


def make_field(setting: Setting, value: Value, parent: QWidget) -> tuple[Field, QHBoxLayout]:
    """The field, and the row that holds it with its help."""
    help_ = text_label(setting.help, "quiet")
    if isinstance(setting, Number | Switch):
        field = number_field(setting, value) if isinstance(setting, Number) else QCheckBox("Allow")
        if isinstance(field, QCheckBox):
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
    if isinstance(field, QLineEdit):
        return field.text().strip().strip('"')
    return None if field.specialValueText() and field.value() == field.minimum() else field.value()


def number_field(setting: Number, value: Value) -> QDoubleSpinBox:
    field = QDoubleSpinBox()
    field.setAccessibleName(setting.title)
    fine = 3 if setting.minimum < 0.1 else 1
    field.setDecimals(0 if setting.whole or setting.maximum > 1000 else fine if setting.maximum > 1 else 4)
    field.setStepType(QDoubleSpinBox.StepType.AdaptiveDecimalStepType)
    field.setRange(setting.minimum - setting.automatic, setting.maximum)
    field.setSpecialValueText("Auto" if setting.automatic else "")
    field.setSuffix(f" {setting.unit}" if setting.unit else "")
    field.setValue(field.minimum() if value is None else float(value))
    return field
