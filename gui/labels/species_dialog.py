"""The project's species list: importing it, and renaming and merging labels."""

from collections import Counter

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QLineEdit,
    QPushButton,
    QTreeWidgetItem,
    QWidget,
)

from ...engine.core.species import Species
from ...engine.workflows.editing import name_species, rename_label
from ..state.actions import Actions
from ..state.app_state import AppState
from ..state.editor import Editor
from ..widgets.building_blocks import (
    MARGIN,
    STRETCH,
    column,
    drop_down,
    flat_tree,
    push_button,
    refill,
    row,
    search_box,
)
from ..widgets.form import FormDialog


class SpeciesDialog(QDialog):
    """A searchable table of the project's species, with buttons to import, rename, name and merge them."""

    def __init__(self, state: AppState, actions: Actions, editor: Editor, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Species list")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._state = state
        self._editor = editor
        self._species: list[Species] = []
        self.search = search_box("Search codes and names")
        self.table = flat_tree("Species", ["Label", "Common name", "Scientific name", "Recordings"])
        for index in range(3):
            self.table.setColumnWidth(index, 190)
        self.rename_button = QPushButton("Rename…", autoDefault=False)
        self.names_button = QPushButton("Names…", autoDefault=False)
        self.merge_button = QPushButton("Merge into…", autoDefault=False)
        self.import_button = push_button(actions.import_species)
        self.import_button.setAutoDefault(False)
        close = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons = row(
            self.import_button, self.rename_button, self.names_button, self.merge_button, STRETCH, close
        )
        self.setLayout(column(self.search, self.table, buttons, margin=2 * MARGIN))
        self.resize(740, 480)
        self.addActions([actions.undo, actions.redo])

        state.snapshot_changed.connect(self._show)
        self.search.textChanged.connect(self._show)
        self.table.itemSelectionChanged.connect(self._update_enabled)
        self.table.itemDoubleClicked.connect(self._rename)
        self.rename_button.clicked.connect(self._rename)
        self.names_button.clicked.connect(self._edit_names)
        self.merge_button.clicked.connect(self._merge)
        close.rejected.connect(self.reject)
        self._show()

    @property
    def _selected_species(self) -> Species:
        return self._species[self.table.currentIndex().row()]

    def _show(self) -> None:
        snapshot = self._state.snapshot
        wanted = self.search.text().casefold().strip()
        counts = snapshot.recordings.label_counts if snapshot else Counter[str]()
        self._species = [
            each for each in (snapshot.species if snapshot else ()) if wanted in each.title.casefold()
        ]
        refill(
            self.table,
            [
                QTreeWidgetItem([each.label, each.common, each.scientific, f"{counts[each.label]:,}"])
                for each in self._species
            ],
        )
        self._update_enabled()

    def _update_enabled(self) -> None:
        for button in (self.rename_button, self.names_button, self.merge_button):
            button.setEnabled(bool(self.table.selectedItems()))

    def _rename(self) -> None:
        old = self._selected_species.label
        field = QLineEdit(old)
        advice = "It changes in every list, box and rule. The name of another label merges the two."
        FormDialog(
            self,
            title="Rename a label",
            advice=advice,
            fields={"Label": field},
            then=lambda: self._relabel(old, field.text()),
        ).open()

    def _merge(self) -> None:
        old = self._selected_species.label
        species = self._state.snapshot.species if self._state.snapshot else ()
        others = drop_down("Label", {each.title: each.label for each in species if each.label != old}, None)
        advice = f"{old} goes, and its recordings, boxes and rules pass to this label."
        FormDialog(
            self,
            title="Merge labels",
            advice=advice,
            fields={"Into": others},
            then=lambda: self._relabel(old, others.currentData() or old),
        ).open()

    def _edit_names(self) -> None:
        old = self._selected_species
        fields = {"Common name": QLineEdit(old.common), "Scientific name": QLineEdit(old.scientific)}

        def save() -> None:
            self._editor.edit_project(name_species, old.label, *(field.text() for field in fields.values()))

        FormDialog(
            self,
            title="Name a species",
            advice=f"These stand beside {old.label} in searches and reports.",
            fields=fields,
            then=save,
        ).open()

    def _relabel(self, old: str, new: str) -> None:
        analysis = self._state.snapshot.analysis if self._state.snapshot else None
        self._editor.edit_project(rename_label, old, new, analysis.dataset if analysis else None)
