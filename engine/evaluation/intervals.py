"""95% intervals for one label's figures. They treat recordings as independent.

These are score intervals, which stay wide for a perfect result on a few examples, where a bootstrap's
would shrink to a point.
"""

import numpy as np
import scipy

Interval = tuple[float, float]
_Z = 1.96


def share_interval(share: float, trials: int) -> Interval:
    """Return Wilson's interval for a share of so many trials."""
    centre = share + _Z**2 / (2 * trials)
    spread = _Z * (share * (1 - share) / trials + (_Z / (2 * trials)) ** 2) ** 0.5
    scale = 1 + _Z**2 / trials
    return max(0.0, min(share, (centre - spread) / scale)), min(1.0, max(share, (centre + spread) / scale))


def f1_interval(hits: int, errors: int) -> Interval:
    """Return the interval for F1, from the hits and the sum of false alarms and misses.

    F1 is 2J / (1 + J), where J is the hits' share of hits and errors together.
    """
    low, high = share_interval(hits / (hits + errors), hits + errors)
    return 2 * low / (1 + low), 2 * high / (1 + high)


def count_interval(count: int, squares: int) -> Interval:
    """Return the interval for a count of events, given the sum of the squares of each recording's count.

    With at most one in a recording, it is the exact Poisson interval. Events that come in bunches, as when
    one stranger sings for minutes, widen it: each bunch then counts as one event of that weight.
    """
    weight = squares / count if count else 1.0
    low = scipy.special.gammaincinv(count / weight, 0.025) if count else 0.0
    return float(weight * low), float(weight * scipy.special.gammaincinv(count / weight + 1, 0.975))


def auc_interval(auc: float, positives: int, negatives: int) -> Interval:
    """Return the range of AUCs under which the one measured is likely, by Hanley and McNeil's variance."""
    true = np.linspace(0, 1, 2001)
    ties = (positives - 1) * (1 - true) / (2 - true) + (negatives - 1) * true / (1 + true)
    variance = true * (1 - true) * (1 + ties) / (positives * negatives)
    likely = np.append(true[np.square(true - auc) <= _Z**2 * variance], auc)
    return float(likely.min()), float(likely.max())
