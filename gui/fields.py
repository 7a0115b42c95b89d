"""Fields for picking a label or a concept by typing any part of its name."""

from PySide6.QtCore import QStringListModel, Qt, Signal
from PySide6.QtGui import QKeyEvent, QWheelEvent
from PySide6.QtWidgets import QComboBox, QCompleter, QLineEdit, QSizePolicy

from ..engine.core.species import Species
from ..engine.model import Model
from .state import AppState


def _match_anywhere(completer: QCompleter) -> None:
    completer.setFilterMode(Qt.MatchFlag.MatchContains)
    completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
    completer.setCompletionMode(QCompleter.CompletionMode.PopupCompletion)
    completer.setMaxVisibleItems(12)
    if popup := completer.popup():
        popup.setMinimumWidth(420)


class LabelField(QLineEdit):
    """Completes from the species list, by code or by either name. Other text is a new label."""

    chosen = Signal()
    """Enter was pressed, or a suggestion was picked."""

    def __init__(self, state: AppState, hint: str) -> None:
        super().__init__(placeholderText=hint)
        self.setAccessibleName(hint)
        self._state = state
        self._species: list[Species] = []
        self._titles = QStringListModel(self)
        # Not set as the field's own completer, which would put the whole title in the field.
        self.suggestions = QCompleter(self._titles, self)
        self.suggestions.setWidget(self)
        _match_anywhere(self.suggestions)
        self.suggestions.activated.connect(self._take)
        self.textEdited.connect(self._suggest)

    def keyPressEvent(self, event: QKeyEvent, /) -> None:
        popup = self.suggestions.popup()
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
        elif popup and popup.isVisible() and popup.selectionModel().hasSelection():
            event.ignore()  # The completer takes it.
        else:
            if popup:
                popup.hide()
            self.chosen.emit()

    def _suggest(self, text: str) -> None:
        species = self._state.contents.species if self._state.contents else []
        if species != self._species:
            self._species = species
            self._titles.setStringList([each.title for each in species])
        self.suggestions.setCompletionPrefix(text.strip())
        if text.strip():
            self.suggestions.complete()
        elif popup := self.suggestions.popup():
            popup.hide()

    def _take(self, title: str) -> None:
        self.setText(next(each.label for each in self._species if each.title == title))
        self.chosen.emit()


class ConceptChooser(QComboBox):
    def __init__(self, hint: str = "Choose a concept") -> None:
        super().__init__(editable=True, maxVisibleItems=16, minimumContentsLength=8)
        self.setAccessibleName(hint)
        self.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.view().setMinimumWidth(420)
        self._entries: dict[str, str] = {}
        if (field := self.lineEdit()) and (completer := self.completer()):
            field.setPlaceholderText(hint)
            _match_anywhere(completer)
            self.activated.connect(lambda: field.setCursorPosition(0))

    def show_concepts(self, model: Model, current: str | None) -> None:
        entries = {c.id: c.title + (f" [{c.label}]" if c.label else "") for c in model.concepts.values()}
        if entries != self._entries:
            self._entries = entries
            self.clear()
            for id_, text in entries.items():
                self.addItem(text, id_)
        self.setCurrentIndex(-1 if current is None else self.findData(current))
        if field := self.lineEdit():
            field.setText(entries.get(current or "", ""))
            field.setCursorPosition(0)

    def wheelEvent(self, event: QWheelEvent, /) -> None:
        event.ignore()  # Scrolling past it must not edit a rule.
