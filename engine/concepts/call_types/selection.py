"""Choosing a label's few call types among the candidates, and their thresholds.

Everything here is in the steps of `Candidates`, and rests on held-out matches.
"""

import numpy as np
import scipy

from ...core.recording import ABSENT, PRESENT
from .candidates import Candidates
from .prototypes import Prototypes
from .training_points import NO_MATCH

_USUAL_STEPS = 3.5  # About one negative clip in 300 gets this far.
_DOUBT_STEPS = 1.0  # The search and the metric have both seen the positives, which flatters them.
_WRONG_LABELS = 0.03  # No one example may cost more than if this share of the labels were wrong.
_HIT_WEIGHT = 2.0
# A little credit for a faint likeness to the other positives. It favours the label's own sound over that of a
# neighbour that happens to sing in some of its recordings.
_HINT_SHARE, _HINT_STEPS = 0.15, 5
_LEAST_GAIN = 0.3
_LEVELS = np.arange(0.5, 20, 0.125)
_SOFTNESS = 0.6
_PRIOR = 0.02
_GAP_SHARE, _WEAKEST_SHARE = 0.45, 0.7


def select_call_types(
    candidates: Candidates, states: np.ndarray, owners: np.ndarray, bags: np.ndarray, most: int
) -> tuple[Prototypes, np.ndarray]:
    """Return at most ``most`` call types, and their (bags, call types) held-out matches.

    ``states`` and ``owners`` cover every bag, and ``bags`` says which of them are among the `TrainingPoints`.
    """
    steps = np.full((len(states), len(candidates.points)), NO_MATCH, np.float32)
    steps[bags] = candidates.steps(candidates.held_out).T
    positives, negatives = (
        _by_example(steps[states == state], owners[states == state]) for state in (PRESENT, ABSENT)
    )
    # A long recording has many clips in which to match by chance, so its bar is higher.
    clips_each = np.count_nonzero(states[bags] == ABSENT) / max(negatives.shape[1], 1)
    usual = _USUAL_STEPS + np.log(max(clips_each, 1))
    # A confirmed sound counts once more, and only for the candidates that find that very sound.
    evidence = np.hstack([positives, candidates.steps(candidates.confirmed_matches)]) - usual - _DOUBT_STEPS
    allowed = np.flatnonzero(~candidates.refused)
    if not len(allowed):
        no_call_types = Prototypes(candidates.points[:0], candidates.scales[:0], candidates.scales[:0])
        return no_call_types, steps[bags, :0]
    chosen = allowed[_choose_greedily(evidence[allowed], negatives[allowed] - usual, most)]
    doubt = _DOUBT_STEPS / 2
    level = _best_level(positives[chosen].max(axis=0) - doubt, negatives[chosen].max(axis=0), usual - doubt)
    heights = candidates.scales[chosen] * [_raised_into_gap(level, row) for row in positives[chosen]]
    # Scaling by the height gives every concept's ordinary negatives about the same match.
    prototypes = Prototypes(
        candidates.points[chosen], candidates.tail_starts[chosen] + heights, heights / _USUAL_STEPS
    )
    return prototypes, prototypes.matches(candidates.held_out[chosen].T)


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


def _best_level(positives: np.ndarray, negatives: np.ndarray, usual: float) -> float:
    """Return the threshold, in steps, with the best smoothed F1. With few examples it is near ``usual``."""
    hits, false_alarms = (
        scipy.special.expit((steps - _LEVELS[:, None]) / _SOFTNESS).sum(axis=1)
        for steps in (positives, negatives)
    )
    f1 = 2 * hits / (hits + false_alarms + len(positives))
    departure = np.square(usual * np.log(_LEVELS / usual)) / (1 + len(positives) / 8)
    return float(_LEVELS[np.argmax(f1 - _PRIOR * departure)])


def _raised_into_gap(level: float, positives: np.ndarray) -> float:
    """Return the level, raised if the positives lie far above every negative: new sounds may fill the gap."""
    found = positives[positives > level]
    if not len(found):
        return level
    return max(level, min(_GAP_SHARE * float(np.quantile(found, 0.25)), _WEAKEST_SHARE * float(found.min())))
