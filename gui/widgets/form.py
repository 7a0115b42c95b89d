"""A small dialog of titled fields."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QWidget

from .building_blocks import MARGIN, column, text_label


class FormDialog(QDialog):
    """A dialog of titled fields, with a line of advice and OK and Cancel.

    ``then`` is called on OK, while the fields can still be read.
    """

    def __init__(
        self,
        parent: QWidget,
        title: str,
        advice: str,
        fields: Mapping[str, QWidget],
        then: Callable[[], object],
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(480)
        self.fields = dict(fields)
        form = QFormLayout()
        for name, field in fields.items():
            field.setAccessibleName(name)
            form.addRow(text_label(name), field)
        self.buttons = QDialogButtonBox(
            QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel
        )
        self.setLayout(column(form, text_label(advice, "quiet", wrap=True), self.buttons, margin=2 * MARGIN))
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        self.accepted.connect(then)
