"""Whether a right answer was given for the right reason."""

from collections.abc import Iterator, Sequence

from ..classifier.rule_model import RuleModel
from ..core.annotation import Annotation
from ..core.bags import Bags

TOLERANCE_S = 0.05


def evidence_hits(
    model: RuleModel, bags: Bags, present: Sequence[str], events: Sequence[Annotation]
) -> Iterator[bool]:
    """For each rightly predicted label that has timed events: is its best evidence box centred on one?"""
    timed = [label for label in present if any(event.label == label for event in events)]
    best: dict[object, tuple[float, float]] = {}
    for clip in range(bags.n_clips if timed else 0):
        for evidence in model.explain(bags.bag(clip), timed):
            for _, _, instance, match in evidence.supporting():
                candidate = (match, bags.box(bags.offsets[clip] + instance).middle_s)
                best[evidence.label] = max(candidate, best.get(evidence.label, candidate))
    for label, (_, middle_s) in best.items():
        yield any(
            e.label == label and e.start_s - TOLERANCE_S <= middle_s <= e.end_s + TOLERANCE_S for e in events
        )
