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

_NEAR_MISSES = 20
_MOST_TRIES = 3  # After this many noes in a clip, drawing a box is quicker.
_ALIKE = 0.5  # Of the squared distance between two unrelated sounds.


class QueueOrder(StrEnum):
    BEST = "Best score first"
    UNCERTAIN = "Most uncertain first"
    RANDOM = "At random"


def review_queue(
    analysis: Analysis, label: str, rule: Rule | None, order: QueueOrder, progress: Progress, seed: int = 0
) -> list[ReviewItem]:
    """The best evidence in each clip where the rule, or any of the label's rules, fires.

    A label's queue also has the nearest sound in each recording that lists it and was missed, and the
    nearest misses among the unchecked ones. A clip leaves once it has a yes or an unsure. After a no, its
    next best sound of another kind is offered.
    """
    findings, store = analysis.findings, analysis.store
    rules = [rule] if rule else analysis.model.rules.in_force(label)
    scores = findings.fired[rule.id].scores if rule else findings.label_scores(label)
    states, wanted = analysis.dataset.states(label), fires(scores)
    if rule is None:
        by_recording = np.lexsort((-scores, store.row_of_clip))[store.first_clip[:-1]]
        wanted[by_recording[states == PRESENT]] = True
        near = by_recording[(states == UNCHECKED) & ~wanted[by_recording] & (scores[by_recording] > 0)]
        wanted[near[np.argsort(-scores[near], kind="stable")[:_NEAR_MISSES]]] = True
    items = []
    for bag in np.flatnonzero(wanted).tolist():
        progress.check()
        items += _clip_item(analysis, label, rules, bag, progress)
    if order is QueueOrder.RANDOM:
        return [items[at] for at in np.random.default_rng(seed).permutation(len(items)).tolist()]
    return sorted(
        items, key=lambda item: -item.score if order is QueueOrder.BEST else abs(item.score - MEMBERSHIP)
    )


def _clip_item(
    analysis: Analysis, label: str, rules: Sequence[Rule], bag: int, progress: Progress
) -> Iterator[ReviewItem]:
    findings, store = analysis.findings, analysis.store
    row = int(store.row_of_clip[bag])
    recording = analysis.dataset.recordings[row]
    bags = store.bags_at(row)
    clip = bag - int(store.first_clip[row])
    span = Box(float(bags.edges_s[clip]), float(bags.edges_s[clip + 1]), 0, 0)
    said = [
        a
        for a in recording.annotations
        if a.label == label and span.start_s <= a.box.middle_s < span.end_s and a.scope is not Scope.RECORDING
    ]
    if len(said) >= _MOST_TRIES or any(a.verdict is not Verdict.NO or not a.is_boxed for a in said):
        return
    first, last = (int(store.first_number[row] + offset) for offset in bags.offsets[clip : clip + 2])
    # A sound counts for no more than its rule scores, so one that a rule has fired on comes first.
    strengths = np.zeros(last - first)
    for rule in rules:
        for concept in rule.required:
            matches = findings.matches[concept][first:last]
            strengths = np.maximum(
                strengths, np.minimum(matches, findings.fired[rule.id].scores[bag]) + 1e-3 * matches
            )
    score = max((float(findings.fired[rule.id].scores[bag]) for rule in rules), default=0.0)
    listed = recording.state(label)
    if refused := [store.first_number[row] + at for a in said for at in a.instances(bags.boxes).tolist()]:
        points = findings.points(progress)
        distances = np.square(points[first:last, None] - points[refused]).sum(axis=2).min(axis=1)
        strengths[distances < _ALIKE * 2 * points[:: len(points) // 1000 + 1].var(axis=0).sum()] = 0
        score = min(score, float(strengths.max(initial=0)))
        if listed != PRESENT and not fires(np.array(score)):
            return
    reason = f"{'Found' if score > MEMBERSHIP else 'Missed'}; {STATE_NAMES[listed]} in the recording's list"
    if strengths.any():
        instance = int(bags.offsets[clip] + strengths.argmax())
        yield ReviewItem(recording.id, label, Scope.SOUND, bags.box(instance), instance, score, reason)
    elif not said:
        yield ReviewItem(recording.id, label, Scope.CLIP, span, None, score, reason)
