"""The boxes of one clip or image, each with the part that it plays."""

from ...engine.core.evidence import RuleEvidence
from ...engine.findings.highlights import highlights
from ..state.app_state import AppState
from .layers.found_sounds import ShownBox


def found_boxes(state: AppState, clip: int) -> tuple[list[ShownBox], RuleEvidence | None]:
    """Return the boxes in a clip of the selected recording, and what the shown rule makes of that clip."""
    snapshot, findings, bags = state.snapshot, state.findings, state.bags
    recording_id = state.selection.recording
    if snapshot is None or findings is None or bags is None or recording_id is None:
        return [], None
    found, evidence = highlights(findings.model, bags, clip, state.shown_rule)
    first_number = findings.store.number(recording_id, 0)
    removed = snapshot.removed
    boxes = [
        ShownBox(
            instance=highlight.instance,
            box=snapshot.source.box(bags, highlight.instance),
            concept=highlight.concept,
            match=highlight.match,
            role=highlight.role,
            removed=removed is not None and bool(removed[first_number + highlight.instance]),
        )
        for highlight in found
    ]
    return boxes, evidence
