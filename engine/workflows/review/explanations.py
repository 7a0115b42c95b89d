"""Why a clip did or did not get a label, with a sound to point at for each condition."""

from dataclasses import dataclass

import numpy as np

from ...core.evidence import ConditionEvidence
from ...core.rule import Rule
from ...findings.findings import Findings
from ...rules.batch import MatchBatch


@dataclass(frozen=True)
class ConditionAccount:
    """Whether one condition is met in a clip, and why, in words."""

    met: bool
    text: str
    concept: str
    instance: int | None
    """The number in the recording of the sound that meets the condition, vetoes it or comes nearest."""


@dataclass(frozen=True)
class RuleAccount:
    """Whether one rule fires in a clip, with an account of each of its conditions."""

    rule: Rule
    fired: bool
    score: float
    conditions: tuple[ConditionAccount, ...]


def why(findings: Findings, recording_id: int, clip: int, label: str) -> list[RuleAccount]:
    """Explain each of a label's rules in one clip, the strongest first. Those switched off are left out."""
    model, store = findings.model, findings.store
    bags = store.bags_at(store.row(recording_id))
    source = store.source
    if label not in model.labels:
        return []
    batch = model.classifier.batch(bags.bag(clip))
    first = int(bags.offsets[clip])
    (evidence,) = model.classifier.matcher.explain(batch, [label])
    accounts = []
    for rule_evidence in evidence.rules:
        reasons = []
        for condition_evidence in rule_evidence.conditions:
            text, concept, row = _explain_condition(
                condition_evidence, batch, model.classifier.concept_ids, source.medium.part
            )
            where = f", at {bags.boxes[first + row, 0]:.2f} s" if row is not None and source.audible else ""
            reasons.append(
                ConditionAccount(
                    condition_evidence.met, text + where, concept, None if row is None else first + row
                )
            )
        accounts.append(
            RuleAccount(rule_evidence.rule, rule_evidence.fired, rule_evidence.score, tuple(reasons))
        )
    return sorted(accounts, key=lambda account: -account.score)


def _explain_condition(
    evidence: ConditionEvidence, batch: MatchBatch, ids: tuple[str, ...], noun: str
) -> tuple[str, str, int | None]:
    """Return why a condition is met or not, the concept to show, and the clip's instance to point at.

    ``ids`` are the concepts of the batch's columns, and ``noun`` is what an instance is called.
    """
    condition = evidence.condition
    concept, boundary = condition.concept, condition.boundary
    if not condition.present:
        if evidence.met:
            return f"{concept} is absent", concept, None
        return (
            f"{concept} vetoes it: one {noun} matches by {evidence.matches[0]:.2f}",
            concept,
            evidence.instances[0],
        )
    if evidence.met:
        found = evidence.amount + (f", then {condition.then}" if condition.then else "")
        return f"{found}: the best matches by {evidence.matches[0]:.2f}", concept, evidence.instances[0]
    if not len(batch.matches):
        return f"No {concept}: there is no {noun} at all", concept, None

    if condition.then is not None:
        lacking = [id_ for id_ in condition.concepts if batch.best[0, ids.index(id_)] <= np.float32(boundary)]
        if not lacking:
            one, other = (f"song of {id_}" if condition.songs else id_ for id_ in (concept, condition.then))
            text = f"There is a {one} that no {other} follows within {condition.within_s:g} s"
            return text, concept, int(batch.matches[:, ids.index(concept)].argmax())
        concept = lacking[0]
    matches = batch.separate(np.array([ids.index(concept)]))[:, 0]
    matches[list(evidence.instances)] = 0
    if condition.songs:  # Another note in a song that is counted already would add nothing.
        matches[np.isin(batch.song_of_instance, batch.song_of_instance[list(evidence.instances)])] = 0
    shortfall = f"Only {evidence.amount}, not {condition.count}" if evidence.instances else f"No {concept}"
    if not matches.any():
        return shortfall, concept, next(iter(evidence.instances), None)
    which = "next nearest" if evidence.instances else "nearest"
    nearest = f"the {which} {noun} matches by {matches.max():.2f}"
    return f"{shortfall}: {nearest} and needs {boundary:.2f}", concept, int(matches.argmax())
