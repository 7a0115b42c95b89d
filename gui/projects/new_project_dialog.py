"""Choosing the recordings, their species lists and where the project goes."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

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
from ...engine.workflows.importing import ImportOptions
from ...engine.workflows.setup import ProjectSetup
from ..importing.dialog import UNLISTED
from ..widgets.building_blocks import MARGIN, choice, column, row, text_label
from ..widgets.file_chooser import Then, choose_file, choose_folder, choose_table, typed_path


class NewProjectDialog(QDialog):
    """Kept between uses, so that after an error the paths need not be chosen again."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("New project")
        self.setMinimumWidth(600)
        self.source, self.labels, self.project = QLineEdit(), QLineEdit(), QLineEdit()
        self.unlisted = choice("Species that are not named", UNLISTED, True)
        self.folders = choice("What the subfolders are", {"species": True, "sites": False}, True)
        self._form = QFormLayout()
        self._form.addRow(text_label("A species that is not named is"), self.unlisted)
        self._form.addRow(text_label("Any subfolders are named after"), self.folders)
        self._show_choices()
        self.labels.textChanged.connect(self._show_choices)
        self.problem = text_label(role="error", wrap=True)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.create_button = buttons.addButton("Create", QDialogButtonBox.ButtonRole.AcceptRole)
        layout = column(
            self._field(
                "Recordings",
                self.source,
                "A folder of audio (WAV, FLAC, MP3, Ogg, AIFF) or of images (PNG, JPEG, TIFF). "
                "Or one file: IDX images, or feature bags as ARFF, CSV, MUSK, .mat or HJA."
                " They are only read.",
                choose_folder,
            ),
            self._field(
                "Species lists",
                self.labels,
                "A CSV or XLSX table with the columns “file” and “labels”, such as  dawn.wav, Wren;Robin, "
                "or another program's table. "
                "Leave this empty if each species has its own subfolder, or to start with no labels.",
                choose_table,
            ),
            self._form,
            self._field("Project", self.project, "A new folder for the rules and settings.", choose_folder),
            self.problem,
            buttons,
            margin=2 * MARGIN,
        )
        layout.setSpacing(2 * MARGIN)
        self.setLayout(layout)
        self.resize(640, layout.totalHeightForWidth(640))
        self.create_button.setDefault(True)
        self._suggested = ""
        self.source.textChanged.connect(self._suggest)
        buttons.accepted.connect(self._check)
        buttons.rejected.connect(self.reject)

    def paths(self) -> tuple[Path, Path, Path | None]:
        """(project, source, labels)."""
        return (
            typed_path(self.project),
            typed_path(self.source),
            typed_path(self.labels) if self.labels.text().strip() else None,
        )

    def setup(self) -> ProjectSetup:
        return ProjectSetup(
            ImportOptions(unlisted_absent=self.unlisted.currentData()), self.folders.currentData()
        )

    def _show_choices(self) -> None:
        self._form.setRowVisible(self.unlisted, listed := bool(self.labels.text().strip()))
        self._form.setRowVisible(self.folders, not listed)

    def _field(
        self, title: str, edit: QLineEdit, help_: str, choose: Callable[[QWidget, str, Path, Then], None]
    ) -> QVBoxLayout:
        def chosen(path: Path) -> None:
            edit.setText(str(self._project_in(path) if edit is self.project else path))

        edit.setAccessibleName(title)
        kinds = f"Feature bags and IDX images ({BAG_FILES} *ubyte* *.idx);;All files (*)"
        ways = (
            {"Folder…": choose, "File…": partial(choose_file, kinds=kinds)}
            if edit is self.source
            else {"Browse…": choose}
        )
        line = row(edit)
        for text, way in ways.items():
            line.addWidget(button := QPushButton(text, autoDefault=False))
            button.clicked.connect(lambda _=False, way=way: way(self, title, self._start(), chosen))
        return column(text_label(title, "heading"), line, text_label(help_, "quiet", wrap=True))

    def _start(self) -> Path:
        return typed_path(self.source).parent if self.source.text() else Path.home()

    def _project_in(self, parent: Path) -> Path:
        return parent / f"{typed_path(self.source).name if self.source.text() else 'survey'}.earmark"

    def _suggest(self) -> None:
        if self.project.text() == self._suggested:
            self._suggested = (
                str(self._project_in(typed_path(self.source).parent)) if self.source.text() else ""
            )
            self.project.setText(self._suggested)

    def _check(self) -> None:
        _, source, labels = self.paths()
        if not self.source.text().strip() or not source.exists():
            self.problem.setText("Choose a folder of recordings or images, or a file of feature bags.")
        elif labels and not labels.is_file():
            self.problem.setText(f"{labels} is not a file.")
        elif not self.project.text().strip():
            self.problem.setText("Say where the project should go.")
        else:
            self.problem.clear()
            self.accept()
