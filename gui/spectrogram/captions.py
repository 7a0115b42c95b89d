"""The lines of text above and below the spectrogram."""

from collections.abc import Sequence

from ...engine.core.evidence import RuleEvidence
from ...engine.core.phrases import counted
from ...engine.core.recording import Recording
from ..state import AppState
from .box_layer import ShownBox


def species_list(recording: Recording) -> str:
    return "Unchecked" if recording.labels is None else ", ".join(recording.labels) or "No species"


def recording_caption(recording: Recording) -> str:
    info = recording.info
    problem = info.message and f"Warning: {info.message}"
    parts = (problem, f"{info.seconds:,.1f} s", f"{info.sample_rate / 1000:g} kHz", species_list(recording))
    return "  ·  ".join(filter(None, parts))


def view_caption(state: AppState, boxes: Sequence[ShownBox], evidence: RuleEvidence | None) -> str:
    """The selected box if there is one, or else what the rule makes of the clip in view."""
    for shown in boxes:
        if shown.instance == state.selection.instance:
            concept = f"concept {shown.concept}, match {shown.match:.2f}" if shown.concept else "no concept"
            return f"Box at {shown.box.start_s:.2f} s: {shown.box.describe()}; {concept}."
    if state.bags is None:
        return "" if state.model else "Scroll to zoom and drag to pan. Learn to see the sounds boxed."
    if evidence is None:
        return f"{counted(len(boxes), 'sound')}. Click one for its concept, or a rule for its evidence."
    return _verdict(evidence)


def _verdict(evidence: RuleEvidence) -> str:
    name = f"{evidence.rule.id} ({evidence.rule.label})"
    if evidence.fired:
        found = [f"{len(c.instances)} × {c.condition.concept}" for c in evidence.conditions if c.instances]
        return f"{name} fires in this clip, on {' and '.join(found)} (solid green)."
    reasons = [
        f"there is no {c.condition.concept}"
        if c.condition.present
        else f"{c.condition.concept} vetoes it (dashed red)"
        for c in evidence.conditions
        if not c.met
    ]
    return f"{name} does not fire in this clip: {', and '.join(reasons)}."
