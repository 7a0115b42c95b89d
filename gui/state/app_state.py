"""What the window is showing. Panels read it and set it, and hear of changes by signal."""

from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal

from ...engine.catalogue import Method, choose_method
from ...engine.core.annotation import Annotation
from ...engine.core.bags import Bags
from ...engine.core.box import Box
from ...engine.core.concept import Concept
from ...engine.core.recording import ReadStatus, Recording
from ...engine.core.rule import Rule
from ...engine.core.species import Naming
from ...engine.findings.findings import Findings
from ...engine.instances.clips import clip_around
from ...engine.media.library import Track
from ...engine.media.spectrograms.fragments import Fragment
from ...engine.model import Model
from ...engine.snapshot import Snapshot
from ...engine.sources import Source
from ...engine.workflows.evaluating import Outcome
from ...engine.workflows.season import DetectionFilter
from .species_names import SpeciesNames


@dataclass(frozen=True)
class Selection:
    """What is selected, in every panel at once. A field is None if nothing of its kind is."""

    recording: int | None = None
    """The open recording's id."""
    label: str | None = None
    rule: str | None = None
    concept: str | None = None
    instance: int | None = None
    """A box that Earmark found in the selected recording."""
    held_out: Outcome | None = None
    """With a label and no rule: the recordings that had this outcome in cross-validation."""
    annotation: int | None = None
    """A person's box or verdict in the selected recording."""
    several: tuple[int, ...] = ()
    """Every selected recording, if there is more than one."""
    explained: str | None = None
    """A rule whose evidence is shown in this recording, without narrowing the list to it."""
    detection: int | None = None
    """The row of an imported or scanned detection in the selected recording."""
    box: Box | None = None
    """A candidate's box in the selected recording, which need be no instance, annotation or detection."""


