"""The boxes of one clip or image, each with the part that it plays."""

from ...engine.core.evidence import RuleEvidence
from ..state.app_state import AppState
from .layers.found_sounds import ShownBox


def found_boxes(state: AppState, clip: int) -> tuple[list[ShownBox], RuleEvidence | None]:
    contents, analysis, bags, recording = (
        state.contents,
        state.analysis,
        state.bags,
        state.selection.recording,
    )
    if contents is None or analysis is None or bags is None or recording is None:
        return [], None
    marks, first = analysis.marks(bags, clip, state.shown_rule), analysis.number(recording, 0)
    place, removed = bags.box if bags.is_audio else bags.pixel_box, contents.removed
    parts = enumerate(zip(marks.concepts, marks.matches, marks.roles, strict=True), marks.first)
    boxes = [
        ShownBox(at, place(at), *part, removed is not None and bool(removed[first + at]))
        for at, part in parts
    ]
    return boxes, marks.evidence
