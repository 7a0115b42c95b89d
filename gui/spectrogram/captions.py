"""The lines of text above and below the spectrogram."""

import math
from collections import Counter
from collections.abc import Sequence
from datetime import datetime

from ...engine.core.box import Box
from ...engine.core.detections import STATUS_NAMES
from ...engine.core.evidence import ConditionEvidence, RuleEvidence
from ...engine.core.recording import ReadStatus, Recording
from ...engine.sources import Source
from ..state.app_state import AppState
from .layers.found_sounds import ShownBox
from .time_axis import elapsed


def species_list(recording: Recording) -> str:
    if recording.labels is None:
        return "Scanned" if recording.details.scanned else "Unchecked"
    if detector := recording.details.listed_by:
        return f"{', '.join(recording.labels) or 'No species'} (unverified, from {detector})"
    if recording.complete:
        return ", ".join(recording.labels) or "No species"
    return f"{', '.join(recording.labels)}; the rest unchecked" if recording.labels else "Partly checked"


def recording_caption(recording: Recording, start: datetime | None) -> str:
    info = recording.info
    problem = info.message and f"Warning: {info.message}"
    began = start and f"{start:%Y-%m-%d %H:%M:%S %Z}".strip()
    size = (elapsed(info.seconds, 1), f"{info.sample_rate / 1000:g} kHz")
    parts = (problem, *size, began, recording.details.origin.recorder, species_list(recording))
    return "  ·  ".join(filter(None, parts))


def view_caption(
    state: AppState, boxes: Sequence[ShownBox], evidence: RuleEvidence | None, *, outlined: bool = True
) -> str:
    """Describe the selected box, or else what the rule makes of the clip in view.

    ``outlined`` is whether the evidence is drawn as boxes, rather than as dots.
    """
    if (source := state.source) is None:
        return ""
    if marked := state.annotation:
        said = f"{marked.verdict} for {marked.label}" if marked.label else "no label"
        return f"{marked.box.describe()} at {marked.start_s:.2f} s: {said}, by {marked.author}."
    if (at := state.selection.detection) is not None and state.snapshot:
        found = state.snapshot.detections.found
        box, reason, score = found.box(at), found.reason(at), found.rows["score"][at]
        why = f"rule {reason.rule}, on concept {reason.concept}" if reason.rule else reason.detector
        return (
            f"{found.label(at)}, by {why}{f', score {score:.2f}' * (not math.isnan(score))}: "
            f"{box.describe()} at {elapsed(box.start_s, 2)}; {STATUS_NAMES[state.snapshot.statuses[at]]}."
        )
    for shown in boxes:
        if shown.instance == state.selection.instance:
            return _box_caption(state, shown, source)
    if state.bags is None:
        see = "the sounds boxed" if source.audible else "the concepts"
        return "" if state.model else f"Scroll to zoom and drag to pan. Learn or cluster to see {see}."
    if evidence is None:
        removed = sum(shown.removed for shown in boxes)
        crossed = f", of which the operator removed {removed:,} (crossed)" * bool(removed)
        return (
            f"{source.medium.count_parts(len(boxes))}{crossed}. "
            "Click one for its concept, or a rule for its evidence."
        )
    looks = (" (solid green)", " (dashed red)") if outlined else (" (green)", " (red)")
    return _verdict(evidence, source.bag_word, *looks)


def no_picture_caption(state: AppState) -> str:
    if (recording := state.recording) and recording.info.status is ReadStatus.FAILED:
        return f"{recording.path} {recording.info.message}.\nIt is left out of learning and scoring."
    return "Choose one from the list."


def _box_caption(state: AppState, shown: ShownBox, source: Source) -> str:
    what = source.caption(shown.box, shown.instance)
    if state.selection.held_out:
        return f"Nearest to a held-out rule for {state.selection.label}: {what}."
    where = f"Box at {shown.box.start_s:.2f} s: " if isinstance(shown.box, Box) else ""
    concept = f"concept {shown.concept}, match {shown.match:.2f}" if shown.concept else "no concept"
    return f"{where}{what}; {concept}." + " The operator removed it from training." * shown.removed


def _verdict(evidence: RuleEvidence, unit: str, required_look: str, veto_look: str) -> str:
    name = f"{evidence.rule.id} ({evidence.rule.label})"
    if evidence.fired:
        sounds = Counter(concept for part in evidence.conditions for concept, _, _ in part.sounds())
        found = " and ".join(f"{count} × {concept}" for concept, count in sounds.items())
        verb = "fires" if evidence.rule.enabled else "would fire"
        return f"{name} {verb} in this {unit}" + (f", on {found}{required_look}." if found else ".")
    reasons = [_reason(part, veto_look) for part in evidence.conditions if not part.met]
    return f"{name} does not fire in this {unit}: {', and '.join(reasons)}."


def _reason(part: ConditionEvidence, veto_look: str) -> str:
    condition = part.condition
    if not condition.present:
        return f"{condition.concept} vetoes it{veto_look}"
    if condition.then is not None:
        return f"no {condition.then} follows a {condition.concept} within {condition.within_s:g} s"
    if part.instances:
        return f"it has {len(part.instances)} × {condition.concept}, not {condition.count}"
    return f"there is no {condition.concept}"
