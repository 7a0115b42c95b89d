"""A model applied to its project's recordings: what the app browses and the exports draw on."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

import numpy as np

from ...classifier.findings import Findings, find_all
from ...classifier.instance_store import InstanceStore, RankedInstances
from ...core.bags import Bags
from ...core.dataset import Dataset
from ...core.detections import Detections
from ...core.errors import DataError, InputError
from ...core.evidence import RuleEvidence
from ...core.grading import fires
from ...core.medium import Medium
from ...core.recording import ABSENT, PRESENT, Recording
from ...core.rule import Rule
from ...media.images.patches import Patch, Profile
from ...media.library import Library
from ...media.spectrograms.fragments import Fragment
from ...model import Model
from ...project.models import saved_model
from ...project.project_folder import ProjectFolder
from ...runtime.progress import Progress
from ..evaluating.outcomes import Outcome
from ..season.detections import rule_detections
from .extract import load_dataset


class EvidenceRole(StrEnum):
    REQUIRED = "required"
    FORBIDDEN = "forbidden"
    OTHER = "other"


@dataclass(frozen=True)
class ClipHighlights:
    """How to show the instances of one clip."""

    first: int
    """The recording-wide number of the clip's first instance."""
    concepts: tuple[str | None, ...]
    matches: tuple[float, ...]
    roles: tuple[EvidenceRole, ...]
    evidence: RuleEvidence | None


@dataclass(frozen=True, eq=False)
class Analysis:
    model: Model
    dataset: Dataset
    findings: Findings
    library: Library

    @cached_property
    def _rows(self) -> dict[int, int]:
        return {recording.id: row for row, recording in enumerate(self.dataset.recordings)}

    def row(self, recording_id: int) -> int:
        if recording_id not in self._rows:
            raise DataError("that recording could not be read, so it has no sounds")
        return self._rows[recording_id]

    def number(self, recording_id: int, instance: int) -> int:
        """An instance's number in the inventory."""
        return int(self.findings.inventory.first[self.row(recording_id)]) + instance

    def points(self, progress: Progress) -> np.ndarray:
        """Every instance in the model's `space`."""
        return self.findings.inventory.points(self.model.bank.detectors[self.model.space], progress)

    def whereabouts(self, number: int) -> str:
        inventory = self.findings.inventory
        row = inventory.recording[number]
        path, (start, _, top, _) = self.dataset.recordings[row].path, inventory.boxes[number]
        return {
            Medium.AUDIO: f"{path} at {start:.2f} s",
            Medium.IMAGES: f"{path} at {start:.0f}, {top:.0f}",
            Medium.FEATURES: f"bag {path}, instance {number - inventory.first[row] + 1}",
        }[self.dataset.medium]

    def bags(self, recording_id: int | None) -> Bags | None:
        return self.dataset.bags[self._rows[recording_id]] if recording_id in self._rows else None

    def recording(self, concept: str, rank: int) -> Recording:
        """Where a concept's member is, counting from the most typical."""
        return self.dataset.recordings[self.findings.members[concept].recording[rank]]

    def audible(self, concept: str) -> int:
        """How many of a concept's members can be heard."""
        return len(self.findings.members[concept]) if self.dataset.is_audio else 0

    def fragment(self, concept: str, rank: int) -> Fragment:
        return self.fragment_of(self.findings.members[concept], rank)

    def fragment_of(self, sounds: RankedInstances, rank: int) -> Fragment:
        return Fragment(
            self.library.track(self.dataset.recordings[sounds.recording[rank]].path), sounds.box(rank)
        )

    def specimen(self, row: int, instance: int) -> Fragment | Patch | Profile:
        """One instance, as something that can be drawn."""
        path, bags = self.dataset.recordings[row].path, self.dataset.bags[row]
        if bags.medium is Medium.FEATURES:
            least, span = self.findings.inventory.feature_range
            return Profile((255 * (bags.features[instance] - least) / span).astype(np.uint8).tobytes())
        return (
            Fragment(self.library.track(path), bags.box(instance))
            if bags.is_audio
            else Patch(self.library.file(path), bags.pixel_box(instance))
        )

    def specimen_of(self, members: RankedInstances, rank: int) -> Fragment | Patch | Profile | None:
        return self.specimen(members.recording[rank], members.instance[rank]) if rank < len(members) else None

    def detections(self, progress: Progress) -> Detections:
        """Every box that a fired rule requires."""
        return rule_detections(self.model, dict(zip(self._rows, self.dataset.bags, strict=True)), progress)

    def outcomes(self, rule: Rule) -> dict[int, Outcome]:
        """By recording id."""
        recordings = self.dataset.recordings
        outcomes = {r.id: Outcome.MISS for r in recordings if r.labels and rule.label in r.labels}
        for row in self.findings.fired[rule.id].recordings.tolist():
            recording = recordings[row]
            by_state = {PRESENT: Outcome.HIT, ABSENT: Outcome.FALSE_ALARM}
            outcomes[recording.id] = by_state.get(recording.state(str(rule.label)), Outcome.UNCHECKED)
        return outcomes

    def marks(self, bags: Bags, clip: int, rule: Rule | None) -> ClipHighlights:
        """Each instance's concept, and the part that it plays in the evidence for ``rule``."""
        classifier = self.model.classifier
        batch = classifier.batch(bags.bag(clip))
        matches = batch.matches
        # A call type says more than a common sound does, so a member of both goes by the call type.
        preference = matches + [label is not None for label in classifier.made_for.values()]
        concepts: list[str | None] = [None] * len(matches)
        strengths, roles = [0.0] * len(matches), [EvidenceRole.OTHER] * len(matches)
        for instance in np.flatnonzero(fires(matches).any(axis=1)).tolist():
            at = int((preference[instance] * fires(matches[instance])).argmax())
            concepts[instance], strengths[instance] = classifier.concept_ids[at], float(matches[instance, at])
        evidence = None if rule is None else classifier.matcher.explain_rule(batch, rule)
        if evidence:
            for part in evidence.conditions:
                for concept, instance, match in part.sounds():
                    concepts[instance], strengths[instance] = concept, match
                    roles[instance] = (
                        EvidenceRole.REQUIRED if part.condition.present else EvidenceRole.FORBIDDEN
                    )
        return ClipHighlights(
            int(bags.offsets[clip]), tuple(concepts), tuple(strengths), tuple(roles), evidence
        )

    def clip_to_show(self, recording_id: int, rule: Rule) -> int:
        """The first clip in which the rule fires, or else the one with the best sound that it names."""
        row = self._rows[recording_id]
        firings = self.findings.fired[rule.id]
        if len(clips := firings.clip[firings.recording == row]):
            return int(clips[0])
        for concept in rule.concepts:
            members = self.findings.members[concept]
            if len(ranks := np.flatnonzero(members.recording == row)):
                return self.dataset.bags[row].clip_at(members.box(ranks[0]).middle_s)
        return 0


