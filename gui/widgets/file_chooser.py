"""Asking for a file or a folder. Each dialog returns at once, and calls ``then`` unless it is cancelled."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QLineEdit, QWidget

TABLES = "Tables (*.csv *.tsv *.txt *.xlsx *.TextGrid);;All files (*)"
Then = Callable[[Path], object]


def choose_folder(parent: QWidget, title: str, start: Path, then: Then) -> None:
    """Ask for a folder."""
    dialog = QFileDialog(parent, title, str(start))
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    dialog.setOption(QFileDialog.Option.ShowDirsOnly)
    _open(dialog, then)


def choose_table(parent: QWidget, title: str, start: Path, then: Then) -> None:
    """Ask for an existing table, such as a CSV or XLSX file."""
    choose_file(parent, title, start, then, kinds=TABLES)


def choose_file(parent: QWidget, title: str, start: Path, then: Then, kinds: str = "") -> None:
    """Ask for an existing file. ``kinds`` is a Qt name filter, like `TABLES`."""
    dialog = QFileDialog(parent, title, str(start), kinds)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    _open(dialog, then)


def choose_files(
    parent: QWidget, title: str, start: Path, then: Callable[[list[Path]], object], kinds: str
) -> None:
    """Ask for one or more existing files. ``kinds`` is a Qt name filter, like `TABLES`."""
    dialog = QFileDialog(parent, title, str(start), kinds)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFiles)
    _open(dialog, lambda _: then([Path(file) for file in dialog.selectedFiles()]))


def choose_destination(parent: QWidget, title: str, suggestion: Path, then: Then) -> None:
    """Ask where to save a file of the same type as ``suggestion``."""
    suffix = suggestion.suffix
    dialog = QFileDialog(parent, title, str(suggestion.parent), f"{title} (*{suffix})")
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(suffix)
    dialog.selectFile(suggestion.name)
    _open(dialog, then)


def _open(dialog: QFileDialog, then: Then) -> None:
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.accepted.connect(lambda: then(Path(dialog.selectedFiles()[0])))
    dialog.open()


def typed_path(edit: QLineEdit) -> Path:
    """Return the absolute path that a field holds, without quotes and with "~/" expanded."""
    # "Copy as path" on Windows adds quotes.
    text = edit.text().strip().strip('"')
    path = Path.home() / text[2:] if text.startswith("~/") else Path(text)
    return path.absolute()
