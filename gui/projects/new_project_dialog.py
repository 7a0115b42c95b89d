"""Choosing the recordings, their species lists and where the project goes."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QLineEdit,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from ...engine.formats.bags.bag_file import BAG_FILES
from ...engine.workflows.setup import ProjectSetup
from ..widgets.building_blocks import MARGIN, column, drop_down, row, text_label
from ..widgets.file_chooser import Then, choose_file, choose_folder, choose_table, typed_path
from .labels_check import LabelsCheck

_AUDIO = "A folder of audio (WAV, FLAC, MP3, Ogg, AIFF), with all below it. The files are only read."
_RESEARCH_DATA = (
    "A folder of images (PNG, JPEG, TIFF). Or one file: IDX images, or feature bags as ARFF, CSV, MUSK, .mat "
    "or HJA. They are only read."
)
_SUBFOLDERS = {"not stated (species, if there are two or more)": None, "species": True, "sites": False}


class NewProjectDialog(QDialog):
    """A dialog that asks for a new project's recordings, species lists and folder.

    With ``research`` it speaks of images and feature bags. Either takes whatever is typed or dropped.
    """

    def __init__(self, parent: QWidget, *, research: bool = False) -> None:
        super().__init__(parent)
        self.research = research
        self.setWindowTitle("New project")
        self.setMinimumWidth(600)
        self.source = QLineEdit()
        self.labels = QLineEdit()
        self.project = QLineEdit()
        self.reading = LabelsCheck()
        self.folders = drop_down("What the subfolders are", _SUBFOLDERS, None)
        self._form = QFormLayout()
        self._form.addRow(text_label("Any subfolders are named after"), self.folders)
        self._show_choices()
        self.labels.textChanged.connect(self._show_choices)
        self.problem = text_label(role="error", wrap=True)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.create_button = buttons.addButton("Create", QDialogButtonBox.ButtonRole.AcceptRole)
        self._lay_out(buttons)
        self.create_button.setDefault(True)
        self._suggested = ""
        self.source.textChanged.connect(self._suggest_project)
        buttons.accepted.connect(self._accept_if_valid)
        buttons.rejected.connect(self.reject)
        self.finished.connect(self.reading.stop)
        self.reading.changed.connect(lambda: QTimer.singleShot(0, self, self._make_room))

    def _lay_out(self, buttons: QDialogButtonBox) -> None:
        layout = column(
            self._path_field(
                "Images or bags" if self.research else "Recordings",
                self.source,
                _RESEARCH_DATA if self.research else _AUDIO,
                choose_folder,
            ),
            self._path_field(
                "Species lists",
                self.labels,
                "A CSV or XLSX table with the columns “file” and “labels”, such as  dawn.wav, Wren;Robin, "
                "or another program's table, or a folder of them. "
                "Leave this empty if each species has its own subfolder, or to start with no labels.",
                choose_table,
            ),
            self.reading,
            self._form,
            self._path_field(
                "Project", self.project, "A new folder for the rules and settings.", choose_folder
            ),
            self.problem,
            buttons,
            margin=2 * MARGIN,
        )
        layout.setSpacing(2 * MARGIN)
        self.setLayout(layout)
        self.resize(640, layout.totalHeightForWidth(640))

    def _make_room(self) -> None:
        """Grow to fit the wrapped text, which Qt leaves out of a window's least height."""
        self.resize(self.width(), max(self.height(), self.heightForWidth(self.width())))

    def paths(self) -> tuple[Path, Path, Path | None]:
        """Return the paths of the project, of its recordings, and of its table of labels if it has one."""
        return (
            typed_path(self.project),
            typed_path(self.source),
            typed_path(self.labels) if self.labels.text().strip() else None,
        )

    def setup(self) -> ProjectSetup:
        """Return the choices about how labels are to be read."""
        return ProjectSetup(
            table=self.reading.options(),
            folder_labels=self.folders.currentData(),
        )

    def _show_choices(self) -> None:
        """Ask how to read the table if one is given, and otherwise about subfolders."""
        has_table = bool(self.labels.text().strip())
        self.reading.setVisible(has_table)
        self.reading.check(self.paths()[2])
        self._form.setRowVisible(self.folders, not has_table)

    def _path_field(
        self, title: str, edit: QLineEdit, help_text: str, choose: Callable[[QWidget, str, Path, Then], None]
    ) -> QVBoxLayout:
        """Return a titled field for a path, with its help and its buttons for browsing."""

        def chosen(path: Path) -> None:
            edit.setText(str(self._project_in(path) if edit is self.project else path))

        edit.setAccessibleName(title)
        kinds = f"Feature bags and IDX images ({BAG_FILES} *ubyte* *.idx);;All files (*)"
        choosers = (
            {"Folder…": choose, "File…": partial(choose_file, kinds=kinds)}
            if edit is self.source and self.research
            else {"Browse…": choose}
        )
        if edit is self.labels:
            choosers["Folder…"] = choose_folder
        line = row(edit)
        for text, chooser in choosers.items():
            button = QPushButton(text, autoDefault=False)
            line.addWidget(button)
            button.clicked.connect(
                lambda _=False, chooser=chooser: chooser(self, title, self._start_folder(), chosen)
            )
        return column(text_label(title, "heading"), line, text_label(help_text, "quiet", wrap=True))

    def _start_folder(self) -> Path:
        return typed_path(self.source).parent if self.source.text() else Path.home()

    def _project_in(self, parent: Path) -> Path:
        """Return a path for the project inside ``parent``, named after the recordings."""
        return parent / f"{typed_path(self.source).name if self.source.text() else 'survey'}.earmark"

    def _suggest_project(self) -> None:
        """Suggest a project folder beside the recordings, unless the user has given one."""
        if self.project.text() == self._suggested:
            self._suggested = (
                str(self._project_in(typed_path(self.source).parent)) if self.source.text() else ""
            )
            self.project.setText(self._suggested)

    def _accept_if_valid(self) -> None:
        _, source, labels = self.paths()
        if not self.source.text().strip() or not source.exists():
            wanted = "images, or a file of feature bags" if self.research else "recordings"
            self.problem.setText(f"Choose a folder of {wanted}.")
        elif labels and not labels.exists():
            self.problem.setText(f"There is no file {labels}.")
        elif not self.project.text().strip():
            self.problem.setText("Say where the project should go.")
        else:
            self.problem.clear()
            self.accept()
