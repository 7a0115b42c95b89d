"""Queues of sounds for a person to say yes, no or unsure to."""

from collections.abc import Iterator, Sequence
from enum import StrEnum

import numpy as np

from ...core.annotation import Scope, Verdict
from ...core.box import Box
from ...core.concept import MEMBERSHIP
from ...core.grading import fires
from ...core.recording import PRESENT, STATE_NAMES, UNCHECKED
from ...core.rule import Rule
from ...runtime.progress import Progress
from ..learning.analysis import Analysis
from .item import ReviewItem

_NEAR_MISSES = 20  # How many unchecked recordings are offered although no rule fires in them.
_MOST_TRIES = 3  # After this many noes in a clip, drawing a box is quicker.
_ALIKE = 0.5  # Sounds are of one kind within this share of the squared distance between unrelated ones.


class QueueOrder(StrEnum):
    """The orders in which a review queue can be gone through. Each value is the menu's text."""

    BEST = "Best score first"
    UNCERTAIN = "Most uncertain first"
    RANDOM = "At random"


def review_queue(
    analysis: Analysis, label: str, rule: Rule | None, order: QueueOrder, progress: Progress, seed: int = 0
) -> list[ReviewItem]:
    """Return a queue of the best evidence in each clip where a rule, or any of the label's rules, fires.

    A label's queue also has the nearest sound in each recording that lists it and was missed, and the
    nearest misses among the unchecked ones. A clip leaves once it has a yes or an unsure. After a no, its
    next best sound of another kind is offered.
    """
    findings, store = analysis.findings, analysis.store
    rules = [rule] if rule else analysis.model.rules.in_force(label)
    scores = findings.fired[rule.id].scores if rule else findings.label_scores(label)
    states = analysis.dataset.states(label)
    wanted = fires(scores)
    if rule is None:
        best_clips = np.lexsort((-scores, store.row_of_clip))[store.first_clip[:-1]]
        wanted[best_clips[states == PRESENT]] = True
        near = best_clips[(states == UNCHECKED) & ~wanted[best_clips] & (scores[best_clips] > 0)]
        wanted[near[np.argsort(-scores[near], kind="stable")[:_NEAR_MISSES]]] = True
    items = []
    for store_clip in np.flatnonzero(wanted).tolist():
        progress.check()
        items += _clip_item(analysis, label, rules, store_clip=store_clip, progress=progress)
    if order is QueueOrder.RANDOM:
        return [items[at] for at in np.random.default_rng(seed).permutation(len(items)).tolist()]
    if order is QueueOrder.BEST:
        return sorted(items, key=lambda item: -item.score)
    return sorted(items, key=lambda item: abs(item.score - MEMBERSHIP))


def _clip_item(
    analysis: Analysis, label: str, rules: Sequence[Rule], store_clip: int, progress: Progress
) -> Iterator[ReviewItem]:
    """Yield the question to ask about one of the store's clips, unless none is left to ask."""
    findings, store = analysis.findings, analysis.store
    row = int(store.row_of_clip[store_clip])
    recording = analysis.dataset.recordings[row]
    bags = store.bags_at(row)
    clip = store_clip - int(store.first_clip[row])
    span = Box(float(bags.edges_s[clip]), float(bags.edges_s[clip + 1]), 0, 0)
    answers = [
        answer
        for answer in recording.annotations
        if answer.label == label
        and span.start_s <= answer.box.middle_s < span.end_s
        and answer.scope is not Scope.RECORDING
    ]
    if len(answers) >= _MOST_TRIES or any(
        answer.verdict is not Verdict.NO or not answer.is_boxed for answer in answers
    ):
        return
    first, last = (int(store.first_number[row] + offset) for offset in bags.offsets[clip : clip + 2])
    # A sound counts for no more than its rule scores, so one that a rule has fired on comes first.
    strengths = np.zeros(last - first)
    for rule in rules:
        for concept in rule.required:
            matches = findings.matches[concept][first:last]
            strengths = np.maximum(
                strengths, np.minimum(matches, findings.fired[rule.id].scores[store_clip]) + 1e-3 * matches
            )
    score = max((float(findings.fired[rule.id].scores[store_clip]) for rule in rules), default=0.0)
    state = recording.state(label)
    rejected = [
        store.first_number[row] + at for answer in answers for at in answer.instances(bags.boxes).tolist()
    ]
    if rejected:
        points = findings.points(progress)
        distances = np.square(points[first:last, None] - points[rejected]).sum(axis=2).min(axis=1)
        variance = points[:: len(points) // 1000 + 1].var(axis=0).sum()
        strengths[distances < _ALIKE * 2 * variance] = 0
        score = min(score, float(strengths.max(initial=0)))
        if state != PRESENT and not fires(np.array(score)):
            return
    reason = f"{'Found' if score > MEMBERSHIP else 'Missed'}; {STATE_NAMES[state]} in the recording's list"
    if strengths.any():
        instance = int(bags.offsets[clip] + strengths.argmax())
        yield ReviewItem(
            recording.id,
            label,
            Scope.SOUND,
            box=bags.box(instance),
            instance=instance,
            score=score,
            reason=reason,
        )
    elif not answers:
        yield ReviewItem(recording.id, label, Scope.CLIP, box=span, instance=None, score=score, reason=reason)
