"""The lines of text above and below the spectrogram."""

from collections import Counter
from collections.abc import Sequence

from ...engine.core.evidence import ConditionEvidence, RuleEvidence
from ...engine.core.phrases import counted
from ...engine.core.recording import Recording, Status
from ..state import AppState
from .box_layer import ShownBox


def species_list(recording: Recording) -> str:
    if recording.labels is None:
        return "Unchecked"
    if recording.complete:
        return ", ".join(recording.labels) or "No species"
    return f"{', '.join(recording.labels)}; the rest unchecked" if recording.labels else "Partly checked"


def recording_caption(recording: Recording) -> str:
    info = recording.info
    problem = info.message and f"Warning: {info.message}"
    parts = (problem, f"{info.seconds:,.1f} s", f"{info.sample_rate / 1000:g} kHz", species_list(recording))
    return "  ·  ".join(filter(None, parts))


def view_caption(state: AppState, boxes: Sequence[ShownBox], evidence: RuleEvidence | None) -> str:
    """The selected box if there is one, or else what the rule makes of the clip in view."""
    if marked := state.annotation:
        said = f"{marked.verdict} for {marked.label}" if marked.label else "no label"
        return f"{marked.box.describe()} at {marked.start_s:.2f} s: {said}, by {marked.author}."
    for shown in boxes:
        if shown.instance == state.selection.instance:
            if state.selection.held_out:
                return f"Nearest to a held-out rule for {state.selection.label}: {shown.box.describe()}."
            concept = f"concept {shown.concept}, match {shown.match:.2f}" if shown.concept else "no concept"
            return f"Box at {shown.box.start_s:.2f} s: {shown.box.describe()}; {concept}."
    if state.bags is None:
        return (
            "" if state.model else "Scroll to zoom and drag to pan. Learn or cluster to see the sounds boxed."
        )
    if evidence is None:
        return f"{counted(len(boxes), 'sound')}. Click one for its concept, or a rule for its evidence."
    return _verdict(evidence, "clip", " (solid green)", " (dashed red)")


def no_picture_caption(state: AppState) -> str:
    recording, bags, analysis = state.recording, state.bags, state.analysis
    if recording is None:
        return "Choose a recording from the list."
    if recording.info.status is Status.FAILED:
        return f"{recording.path} {recording.info.message}.\nIt is left out of learning and scoring."
    lines = [f"Bag {recording.path}: {species_list(recording)}", "Feature bags have no sound to show."]
    if analysis and bags and (evidence := analysis.marks(bags, 0, state.shown_rule).evidence):
        lines.append(_verdict(evidence, "bag", "", ""))
    return "\n".join(lines)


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
