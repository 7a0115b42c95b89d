"""The list in which a person ticks the labels that they hear in a clip."""

from collections.abc import Collection, Mapping

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QPushButton, QWidget

from ..widgets.building_blocks import column, search_box

_LABEL_ROLE = Qt.ItemDataRole.UserRole
_TICKED, _UNTICKED = Qt.CheckState.Checked, Qt.CheckState.Unchecked


class Checklist(QWidget):
    """A recording's labels with a tick box each, a search field and a button that saves them.

    Enter ticks the first label that the search finds. With nothing typed, it saves.
    """

    saved = Signal(list)
    """Carries the ticked labels."""

    def __init__(self) -> None:
        super().__init__()
        self.search = search_box("Find a label, and press Enter to tick it")
        self.labels = QListWidget()
        self.labels.setAccessibleName("Labels in this clip")
        self.labels.setSpacing(2)
        self.labels.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.labels.setSelectionMode(QListWidget.SelectionMode.NoSelection)
        self.labels.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.save_button = QPushButton()
        self.save_button.setProperty("role", "primary")
        self.save_button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setLayout(column(self.search, self.labels, self.save_button))
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)

        self.search.textChanged.connect(self._narrow)
        self.labels.itemPressed.connect(self._toggle)
        self.save_button.clicked.connect(self._save)

    @property
    def ticked(self) -> list[str]:
        """The labels that have a tick."""
        return [item.data(_LABEL_ROLE) for item in self._items() if item.checkState() == _TICKED]

    def offer(self, titles: Mapping[str, str], ticked: Collection[str]) -> None:
        """Show some labels under their titles, with the ``ticked`` ones first."""
        self.search.clear()
        self.labels.clear()
        for label in sorted(titles, key=lambda label: label not in ticked):
            item = QListWidgetItem(titles[label], self.labels)
            item.setData(_LABEL_ROLE, label)
            item.setFlags(Qt.ItemFlag.ItemIsEnabled)  # The whole row toggles, and not just its box.
            item.setCheckState(_TICKED if label in ticked else _UNTICKED)
        self._name_button()

    def keyPressEvent(self, event: QKeyEvent, /) -> None:
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
        elif not event.isAutoRepeat():  # A key that is held down must not list clips that nobody heard.
            self._enter()

    def _save(self) -> None:
        self.setFocus()  # In the search field, the review's own keys would be typed.
        self.saved.emit(self.ticked)

    def _items(self) -> list[QListWidgetItem]:
        return [self.labels.item(row) for row in range(self.labels.count())]

    def _narrow(self) -> None:
        query = self.search.text().casefold().strip()
        for item in self._items():
            item.setHidden(query not in item.text().casefold())

    def _enter(self) -> None:
        if not self.search.text().strip():
            self.save_button.click()
        elif found := next((item for item in self._items() if not item.isHidden()), None):
            self._toggle(found)
            self.search.clear()
            self.labels.scrollToItem(found)

    def _toggle(self, item: QListWidgetItem) -> None:
        item.setCheckState(_UNTICKED if item.checkState() == _TICKED else _TICKED)
        self._name_button()

    def _name_button(self) -> None:
        count = len(self.ticked)
        self.save_button.setText(f"Save the {count} ticked  (Enter)" if count else "None of these  (Enter)")