def analyse(
    project: ProjectFolder, model: Model, progress: Progress, earlier: Analysis | None = None
) -> Analysis:
    """With an ``earlier`` analysis, the audio is taken to be as it was, and only what is new is matched."""
    if earlier and still_holds(project, earlier, model):
        dataset = earlier.dataset.relisted(project.recordings([r.id for r in earlier.dataset.recordings]))
    else:
        dataset, earlier = load_dataset(project, model.method, progress), None
    if not dataset.suits(model.bank.features):
        features = dataset.bags[0].features.shape[1]
        raise InputError(
            project.bag_file() or project.folder,
            f"has {features} features, but the rules were learnt on {model.bank.features}",
        )
    if earlier is None:
        return apply_model(model, dataset, project.library(), progress)
    findings = earlier.findings
    if model is not earlier.model:
        findings = find_all(model.classifier, findings.inventory, progress, findings)
    return Analysis(model, dataset, findings, project.library())


def still_holds(project: ProjectFolder, analysis: Analysis, model: Model) -> bool:
    """Whether its instances are those that a model would find, without reading the audio again."""
    paths = project.fingerprints()
    return (
        analysis.model.method.finds_like(model.method)
        and analysis.library.channel == project.setting("channel", 0)
        and analysis.library.folder == project.audio_folder()
        and all(recording.path in paths for recording in analysis.dataset.recordings)
    )


def refreshed(project: ProjectFolder, analysis: Analysis | None, progress: Progress) -> Analysis | None:
    """The project as it is after any edit, undo or redo. None if it has no model."""
    if (record := project.current_model()) is None:
        return None
    return analyse(project, saved_model(project, record, analysis and analysis.model), progress, analysis)


def apply_model(model: Model, dataset: Dataset, library: Library, progress: Progress) -> Analysis:
    progress.stage("Matching concepts")
    return Analysis(
        model, dataset, find_all(model.classifier, InstanceStore(dataset.bags), progress), library
    )
