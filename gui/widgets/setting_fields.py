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

from ...engine.parameters.setting import (
    ChoiceSetting,
    FolderSetting,
    NumberSetting,
    Setting,
    SwitchSetting,
    TextSetting,
    Value,
)
from .building_blocks import STRETCH, column, drop_down, row, text_label
from .file_chooser import choose_file, choose_folder

Field = QDoubleSpinBox | QCheckBox | QComboBox | QLineEdit

_WIDTH = 110


class _TrimmedSpinBox(QDoubleSpinBox):
    """A spin box without trailing zeros, for a setting that runs over many powers of ten."""

    def textFromValue(self, value: float, /) -> str:
        return super().textFromValue(value).rstrip("0").removesuffix(self.locale().decimalPoint())


def make_field(setting: Setting, value: Value, parent: QWidget) -> tuple[Field, QHBoxLayout]:
    """Return a field that shows a setting's value, and the row that holds it with its help."""
    help_label = text_label(setting.help, "quiet")
    if isinstance(setting, NumberSetting | SwitchSetting | ChoiceSetting | TextSetting):
        if isinstance(setting, NumberSetting):
            field = number_field(setting, value)
        elif isinstance(setting, ChoiceSetting):
            field = drop_down(setting.title, {option: option for option in setting.options}, value)
        elif isinstance(setting, TextSetting):
            field = QLineEdit(str(value), placeholderText="Auto")
        else:
            field = QCheckBox("On")
            field.setChecked(bool(value))
        field.setFixedWidth(_WIDTH)
        layout = row(field, help_label, STRETCH)
    else:
        field = edit = QLineEdit(str(value))
        browse = QPushButton("Browse…", autoDefault=False)
        choose = choose_folder if isinstance(setting, FolderSetting) else choose_file
        browse.clicked.connect(
            lambda: choose(parent, setting.title, Path.home(), lambda path: edit.setText(str(path)))
        )
        layout = row(column(row(field, browse), help_label))
    field.setAccessibleName(setting.title)
    field.setToolTip(setting.key)
    return field, layout


def field_value(field: Field) -> Value:
    """Return the value in a field, which is None for "Auto"."""
    if isinstance(field, QCheckBox):
        return field.isChecked()
    if isinstance(field, QComboBox):
        return field.currentData()
    if isinstance(field, QLineEdit):
        return field.text().strip().strip('"')
    return None if field.specialValueText() and field.value() == field.minimum() else field.value()


def reset_field(field: Field) -> None:
    """Empty a field of text, or set a number to "Auto"."""
    if isinstance(field, QLineEdit):
        field.clear()
    elif isinstance(field, QDoubleSpinBox):
        field.setValue(field.minimum())


def number_field(setting: NumberSetting, value: Value) -> QDoubleSpinBox:
    """Return a spin box for a numeric setting. If it can be automatic, its lowest value is "Auto"."""
    field = _TrimmedSpinBox() if _is_fine_grained(setting) else QDoubleSpinBox()
    field.setAccessibleName(setting.title)
    field.setDecimals(_decimals(setting))
    field.setStepType(QDoubleSpinBox.StepType.AdaptiveDecimalStepType)
    field.setRange(0 if setting.automatic else setting.minimum, setting.maximum)
    field.setSpecialValueText("Auto" if setting.automatic else "")
    field.setSuffix(f" {setting.unit}" if setting.unit else "")
    field.setValue(field.minimum() if value is None else float(value))
    return field


def _is_fine_grained(setting: NumberSetting) -> bool:
    return 0 < setting.minimum < 0.001


def _decimals(setting: NumberSetting) -> int:
    """Return how many decimal places suit a setting's range."""
    if _is_fine_grained(setting):
        return 6
    if setting.whole or setting.maximum > 1000:
        return 0
    if setting.maximum <= 1:
        return 4
    return 3 if setting.minimum < 0.1 else 1
