"""What the window shows while no project is open."""

from pathlib import Path

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtWidgets import QLabel, QLayout, QListWidget, QListWidgetItem, QPushButton, QWidget

from ..state.actions import Actions
from ..state.preferences import Preferences
from ..widgets.building_blocks import (
    GAP,
    MARGIN,
    STRETCH,
    column,
    link_button,
    push_button,
    row,
    text_label,
    widget_of,
)
from ..widgets.theme import icon

_FOLDER_ROLE = Qt.ItemDataRole.UserRole


class WelcomePage(QWidget):
    """The start page, with the ways to begin and a list of recent projects."""

    recent_chosen = Signal(Path)

    def __init__(self, actions: Actions, preferences: Preferences) -> None:
        super().__init__()
        self._preferences = preferences
        self._listed: list[Path] | None = None
        self.buttons: dict[str, QPushButton] = {}
        self.recent = QListWidget()
        self.recent.setSpacing(2)
        self.recent.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.recent.setAccessibleName("Recent")
        self.recent.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.guide_button = link_button("New here? Read the guide")
        self._lay_out(self._make_buttons(actions))

        self.guide_button.clicked.connect(actions.manual.trigger)
        self.recent.itemClicked.connect(self._choose)
        self.recent.itemActivated.connect(self._choose)
        preferences.changed.connect(self._list_recent)
        self._list_recent()

    def _make_buttons(self, actions: Actions) -> QLayout:
        """Return a column of the ways to start, each a button over its description."""
        buttons = column()
        for name, action, detail in (
            (
                "find",
                actions.find_species,
                "From a few examples and a season's recordings to a list of sites.",
            ),
            ("file", actions.open_file, "Listen and draw boxes at once. Or drop one here."),
            ("new", actions.new, "From a folder of recordings, and their species lists if you have them."),
            ("open", actions.open, "A project folder that you made before."),
            (
                "example",
                actions.example,
                "Five invented species in synthetic recordings.",
            ),
        ):
            button = self.buttons[name] = push_button(action, "large")
            button.setText(f"  {button.text()}")
            button.setIcon(action.icon())
            button.setIconSize(QSize(22, 22))
            buttons.addWidget(button)
            buttons.addWidget(text_label(detail, "quiet", wrap=True))
            buttons.addSpacing(MARGIN)
        self.buttons["find"].setObjectName("first")
        self.buttons["find"].setIcon(icon("search", "white"))
        return buttons

    def _lay_out(self, buttons: QLayout) -> None:
        logo = QLabel()
        logo.setPixmap(icon("earmark").pixmap(64, 64))
        tagline = text_label("Rules for bird sounds that you can read, see and hear.", "quiet")
        heading = row(logo, column(text_label("Earmark", "title"), tagline), STRETCH, self.guide_button)
        heading.setSpacing(3 * GAP)
        body = row(widget_of(buttons), widget_of(column(text_label("Recent", "heading"), self.recent)))
        body.setSpacing(5 * MARGIN)
        for side in range(2):
            body.setStretch(side, 1)
        card = widget_of(column(heading, text_label(), body))
        card.setFixedWidth(720)
        self.setLayout(column(STRETCH, row(STRETCH, card, STRETCH), STRETCH))

    def _list_recent(self) -> None:
        if self._listed == self._preferences.recent:
            return
        self._listed = self._preferences.recent
        self.recent.clear()
        for folder in self._listed:
            item = QListWidgetItem(f"{folder.name.removesuffix('.earmark')}\n{folder.parent}", self.recent)
            item.setData(_FOLDER_ROLE, str(folder))
        if not self._listed:
            hint = QListWidgetItem("What you open will be listed here.", self.recent)
            hint.setFlags(Qt.ItemFlag.NoItemFlags)

    def _choose(self, item: QListWidgetItem) -> None:
        if folder := item.data(_FOLDER_ROLE):
            self.recent_chosen.emit(Path(folder))
