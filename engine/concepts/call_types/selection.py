"""Choosing a label's few call types among the candidates, and their thresholds.

Everything here is in the steps of `Candidates`, and rests on held-out matches.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import scipy

from ...core.recording import ABSENT, PRESENT
from .candidates import Candidates
from .learning_bags import Role
from .merging import merged
from .neighbours import is_own_sound, label_shares
from .prototypes import Prototypes
from .training_points import NO_MATCH, TrainingPoints
from .tuning import Tuning

_STEPS_PER_HEIGHT = 3.5  # In a match, between a concept's threshold and the start of its negatives' tail.
_WRONG_LABELS = 0.03  # No one example may cost more than if this share of the labels were wrong.
_HIT_WEIGHT = 2.0
# A little credit for a faint likeness to the other positives. It favours the label's own sound over that of a
# neighbour that happens to sing in some of its recordings.
_HINT_SHARE, _HINT_STEPS = 0.15, 5
_LEAST_GAIN = 0.3
_LEVELS = np.arange(0.5, 20, 0.125)
_LEVEL_DOUBT, _SOFTNESS = 0.5, 0.6
_GAP_SHARE, _WEAKEST_SHARE = 0.45, 0.7


class CallTypes(NamedTuple):
    """One label's call types, the best attested first."""

    prototypes: Prototypes
    held_out: np.ndarray
    """(`LearningBags`, call types): each bag's best match, had its example not been used."""
    pitches_hz: np.ndarray
    """The pitch of each one's lowest prototype."""


def select_call_types(
    candidates: Candidates,
    training_points: TrainingPoints,
    label: int,
    states: np.ndarray,
    tuning: Tuning,
    most: int,
) -> CallTypes:
    """Return at most ``most`` call types for the label in a column. ``states`` covers all `LearningBags`."""
    bags, filled = training_points.source, training_points.bags
    steps = np.full((len(states), len(candidates.points)), NO_MATCH, np.float32)
    steps[filled] = candidates.steps(candidates.held_out).T
    # A recording's copies together are one more example, since the bird must be found from afar too.
    examples = bags.owners * len(Role) + bags.roles
    positive, negative = states == PRESENT, states == ABSENT
    positives, negatives = (_by_example(steps[rows], examples[rows]) for rows in (positive, negative))
    # A long recording has many clips in which to match by chance, so its bar is higher.
    clips_each = np.count_nonzero(negative[filled]) / max(negatives.shape[1], 1)
    usual = tuning.usual_steps + np.log(max(clips_each, 1))

    # A copy may have lost the label's sound and kept a louder neighbour's.
    own = np.minimum(steps, steps[bags.parents])
    own[filled] = np.minimum(own[filled], candidates.ceilings.T)
    allowed = ~candidates.refused
    if tuning.neighbour_penalty:
        recorded = steps[: len(bags.listed)].T - usual
        shares = label_shares(scipy.special.expit(recorded), bags.listed, label)
        own[positive] += tuning.neighbour_penalty * np.log(shares).T[bags.parents[positive]]
        its_clips = positive[: len(bags.listed)]
        its_own = allowed & is_own_sound(recorded[:, its_clips], shares[:, its_clips])
        its_own |= allowed & (candidates.steps(candidates.confirmed_matches) > usual).any(axis=1)
        allowed = its_own if its_own.any() else allowed
    # A confirmed sound counts once more, and only for the candidates that find that very sound.
    evidence = np.hstack(
        [_by_example(own[positive], examples[positive]), candidates.steps(candidates.confirmed_matches)]
    )
    evidence = evidence - usual - tuning.doubt_steps
    allowed = np.flatnonzero(allowed)
    if not len(allowed):
        none = candidates.scales[:0]
        return CallTypes(Prototypes.single(candidates.points[:0], none, none), steps[:, :0], none)
    chosen = allowed[_choose_greedily(evidence[allowed], negatives[allowed] - usual, most * tuning.variants)]
    level = _best_level(
        positives[chosen].max(axis=0) - _LEVEL_DOUBT,
        negatives[chosen].max(axis=0),
        usual=usual - _LEVEL_DOUBT,
        prior=tuning.threshold_prior,
    )
    heights = candidates.scales[chosen] * [_raised_into_gap(level, row) for row in positives[chosen]]
    # Scaling by the height gives every concept's ordinary negatives about the same match.
    prototypes = Prototypes.single(
        candidates.points[chosen], candidates.tail_starts[chosen] + heights, heights / _STEPS_PER_HEIGHT
    )

    call_types = np.arange(len(chosen))
    if tuning.variants > 1:
        recorded = np.flatnonzero(positive[filled] & (training_points.roles == Role.RECORDED))
        call_types = merged(prototypes, training_points, recorded)
    sizes = np.bincount(call_types)[:most]
    kept = np.argsort(call_types, kind="stable")[: sizes.sum()]
    prototypes = replace(prototypes[kept], sizes=sizes)
    held_out = np.zeros((len(states), len(sizes)), np.float32)
    held_out[filled] = prototypes.matches(candidates.held_out[chosen[kept]].T)
    pitches_hz = np.minimum.reduceat(candidates.pitches_hz[chosen[kept]], np.cumsum(sizes) - sizes)
    return CallTypes(prototypes, held_out, pitches_hz)


