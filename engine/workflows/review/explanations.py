"""Why a clip did or did not get a label, with a sound to point at for each condition."""

from dataclasses import dataclass

import numpy as np

from ...core.evidence import ConditionEvidence
from ...core.rule import Rule
from ...findings.findings import Findings
from ...rules.batch import MatchBatch


@dataclass(frozen=True)
class ConditionAccount:
    """What one condition made of the clip."""

    met: bool
    text: str
    concept: str
    instance: int | None
    """In the recording: the sound that meets the condition, vetoes it or comes nearest."""


@dataclass(frozen=True)
class RuleAccount:
    rule: Rule
    fired: bool
    score: float
    reasons: tuple[ConditionAccount, ...]


def why(findings: Findings, recording_id: int, clip: int, label: str) -> list[RuleAccount]:
    """One for each of the label's rules that is switched on, the strongest first."""
    model, store = findings.model, findings.store
    bags, source = store.bags_at(store.row(recording_id)), store.source
    if label not in model.labels:
        return []
    batch, first = model.classifier.batch(bags.bag(clip)), int(bags.offsets[clip])
    (evidence,) = model.classifier.matcher.explain(batch, [label])
    accounts = []
    for its in evidence.rules:
        reasons = []
        for part in its.conditions:
            text, concept, row = _reason(part, batch, model.classifier.concept_ids, source.medium.part)
            where = f", at {bags.boxes[first + row, 0]:.2f} s" if row is not None and source.audible else ""
            reasons.append(
                ConditionAccount(part.met, text + where, concept, None if row is None else first + row)
            )
        accounts.append(RuleAccount(its.rule, its.fired, its.score, tuple(reasons)))
    return sorted(accounts, key=lambda account: -account.score)


def _reason(
    part: ConditionEvidence, batch: MatchBatch, ids: tuple[str, ...], noun: str
) -> tuple[str, str, int | None]:
    condition = part.condition
    concept, boundary = condition.concept, condition.boundary
    if not condition.present:
        if part.met:
            return f"{concept} is absent", concept, None
        return f"{concept} vetoes it: one {noun} matches by {part.matches[0]:.2f}", concept, part.instances[0]
    if part.met:
        found = f"{len(part.instances)} × {concept}" + (f", then {condition.then}" if condition.then else "")
        return f"{found}: the best matches by {part.matches[0]:.2f}", concept, part.instances[0]
    if not len(batch.matches):
        return f"No {concept}: there is no {noun} at all", concept, None

    if condition.then is not None:
        lacking = [its for its in condition.concepts if batch.best[0, ids.index(its)] <= np.float32(boundary)]
        if not lacking:
            text = f"There is a {concept} that no {condition.then} follows within {condition.within_s:g} s"
            return text, concept, int(batch.matches[:, ids.index(concept)].argmax())
        concept = lacking[0]
    matches = batch.separate(np.array([ids.index(concept)]))[:, 0]
    matches[list(part.instances)] = 0
    lack = (
        f"Only {len(part.instances)} × {concept}, not {condition.count}"
        if part.instances
        else f"No {concept}"
    )
    if not matches.any():
        return lack, concept, next(iter(part.instances), None)
    nearest = f"the {'next ' * bool(part.instances)}nearest {noun} matches by {matches.max():.2f}"
    return f"{lack}: {nearest} and needs {boundary:.2f}", concept, int(matches.argmax())
