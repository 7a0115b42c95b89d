"""Choosing which marks to export, and for which program."""

from collections.abc import Callable

from PySide6.QtWidgets import QCheckBox, QWidget

from ...engine.snapshot import Snapshot
from ...engine.workflows.exporting import MARK_FORMATS
from ..widgets.building_blocks import choice
from ..widgets.form import FormDialog

ANNOTATIONS, DETECTIONS, RULES = "annotations", "detections", "rules"


class ExportMarksDialog(FormDialog):
    def __init__(self, parent: QWidget, snapshot: Snapshot, first: str, then: Callable[[], object]) -> None:
        sources = {"Annotations: people's boxes and verdicts": ANNOTATIONS}
        if len(snapshot.detections.found):
            sources["Detections, as they are listed in their panel"] = DETECTIONS
        if snapshot.findings and snapshot.findings.model.labels:
            sources["What the rules find in the project's recordings"] = RULES
        self.what = choice("What to export", sources, first)
        self.format = choice("Format", {title: name for name, title in MARK_FORMATS.items()}, None)
        self.label = choice(
            "Label", {"All labels": None, **{s.title: s.label for s in snapshot.species}}, None
        )
        self.verified = QCheckBox("Only what a person has marked or confirmed")
        super().__init__(
            parent,
            "Export annotations or detections",
            "Otherwise a rejected sound is labelled like “not Wren”, and a doubtful one like “Wren?”.",
            {"What": self.what, "Format": self.format, "Label": self.label, "Verified only": self.verified},
            then,
        )
