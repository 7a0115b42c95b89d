"""The lines of text above and below the spectrogram."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from datetime import datetime

from ...engine.core.annotation import Annotation
from ...engine.core.box import Box
from ...engine.core.detections import STATUS_NAMES
from ...engine.core.evidence import ConditionEvidence, RuleEvidence
from ...engine.core.recording import ReadStatus, Recording
from ...engine.findings.highlights import EvidenceRole
from ...engine.runtime.phrases import counted
from ...engine.snapshot import Snapshot
from ...engine.sources import Source
from ..state.app_state import AppState
from .layers.found_sounds import ShownBox
from .time_axis import elapsed


def species_list(recording: Recording, name_of: Callable[[str], str] = str) -> str:
    """Return a recording's labels as text, saying so where they are unchecked or a detector's."""
    if recording.labels is None:
        return "Scanned" if recording.details.scanned else "Unchecked"
    names = ", ".join(map(name_of, recording.labels))
    if detector := recording.details.listed_by:
        return f"{names or 'No species'} (unverified, from {detector})"
    if recording.complete:
        return names or "No species"
    return f"{names}; the rest unchecked" if recording.labels else "Partly checked"


def recording_caption(
    recording: Recording, start: datetime | None, name_of: Callable[[str], str] = str
) -> str:
    """Return the line beside a recording's name: any warning, length, rate, start, recorder and labels."""
    info = recording.info
    problem = f"Warning: {info.message}" if info.message else ""
    began = f"{start:%Y-%m-%d %H:%M:%S %Z}".strip() if start else ""
    size = (elapsed(info.seconds, 1), f"{info.sample_rate / 1000:g} kHz")
    parts = (problem, *size, began, recording.details.origin.recorder, species_list(recording, name_of))
    return "  ·  ".join(filter(None, parts))


def view_caption(
    state: AppState,
    boxes: Sequence[ShownBox],
    evidence: RuleEvidence | None,
    *,
    outlined: bool = True,
    hidden: int = 0,
) -> str:
    """Describe the selected box, or else what the rule makes of the clip in view.

    ``outlined`` is whether the evidence is drawn as boxes, rather than as dots. ``hidden`` is how many of
    the boxes are not drawn.
    """
    if (source := state.source) is None:
        return ""
    if state.annotation:
        return _annotation_caption(state, state.annotation)
    if state.selection.detection is not None and state.snapshot:
        return _detection_caption(state, state.snapshot, state.selection.detection)
    if box := state.selection.box:
        return f"Candidate: {box.describe()} at {elapsed(box.start_s, 2)}."
    for shown in boxes:
        if shown.instance == state.selection.instance:
            return _box_caption(state, shown, source)
    if state.bags is None:
        if state.model:
            return ""
        if source.audible:
            return "With Draw (D) on, drag to box a sound. Space plays, and a right-click offers more."
        return "Scroll to zoom and drag to pan. Learn or cluster to see the concepts."
    if evidence is None:
        removed = sum(shown.removed for shown in boxes)
        crossed = f", of which the operator removed {removed:,} (crossed)" if removed else ""
        unseen = f", {hidden:,} of them not boxed (B shows more)" if hidden else ""
        return (
            f"{source.medium.count_parts(len(boxes))}{crossed}{unseen}. "
            "Click one for its concept, or a rule for its evidence."
        )
    looks = (" (solid green)", " (dashed red)") if outlined else (" (green)", " (red)")
    if boxes and hidden == len(boxes) and any(shown.role is not EvidenceRole.OTHER for shown in boxes):
        looks = (" (hidden: B shows it)",) * 2
    return _evidence_caption(
        evidence, state.name_of(str(evidence.rule.label)), boxes, source.bag_word, *looks
    )


def no_picture_caption(state: AppState) -> str:
    """Return the hint that stands in for the picture when no readable recording is selected."""
    if (recording := state.recording) and recording.info.status is ReadStatus.FAILED:
        return f"{recording.path} {recording.info.message}.\nIt is left out of learning and scoring."
    return "Choose one from the list."


def _annotation_caption(state: AppState, annotation: Annotation) -> str:
    verdict = (
        f"{annotation.verdict} for {state.name_of(annotation.label)}" if annotation.label else "no label"
    )
    return (
        f"{annotation.box.describe()} at {elapsed(annotation.start_s, 2)}: {verdict}, by {annotation.author}."
    )


def _detection_caption(state: AppState, snapshot: Snapshot, row: int) -> str:
    found = snapshot.detections.found
    box = found.box(row)
    provenance = found.provenance(row)
    if provenance.rule:
        found_by = f"rule {provenance.rule}, on concept {provenance.concept}"
    else:
        found_by = provenance.detector
    score = found.rows["score"][row]
    score_text = "" if math.isnan(score) else f", score {score:.2f}"
    return (
        f"{state.name_of(found.label(row))}, by {found_by}{score_text}: "
        f"{box.describe()} at {elapsed(box.start_s, 2)}; {STATUS_NAMES[snapshot.statuses[row]]}."
    )


def _box_caption(state: AppState, shown: ShownBox, source: Source) -> str:
    what = source.caption(shown.box, shown.instance)
    if state.selection.held_out:
        return f"Nearest to a held-out rule for {state.name_of(state.selection.label or '')}: {what}."
    where = f"Box at {shown.box.start_s:.2f} s: " if isinstance(shown.box, Box) else ""
    concept = f"concept {shown.concept}, match {shown.match:.2f}" if shown.concept else "no concept"
    if shown.label:
        concept = f"like {state.name_of(shown.label)}, {concept}"
    removal = " The operator removed it from training." if shown.removed else ""
    return f"{where}{what}; {concept}.{removal}"


def _evidence_caption(
    evidence: RuleEvidence,
    species: str,
    boxes: Sequence[ShownBox],
    unit: str,
    required_look: str,
    veto_look: str,
) -> str:
    """Say whether a rule fires, and why. Each ``look`` tells how that kind of evidence is drawn."""
    name = f"{evidence.rule.id} ({species})"
    if evidence.fired:
        sounds = Counter(concept for part in evidence.conditions for concept, _, _ in part.sounds())
        found = " and ".join(f"{count} × {concept}" for concept, count in sounds.items())
        if songs := len({shown.song for shown in boxes if shown.song}):
            required_look += f"; {counted(songs, 'song')} framed"
        verb = "fires" if evidence.rule.enabled else "would fire"
        return f"{name} {verb} in this {unit}" + (f", on {found}{required_look}." if found else ".")
    reasons = [_why_unmet(part, veto_look) for part in evidence.conditions if not part.met]
    return f"{name} does not fire in this {unit}: {', and '.join(reasons)}."


def _why_unmet(part: ConditionEvidence, veto_look: str) -> str:
    condition = part.condition
    if not condition.present:
        return f"{condition.concept} vetoes it{veto_look}"
    if condition.then is not None:
        unit = "song of " if condition.songs else ""
        return (
            f"no {unit}{condition.then} follows a {unit}{condition.concept} within {condition.within_s:g} s"
        )
    if part.instances:
        return f"it has {part.amount}, not {condition.count}"
    return f"there is no {condition.concept}"
