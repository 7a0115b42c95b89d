"""Queues of sounds for a person to say yes, no or unsure to."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from ..core.annotation import Scope, Verdict
from ..core.box import Box
from ..core.concept import MEMBERSHIP
from ..core.grading import fires
from ..core.progress import Progress
from ..core.recording import ABSENT, PRESENT, STATE_NAMES, UNCHECKED, Recording
from ..core.rule import Rule
from ..core.scores import HeldOut
from .analysis import Analysis

_NEAR_MISSES = 20
_MOST_TRIES = 3  # After this many noes in a clip, drawing a box is quicker.
_ALIKE = 0.5  # Of the squared distance between two unrelated sounds.


class Order(StrEnum):
    BEST = "Best score first"
    UNCERTAIN = "Most uncertain first"
    RANDOM = "At random"


@dataclass(frozen=True)
class Item:
    """One question: is this the label?"""

    recording: int
    label: str
    scope: Scope
    box: Box
    instance: int | None
    """The sound to pick out, if there is one."""
    score: float
    reason: str

    def answer(self, recording: Recording) -> Verdict | None:
        alike = (
            each for each in recording.annotations if (each.label, each.scope) == (self.label, self.scope)
        )
        return next(
            (each.verdict for each in alike if each.box == self.box or each.scope is Scope.RECORDING), None
        )


def review_queue(
    analysis: Analysis, label: str, rule: Rule | None, order: Order, progress: Progress, seed: int = 0
) -> list[Item]:
    """The best evidence in each clip where the rule, or any of the label's rules, fires.

    A label's queue also has the nearest sound in each recording that lists it and was missed, and the
    nearest misses among the unchecked ones. A clip leaves once it has a yes or an unsure. After a no, its
    next best sound of another kind is offered.
    """
    findings, inventory = analysis.findings, analysis.findings.inventory
    rules = [rule] if rule else analysis.model.rules.in_force(label)
    scores = findings.fired[rule.id].scores if rule else findings.label_scores(label)
    states, wanted = analysis.dataset.states(label), fires(scores)
    if rule is None:
        by_recording = np.lexsort((-scores, inventory.owners))[inventory.first_clip[:-1]]
        wanted[by_recording[states == PRESENT]] = True
        near = by_recording[(states == UNCHECKED) & ~wanted[by_recording] & (scores[by_recording] > 0)]
        wanted[near[np.argsort(-scores[near], kind="stable")[:_NEAR_MISSES]]] = True
    items = []
    for bag in np.flatnonzero(wanted).tolist():
        progress.check()
        items += _clip_item(analysis, label, rules, bag, progress)
    if order is Order.RANDOM:
        return [items[at] for at in np.random.default_rng(seed).permutation(len(items)).tolist()]
    return sorted(
        items, key=lambda item: -item.score if order is Order.BEST else abs(item.score - MEMBERSHIP)
    )


def doubtful_labels(analysis: Analysis, held_out: HeldOut) -> list[Item]:
    """Labels that rules which had not seen the recording contradict, the most surprising first.

    An unlisted label is doubted if it fires and scores as well as a quarter of the recordings that list it. A
    listed one is doubted if it scores no more than nine in ten of those that do not, although at least half
    of its recordings are found.
    """
    rows = {recording.path: row for row, recording in enumerate(analysis.dataset.recordings)}
    labels = set(analysis.dataset.labels)  # One may have been renamed since.
    found: list[tuple[float, Item]] = []
    for column, label in enumerate(held_out.labels):
        truth, scores = held_out.truth[:, column], held_out.scores[:, column]
        listed, unlisted = scores[truth == PRESENT], scores[truth == ABSENT]
        if not len(listed) or not len(unlisted) or label not in labels:
            continue
        missing = (truth == ABSENT) & fires(scores) & (scores >= np.quantile(listed, 0.25))
        mistaken = (
            (truth == PRESENT)
            & (scores <= np.quantile(unlisted, 0.9))
            & ~fires(scores)
            & (fires(listed).mean() >= 0.5)
        )
        for at in np.flatnonzero(missing | mistaken).tolist():
            if (row := rows.get(held_out.paths[at])) is None:
                continue
            recording, bags, score = (
                analysis.dataset.recordings[row],
                analysis.dataset.bags[row],
                float(scores[at]),
            )
            if recording.state(label) != truth[at] or any(
                each.label == label for each in recording.annotations
            ):
                continue
            instance = int(held_out.instances[at, column])
            instance = instance if 0 <= instance < len(bags.boxes) else None
            if missing[at] and instance is not None:
                about, reason = (Scope.SOUND, bags.box(instance)), "Not listed, but held-out rules find it"
            else:
                about = Scope.RECORDING, Box(0, bags.seconds, 0, 0)
                reason = (
                    "Not listed, but held-out rules find it"
                    if missing[at]
                    else "Listed, but held-out rules find nothing like it"
                )
            surprise = score - unlisted.mean() if missing[at] else listed.mean() - score
            found.append((float(surprise), Item(recording.id, label, *about, instance, score, reason)))
    return [item for _, item in sorted(found, key=lambda pair: -pair[0])]


def _clip_item(
    analysis: Analysis, label: str, rules: Sequence[Rule], bag: int, progress: Progress
) -> Iterator[Item]:
    findings, inventory = analysis.findings, analysis.findings.inventory
    row = int(inventory.owners[bag])
    recording, bags, clip = (
        analysis.dataset.recordings[row],
        analysis.dataset.bags[row],
        bag - int(inventory.first_clip[row]),
    )
    span = Box(float(bags.edges_s[clip]), float(bags.edges_s[clip + 1]), 0, 0)
    said = [
        a
        for a in recording.annotations
        if a.label == label and span.start_s <= a.box.middle_s < span.end_s and a.scope is not Scope.RECORDING
    ]
    if len(said) >= _MOST_TRIES or any(a.verdict is not Verdict.NO or not a.is_boxed for a in said):
        return
    first, last = (int(inventory.first[row] + offset) for offset in bags.offsets[clip : clip + 2])
    # A sound counts for no more than its rule scores, so one that a rule has fired on comes first.
    strengths = np.zeros(last - first)
    for rule in rules:
        for concept in rule.required:
            matches = findings.matches[concept][first:last]
            strengths = np.maximum(
                strengths, np.minimum(matches, findings.fired[rule.id].scores[bag]) + 1e-3 * matches
            )
    score, listed = (
        max((float(findings.fired[rule.id].scores[bag]) for rule in rules), default=0.0),
        recording.state(label),
    )
    if refused := [inventory.first[row] + at for a in said for at in a.instances(bags.boxes).tolist()]:
        points = analysis.points(progress)
        distances = np.square(points[first:last, None] - points[refused]).sum(axis=2).min(axis=1)
        strengths[distances < _ALIKE * 2 * points[:: len(points) // 1000 + 1].var(axis=0).sum()] = 0
        score = min(score, float(strengths.max(initial=0)))
        if listed != PRESENT and not fires(np.array(score)):
            return
    reason = f"{'Found' if score > MEMBERSHIP else 'Missed'}; {STATE_NAMES[listed]} in the recording's list"
    if strengths.any():
        instance = int(bags.offsets[clip] + strengths.argmax())
        yield Item(recording.id, label, Scope.SOUND, bags.box(instance), instance, score, reason)
    elif not said:
        yield Item(recording.id, label, Scope.CLIP, span, None, score, reason)
