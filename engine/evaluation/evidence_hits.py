"""Whether a right answer was given for the right reason."""

from collections.abc import Iterator, Sequence

from ..classifier.rule_model import RuleModel
from ..core.annotation import Annotation
from ..core.bags import Bags

TOLERANCE_S = 0.05


def evidence_hits(
    model: RuleModel, bags: Bags, present: Sequence[str], events: Sequence[Annotation]
) -> Iterator[bool]:
    """Yield, for each rightly predicted label with timed events, whether its best box is centred on one."""
    timed = [label for label in present if any(event.label == label for event in events)]
    if not timed:
        return
    best: dict[object, tuple[float, float]] = {}  # By label: the best match, and when it sounds.
    for clip in range(bags.n_clips):
        for evidence in model.explain(bags.bag(clip), timed):
            for _, _, instance, match in evidence.supporting():
                candidate = (match, bags.box(bags.offsets[clip] + instance).middle_s)
                best[evidence.label] = max(candidate, best.get(evidence.label, candidate))
    for label, (_, middle_s) in best.items():
        yield any(
            event.label == label and event.start_s - TOLERANCE_S <= middle_s <= event.end_s + TOLERANCE_S
            for event in events
        )