class AppState(QObject):
    """The open project's snapshot and the selection, with a signal for each change.

    The properties look up what is selected, and are None when there is no such thing.
    """

    snapshot_changed = Signal()
    project_changed = Signal()
    """Another project, or none, is open. It comes before `snapshot_changed`, for fields to be cleared."""
    selection_changed = Signal(Selection)
    """The selection has changed. It carries the selection as it was before."""
    editable_changed = Signal(bool)
    clip_changed = Signal()
    preview_changed = Signal()
    zoom_wanted = Signal(Box)
    """Asks the spectrogram to show just this box, with its surroundings."""
    reveal_wanted = Signal(Box)
    """Asks the spectrogram to bring this box into view, at the zoom that it has."""
    review_wanted = Signal(list)
    """Asks the Review panel to go through this queue of detections."""
    import_wanted = Signal(Path)
    """Asks for this file to be previewed and imported."""
    panel_wanted = Signal(str)
    """Asks for the panel with this title to be brought to the front."""
    message = Signal(str)
    """A line for the status bar."""
    written = Signal(Path)
    """The last message was about a file or folder that has been exported, which the user may want to see."""

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.snapshot: Snapshot | None = None
        self.selection = Selection()
        self.names = SpeciesNames([], Naming.COMMON)
        """What the species are called. It is replaced whenever that changes, so `is` can tell."""
        self.editable = True
        """False while a long task runs, since an edit could then not be saved at once."""
        self.clip_s = (0.0, 0.0)
        """The start and end of the clip in the middle of the view."""
        self.preview: Method | None = None
        """Settings whose boxes are shown in place of the model's."""
        self.detection_filter = DetectionFilter()
        """Which detections are listed."""
        self.task = ""
        """The task that the workspace is arranged for, if one was chosen. The project reopens with it."""
        self.guide_place: dict[str, Any] = {}
        """The species and the step that Find a species is at. The project reopens with them."""

    def show(self, snapshot: Snapshot | None, selection: Selection | None = None) -> None:
        """Replace the snapshot, and drop whatever part of the selection the new one does not have."""
        selection = selection or self.selection
        old_model = self.model
        if not (snapshot and self.snapshot and snapshot.detections is self.snapshot.detections):
            selection = replace(selection, detection=None)
        another = (snapshot and snapshot.project) != (self.snapshot and self.snapshot.project)
        self.snapshot = snapshot
        self.names = self.names.of(snapshot.species if snapshot else [])
        if old_model and self.model and not old_model.method.finds_like(self.model.method):
            selection = replace(selection, instance=None)
        self.selection = self._valid_part(selection)
        if another:
            self.project_changed.emit()
        self.snapshot_changed.emit()

    def name_of(self, label: str) -> str:
        """Return a label's common name, scientific name or code, as the user chose."""
        return self.names(label)

    def set_naming(self, naming: Naming) -> None:
        """Choose which name the species go by, and have every panel show them again."""
        if naming != self.names.naming:
            self.names = SpeciesNames(self.names.species, naming)
            self.snapshot_changed.emit()

    def select(self, **changes: Any) -> None:
        """Change some fields of the selection. A new recording clears the box, and a new label the rule."""
        before = self.selection
        if changes.get("recording", before.recording) != before.recording:
            changes.setdefault("instance", None)
            changes.setdefault("explained", None)
            if changes["recording"] not in before.several:
                changes.setdefault("several", ())
        if "instance" in changes:
            changes.setdefault("annotation", None)
            changes.setdefault("detection", None)
            changes.setdefault("box", None)
        if changes.get("label", before.label) != before.label:
            changes.setdefault("rule", None)
        if changes.get("rule") or changes.get("label", before.label) != before.label:
            changes.setdefault("held_out", None)
            changes.setdefault("explained", None)
        self.selection = replace(before, **changes)
        if self.selection != before:
            self.selection_changed.emit(before)

    def show_detection(self, row: int, around: Box) -> None:
        """Select the detection in a row of the stored detections, and zoom the spectrogram to ``around``."""
        assert self.snapshot
        recording = int(self.snapshot.detections.found.rows["recording"][row])
        self.select(label=None, recording=recording, instance=None, detection=row)
        self.zoom_wanted.emit(around)

    def show_sound(self, recording: int, box: Box, label: str) -> None:
        """Select a box of a recording, or the label's best detection in it, and show it in the workspace."""
        assert self.snapshot
        found = self.snapshot.detections.found
        rows = range(len(found))[found.of(recording)]
        rows = [row for row in rows if found.label(row) == label and _share_time(found.box(row), box)]
        marks = self.snapshot.recordings[recording].annotations
        mark = next((each.id for each in marks if each.box == box), None)
        row = max(rows, key=lambda row: found.rows["score"][row], default=None)
        self.select(label=None, recording=recording, instance=None, annotation=mark, detection=row, box=box)
        self.panel_wanted.emit("Labels")
        self.zoom_wanted.emit(box)

    def set_editable(self, editable: bool) -> None:
        """Allow or forbid edits, and tell the panels if that is a change."""
        if editable != self.editable:
            self.editable = editable
            self.editable_changed.emit(editable)

    def look_at(self, time_s: float) -> None:
        """Make the clip that holds this time, in the selected recording, the clip in view."""
        if (clip_s := self.clip_around(time_s)) != self.clip_s:
            self.clip_s = clip_s
            self.clip_changed.emit()

    def set_preview(self, method: Method | None) -> None:
        """Show the boxes that ``method`` finds in place of the model's, or the model's again with None."""
        if method != self.preview:
            self.preview = method
            self.preview_changed.emit()

    def clip_around(self, time_s: float) -> tuple[float, float]:
        """Return the start and end in seconds of the selected recording's clip that holds this time."""
        if bags := self.bags:
            clip = bags.clip_at(time_s)
            return float(bags.edges_s[clip]), float(bags.edges_s[clip + 1])
        seconds = self.recording.info.seconds if self.recording else 0
        return clip_around(time_s, seconds, float(self.method.settings.get("clip_s") or 1))

    @property
    def method(self) -> Method:
        """The method that the next model will be learnt with, or the default while no project is open."""
        return self.snapshot.method if self.snapshot else choose_method()

    @property
    def model(self) -> Model | None:
        """The open project's current model."""
        return self.snapshot.model if self.snapshot else None

    @property
    def findings(self) -> Findings | None:
        """What the model finds in the recordings, once they have been analysed."""
        return self.snapshot.findings if self.snapshot else None

    @property
    def source(self) -> Source | None:
        """The adapter for the open project's kind of data."""
        return self.snapshot.source if self.snapshot else None

    @property
    def single_file(self) -> bool:
        """Whether what is open is one audio file by itself, rather than a project of the user's."""
        return self.snapshot is not None and self.snapshot.single_file

    @property
    def title(self) -> str:
        """The name of the open project or single file, or nothing if there is none."""
        if self.snapshot is None:
            return ""
        recordings = self.snapshot.recordings
        return recordings[recordings.ids[0]].path if self.single_file else self.snapshot.project.name

    @property
    def audible(self) -> bool:
        """Whether a project is open, and holds audio."""
        return self.snapshot is not None and self.snapshot.source.audible

    @property
    def recording(self) -> Recording | None:
        """The selected recording."""
        recording_id = self.selection.recording
        return (
            self.snapshot.recordings.get(recording_id) if self.snapshot and recording_id is not None else None
        )

    @property
    def start_time(self) -> datetime | None:
        """When the selected recording began, in the project's time zone."""
        snapshot, recording = self.snapshot, self.recording
        return recording.details.origin.start(snapshot.zone) if snapshot and recording else None

    @property
    def rule(self) -> Rule | None:
        """The selected rule."""
        return self.model.rules.get(self.selection.rule) if self.model else None

    @property
    def shown_rule(self) -> Rule | None:
        """The rule whose evidence is marked on the spectrogram."""
        return self.model.rules.get(self.selection.explained or self.selection.rule) if self.model else None

    @property
    def concept(self) -> Concept | None:
        """The selected concept."""
        return self.model.concepts.get(self.selection.concept or "") if self.model else None

    @property
    def annotation(self) -> Annotation | None:
        """The selected annotation: a person's box or verdict."""
        annotations = self.recording.annotations if self.recording else ()
        return next((each for each in annotations if each.id == self.selection.annotation), None)

    @property
    def bags(self) -> Bags | None:
        """The selected recording's clips and their instances, once it has been analysed."""
        return self.findings.store.bags_of(self.selection.recording) if self.findings else None

    @property
    def instance_number(self) -> int | None:
        """The selected instance's number in the store."""
        recording, instance = self.selection.recording, self.selection.instance
        if self.findings is None or recording is None or instance is None:
            return None
        return self.findings.store.number(recording, instance)

    @property
    def track(self) -> Track | None:
        """The selected recording's audio track, if it has one that can be read."""
        snapshot, recording = self.snapshot, self.recording
        if not snapshot or not recording:
            return None
        if recording.info.status is ReadStatus.FAILED or not recording.info.sample_rate:
            return None
        return snapshot.source.library.track(recording.path)

    @property
    def fragment(self) -> Fragment | None:
        """The audio in the selected box, be that an annotation, a detection, a candidate or an instance."""
        bags, path, instance = self.bags, self.track, self.selection.instance
        if path and self.annotation:
            return Fragment(path, self.annotation.box)
        if path and self.snapshot and self.selection.detection is not None:
            return Fragment(path, self.snapshot.detections.found.box(self.selection.detection))
        if path and self.selection.box:
            return Fragment(path, self.selection.box)
        if bags is None or path is None or instance is None:
            return None
        return Fragment(path, bags.box(instance))

    @property
    def song(self) -> Fragment | None:
        """The whole song that the selected sound is in, or else `fragment`."""
        findings, number, fragment = self.findings, self.instance_number, self.fragment
        if not (fragment and findings) or number is None or fragment != findings.store.fragment(number):
            return fragment
        return findings.song_around(number, self.concept.label if self.concept else None)

    def _valid_part(self, wanted: Selection) -> Selection:
        """Return the selection without what the snapshot lacks. The first recording replaces a lost one."""
        if self.snapshot is None:
            return Selection()
        recordings, model = self.snapshot.recordings, self.model
        recording = wanted.recording if wanted.recording in recordings else next(iter(recordings), None)
        label_known = wanted.label in recordings.label_counts or (model and wanted.label in model.examples)
        rule = model.rules.get(wanted.rule) if model else None
        bags = self.findings.store.bags_of(recording) if self.findings else None
        annotations = [] if recording is None else [each.id for each in recordings[recording].annotations]
        return Selection(
            recording=recording,
            label=wanted.label if label_known else None,
            rule=rule.id if rule and rule.label == wanted.label else None,
            concept=wanted.concept if model and wanted.concept in model.concepts else None,
            instance=wanted.instance if bags and wanted.instance in range(len(bags.boxes)) else None,
            held_out=wanted.held_out if label_known and self.snapshot.evaluation else None,
            annotation=wanted.annotation if wanted.annotation in annotations else None,
            several=wanted.several,
            explained=wanted.explained if model and model.rules.get(wanted.explained) else None,
            detection=wanted.detection,
            box=wanted.box if recording == wanted.recording else None,
        )


def _share_time(one: Box, other: Box) -> bool:
    return one.start_s < other.end_s and other.start_s < one.end_s
