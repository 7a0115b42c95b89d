"""Which boxes of a clip to pick out: each one's concept, and its part in a rule's evidence."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from ..core.bags import Bags
from ..core.evidence import RuleEvidence
from ..core.grading import fires
from ..core.rule import Rule
from ..model import Model
from .findings import Findings


class EvidenceRole(StrEnum):
    """The part that an instance plays in the evidence for a rule."""

    REQUIRED = "required"
    FORBIDDEN = "forbidden"
    OTHER = "other"


@dataclass(frozen=True)
class Highlight:
    """How to show one instance."""

    instance: int
    """Its place among its recording's instances."""
    concept: str | None = None
    match: float = 0.0
    role: EvidenceRole = EvidenceRole.OTHER


def highlights(
    model: Model, bags: Bags, clip: int, rule: Rule | None
) -> tuple[list[Highlight], RuleEvidence | None]:
    """Return how to show each instance of a clip, and what ``rule`` makes of that clip."""
    classifier, first = model.classifier, int(bags.offsets[clip])
    batch = classifier.batch(bags.bag(clip))
    matches, belongs = batch.matches, fires(batch.matches)
    # A call type says more than a common sound does, so a member of both goes by the call type.
    preference = matches + [label is not None for label in classifier.made_for.values()]
    shown = [Highlight(first + row) for row in range(len(matches))]
    for row in np.flatnonzero(belongs.any(axis=1)).tolist():
        column = int((preference[row] * belongs[row]).argmax())
        shown[row] = Highlight(first + row, classifier.concept_ids[column], float(matches[row, column]))

    if rule is None:
        return shown, None
    evidence = classifier.matcher.explain_rule(batch, rule)
    for part in evidence.conditions:
        role = EvidenceRole.REQUIRED if part.condition.present else EvidenceRole.FORBIDDEN
        for concept, row, match in part.sounds():
            shown[row] = Highlight(first + row, concept, match, role)
    return shown, evidence


def clip_to_show(findings: Findings, recording_id: int, rule: Rule) -> int:
    """Return a recording's first clip in which a rule fires, or else that with the best sound it names."""
    store, firings = findings.store, findings.fired[rule.id]
    row = store.row(recording_id)
    fired_clips = firings.clips[firings.rows == row]
    if len(fired_clips):
        return int(fired_clips[0])
    for concept in rule.concepts:
        members = findings.members[concept]
        numbers = members.numbers[members.rows == row]
        if len(numbers):
            return int(store.clip_of_instance[numbers[0]] - store.first_clip[row])
    return 0