def _by_example(steps: np.ndarray, owners: np.ndarray) -> np.ndarray:
    """Reduce (bags, candidates) steps to each example's best, as (candidates, examples)."""
    examples, example = np.unique(owners, return_inverse=True)
    best = np.full((len(examples), steps.shape[1]), NO_MATCH, np.float32)
    np.maximum.at(best, example, steps)
    return best.T


def _choose_greedily(positives: np.ndarray, negatives: np.ndarray, most: int) -> np.ndarray:
    """Return the rows chosen by adding whichever most lowers a bounded logistic loss of the OR so far."""
    hint = scipy.special.expit(positives + _HINT_STEPS)
    hit = (1 - _HINT_SHARE) * scipy.special.expit(positives) + _HINT_SHARE * hint
    alarm = scipy.special.expit(negatives)
    best_hit, best_alarm = np.zeros(hit.shape[1]), np.zeros(alarm.shape[1])
    loss = np.inf
    chosen: list[int] = []
    while len(chosen) < most:
        losses = -_HIT_WEIGHT * np.log(_WRONG_LABELS + np.maximum(hit, best_hit)).sum(axis=1)
        losses -= np.log(1 + _WRONG_LABELS - np.maximum(alarm, best_alarm)).sum(axis=1)
        best = int(losses.argmin())
        if losses[best] > loss - _LEAST_GAIN:
            break
        chosen.append(best)
        best_hit, best_alarm = np.maximum(hit[best], best_hit), np.maximum(alarm[best], best_alarm)
        loss = losses[best]
    return np.array(chosen)


def _best_level(positives: np.ndarray, negatives: np.ndarray, usual: float, prior: float) -> float:
    """Return the threshold, in steps, with the best smoothed F1. With few examples it is near ``usual``."""
    hits, false_alarms = (
        scipy.special.expit((steps - _LEVELS[:, None]) / _SOFTNESS).sum(axis=1)
        for steps in (positives, negatives)
    )
    f1 = 2 * hits / (hits + false_alarms + len(positives))
    departure = np.square(usual * np.log(_LEVELS / usual)) / (1 + len(positives) / 8)
    return float(_LEVELS[np.argmax(f1 - prior * departure)])


def _raised_into_gap(level: float, positives: np.ndarray) -> float:
    """Return the level, raised if the positives lie far above every negative: new sounds may fill the gap."""
    found = positives[positives > level]
    if not len(found):
        return level
    return max(level, min(_GAP_SHARE * float(np.quantile(found, 0.25)), _WEAKEST_SHARE * float(found.min())))
