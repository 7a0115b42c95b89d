"""What the app remembers from one run to the next, whatever the project."""

from pathlib import Path
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QSettings, QStandardPaths, Signal

from ...engine.media.spectrograms.colour_maps import COLOUR_MAPS
from ...engine.runtime.author import default_author
from ..widgets.theme import DARK, colours

Value = TypeVar("Value")
_MOST_RECENT = 8


class Preferences(QObject):
    """The user's preferences, kept in an INI file. `changed` is emitted whenever one is set."""

    changed = Signal()

    def __init__(self, folder: Path | None = None) -> None:
        """``folder`` holds the settings file and the example project."""
        super().__init__()
        location = QStandardPaths.StandardLocation.AppLocalDataLocation
        self.folder = folder or Path(QStandardPaths.writableLocation(location))
        self._settings = QSettings(str(self.folder / "settings.ini"), QSettings.Format.IniFormat)

    def get(self, key: str, default: Value) -> Value:
        """Return a preference as the type of ``default``, or ``default`` if it has not been set."""
        value: Any = self._settings.value(key, default, type(default))
        return value

    def set(self, key: str, value: object) -> None:
        """Save a preference."""
        self._settings.setValue(key, value)
        self.changed.emit()

    @property
    def colour_map(self) -> str:
        """The name of the spectrograms' colour map: the user's choice, or else one to suit the theme."""
        chosen = self.get("colour_map", "")
        if chosen in COLOUR_MAPS:
            return chosen
        return "Ocean" if colours() is DARK else "Ink"

    @property
    def author(self) -> str:
        """The name that edits are recorded under."""
        return self.get("author", "") or default_author()

    @property
    def recent(self) -> list[Path]:
        """The folders of the projects that were opened last, newest first."""
        return [Path(folder) for folder in self.get("recent", []) if folder]

    def add_recent(self, folder: Path) -> None:
        """Put a project's folder at the top of the recent ones."""
        folders = [folder, *(other for other in self.recent if other != folder)]
        self.set("recent", [str(each) for each in folders[:_MOST_RECENT]])
