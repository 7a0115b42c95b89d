"""An open project, as the worker reads it for the window."""

from dataclasses import dataclass, field, replace
from datetime import tzinfo
from pathlib import Path

import numpy as np

from ...engine.catalogue import Method
from ...engine.core.errors import InputError
from ...engine.core.medium import Medium
from ...engine.core.recording import Recording
from ...engine.core.rule import Rule
from ...engine.core.species import Species
from ...engine.evaluation.scores import Evaluation
from ...engine.media.library import Library
from ...engine.model import Model
from ...engine.project.journal import HistoryEntry
from ...engine.project.models import known_species
from ...engine.project.project_folder import ModelRecord, ProjectFolder
from ...engine.workflows.evaluating.evaluate import grouping, latest_scores
from ...engine.workflows.evaluating.grouping import groupings
from ...engine.workflows.evaluating.model_comparison import LabelChange, compare
from ...engine.workflows.learning.analysis import Analysis
from ...engine.workflows.learning.learn import is_outdated
from ...engine.workflows.learning.next_method import next_method
from ...engine.workflows.learning.removed_instances import removed_instances
from ...engine.workflows.review.cautions import Sites, compared_sites, rule_cautions
from ...engine.workflows.season.detections import StoredDetections, stored_detections
from ...engine.workflows.setup.create import summarise_recordings


@dataclass(frozen=True, eq=False)
class Effect:
    """What the latest change to the model did."""

    before: Analysis
    changes: list[LabelChange]
    new_model: bool
    """Whether another model took its place, as after learning, rather than it being edited."""


@dataclass(frozen=True)
class Contents:
    """The later fields fill in as the worker gets to them."""

    project: ProjectFolder
    library: Library
    recordings: dict[int, Recording]
    summary: str
    synthetic: bool
    example: bool
    """Whether it is one of the built-in ones."""
    medium: Medium
    groupings: list[str]
    group_by: str
    species: list[Species]
    sites: Sites
    history: list[HistoryEntry]
    models: list[ModelRecord]
    record: ModelRecord | None
    """Of the current model."""
    method: Method
    """What the next press of Learn will use."""
    zone: tzinfo | None
    stored: StoredDetections
    statuses: np.ndarray
    """Of the stored detections."""
    trouble: str
    """Why they could not be read, if so."""
    model: Model | None = None
    analysis: Analysis | None = None
    evaluation: Evaluation | None = None
    stale_scores: bool = False
    """The labels or the audio have changed since the cross-validation."""
    outdated: bool = False
    """They have changed since the model was learnt."""
    effect: Effect | None = None
    removed: np.ndarray | None = None
    """For each instance, whether the bag operator took it out of training."""
    _cautions: dict[str, list[str]] = field(default_factory=dict, init=False, compare=False)

    def cautions(self, rule: Rule) -> list[str]:
        if self.analysis and rule.id not in self._cautions:
            self._cautions[rule.id] = rule_cautions(self.analysis, self.sites, rule) if rule.enabled else []
        return self._cautions.get(rule.id, [])

    @property
    def export_folder(self) -> Path:
        """Where to offer to save things. An example lies out of sight, with the preferences."""
        return Path.home() if self.example else self.project.folder.parent

    @property
    def undoable(self) -> HistoryEntry | None:
        return next((entry for entry in reversed(self.history) if not entry.undone), None)

    @property
    def redoable(self) -> HistoryEntry | None:
        return next((entry for entry in self.history if entry.redoable), None)


def read_contents(
    project: ProjectFolder,
    learnt: Model | Analysis | None,
    before: Contents | None = None,
    *,
    known: Contents | None = None,
) -> Contents:
    """The detections of ``before`` or ``known`` are used again. Only ``before`` is compared with."""
    stored, trouble = _detections(project, before or known)
    recordings, model = project.recordings(), learnt.model if isinstance(learnt, Analysis) else learnt
    synthetic, medium = project.setting("synthetic", False), project.medium()
    contents = Contents(
        project,
        project.library(),
        {recording.id: recording for recording in recordings},
        summarise_recordings(recordings, medium),
        synthetic,
        synthetic or project.setting("example", False),
        medium,
        groupings(project),
        grouping(project),
        known_species(project, model),
        compared_sites(project, recordings),
        project.history(),
        project.models(),
        project.current_model(),
        next_method(project, model),
        project.time_zone(),
        stored,
        stored.found.statuses(recordings),
        trouble,
        model,
    )
    if not isinstance(learnt, Analysis):
        return contents
    evaluation, stale = latest_scores(project, learnt, before and before.evaluation)
    effect = before and before.effect
    if before and before.analysis and before.model is not model:
        new_model = (before.record and before.record.id) != (contents.record and contents.record.id)
        effect = Effect(before.analysis, compare(before.analysis, learnt), new_model)
    outdated = is_outdated(project, learnt)
    return replace(
        contents,
        analysis=learnt,
        evaluation=evaluation,
        stale_scores=stale,
        outdated=outdated,
        effect=effect,
        removed=removed_instances(project, learnt),
    )


def _detections(project: ProjectFolder, known: Contents | None) -> tuple[StoredDetections, str]:
    """Damaged detections must not keep the rest of the project from opening."""
    runs = project.runs()
    if known and known.project == project and known.stored.runs == runs:
        return known.stored, ""
    try:
        return stored_detections(project, runs), ""
    except InputError as error:
        return stored_detections(project, ()), str(error)
