"""The drop-down lists that the import preview and the New project dialog share."""

from PySide6.QtWidgets import QComboBox

from ...engine.workflows.importing import Whose
from ..widgets.building_blocks import drop_down

KIND_OF_MARKS = {Whose.PERSON: "annotations", Whose.MACHINE: "detections"}
"""What to read a file as, for its marks to be a person's or a machine's."""
WHOSE_NAMES = {Whose.PERSON: "a person's", Whose.MACHINE: "a machine's", Whose.BOTH: "some of each"}
_UNLISTED = {"absent: the lists are complete": True, "unchecked: only some species were listened for": False}
_ENCODINGS = {
    "whichever fits: UTF-8, UTF-16 or Western": None,
    "UTF-8": "UTF-8",
    "UTF-16": "UTF-16",
    "Western, from Windows (Windows-1252)": "Windows-1252",
    "Western, from an old Mac (Mac Roman)": "Mac-Roman",
    "Western, from MS-DOS (850)": "cp850",
    "Arabic (Windows-1256)": "Windows-1256",
    "Baltic (Windows-1257)": "Windows-1257",
    "Central European (Windows-1250)": "Windows-1250",
    "Chinese, simplified (GB18030)": "GB18030",
    "Chinese, traditional (Big5)": "cp950",
    "Cyrillic (Windows-1251)": "Windows-1251",
    "Greek (Windows-1253)": "Windows-1253",
    "Hebrew (Windows-1255)": "Windows-1255",
    "Japanese (Shift JIS)": "cp932",
    "Korean (949)": "cp949",
    "Thai (874)": "cp874",
    "Turkish (Windows-1254)": "Windows-1254",
    "Vietnamese (Windows-1258)": "Windows-1258",
}


def unlisted_box(absent: bool = True) -> QComboBox:
    """Return a list for whether a species that a file does not name is absent."""
    return drop_down("Species that are not named", _UNLISTED, absent)


def encoding_box(encoding: str | None = None) -> QComboBox:
    """Return a list of the encodings that spreadsheets save text in."""
    return drop_down("The encoding of the text", _ENCODINGS, encoding)


class WhoseBox(QComboBox):
    """A list for whether a file's marks are a person's or a machine's. Only the user emits ``activated``."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Whose marks they are")
        self._guessed: Whose | None = None

    def show_whose(self, whose: Whose, guessed: Whose) -> None:
        """Show whose the marks are taken for. ``guessed`` is whose they seemed, before the user said."""
        self._guessed = guessed
        self.clear()
        for each in dict.fromkeys((*KIND_OF_MARKS, guessed, whose)):
            self.addItem(WHOSE_NAMES[each], each.value)
        self.setCurrentIndex(self.findData(whose.value))

    def stated_kind(self) -> str | None:
        """Return what to read the file as, or None if the user agrees with what it seemed."""
        whose = Whose(self.currentData())
        return None if whose is self._guessed else KIND_OF_MARKS.get(whose)
