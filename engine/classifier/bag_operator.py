"""The homogeneity bag operator of Faria et al. (2014)."""

from collections.abc import Iterable, Sequence
from typing import Any, ClassVar

import numpy as np

from ..concepts.distances import slices
from ..core.recording import ABSENT, PRESENT
from ..parameters.setting import NumberSetting, SwitchSetting, parsed_settings
from ..parameters.step import Step
from ..runtime.progress import Progress
from .inputs import check_bags, read_target

_BLOCK, _FEW = 8, 0.01


class BagOperator(Step):
    """A filter that takes out of positive training bags the instances that are like one in a negative bag.

    It reads the labels, so it must never touch a bag that is being tested. With several labels, an instance
    goes only if it would go for each label that its bag has. A bag always keeps its least similar instance.

    Parameters
    ----------
    alpha
        Two values are close if they differ by at most this share of the one in the positive bag.
    beta
        Two instances are alike if more than this share of their features are close.
    strict
        Whether close means *less than* that share, as printed. A feature that is 0 is then close to nothing.

    Examples
    --------
    >>> from earmark.engine import BagOperator
    >>> bags = [[[1.0], [10.0]], [[1.1]]]
    >>> [mask.tolist() for mask in BagOperator().removed(bags, [1, 0])]
    [[True, False], [False]]
    """

    settings: ClassVar = (
        NumberSetting("alpha", "Closeness α", "Values within this share of each other are close.", 0, 10),
        NumberSetting(
            "beta", "Likeness β", "An instance goes if more than this share of its features are.", 0, 1
        ),
        SwitchSetting("strict", "As printed", "Uses < for ≤, so that two zeros are not close."),
    )

    def __init__(self, alpha: float = 0.15, beta: float = 0.85, strict: bool = False) -> None:
        self.alpha = alpha
        self.beta = beta
        self.strict = strict

    def removed(self, bags: Iterable[Any], y: Any) -> list[np.ndarray]:
        """Return, for each bag, a mask of the instances to remove. ``y`` is as for `CRIClassifier.fit`."""
        arrays = check_bags(bags)
        return self.choose(arrays, read_target(y, len(arrays)).truth, Progress())

    def choose(self, bags: Sequence[np.ndarray], states: np.ndarray, progress: Progress) -> list[np.ndarray]:
        """Return the masks of `removed`, from checked bags and their (bags, labels) states."""
        settings = parsed_settings(self)
        sizes = np.array([len(bag) for bag in bags])
        present, absent = states == PRESENT, states == ABSENT
        positives = np.flatnonzero(present.any(axis=1) & (sizes > 0))
        negatives = np.flatnonzero(absent.any(axis=1) & (sizes > 0))
        removed = [np.zeros(size, bool) for size in sizes]
        if not len(positives) or not len(negatives):
            return removed
        progress.stage("Comparing instances with the negative bags")
        others = np.ascontiguousarray(np.concatenate([bags[at] for at in negatives.tolist()]).T)
        instances = np.concatenate([bags[at] for at in positives.tolist()])
        owner = np.repeat(positives, sizes[positives])
        starts = np.cumsum(sizes[negatives]) - sizes[negatives]
        lacking = absent[negatives]
        needed = int(settings["beta"] * len(others) + 1e-9) + 1
        order = np.argsort((others == 0).mean(axis=1), kind="stable")
        likeness = np.zeros(len(instances), np.int32)
        for rows in slices(len(instances), 16 * others.shape[1], progress):
            close = _close_counts(
                instances[rows],
                others,
                order=order,
                needed=needed,
                alpha=settings["alpha"],
                strict=settings["strict"],
            )
            by_bag = np.maximum.reduceat(close, starts, axis=1)
            for row in np.flatnonzero(by_bag.any(axis=1)).tolist():
                # The best match among the bags that lack a label, for whichever of its labels has the worst.
                rivals = lacking[:, present[owner[rows.start + row]]]
                likeness[rows.start + row] = (by_bag[row][:, None] * rivals).max(axis=0).min()
        by_positive = np.split(likeness, np.cumsum(sizes[positives])[:-1])
        for at, bag_likeness in zip(positives, by_positive, strict=True):
            removed[at] = bag_likeness >= needed
            if removed[at].all():
                removed[at][bag_likeness.argmin()] = False
        return removed


def _close_counts(
    instances: np.ndarray, others: np.ndarray, order: np.ndarray, needed: int, alpha: float, strict: bool
) -> np.ndarray:
    """Return (instances, others) counts of the features that are close, or 0 where fewer than ``needed`` are.

    ``others`` is (features, instances), and the features are compared in ``order``.
    """
    beyond = np.greater_equal if strict else np.greater
    limits = alpha * np.abs(instances)
    misses = np.zeros((len(instances), others.shape[1]), np.int32)
    gaps = np.empty(misses.shape, instances.dtype)
    spare = len(order) - needed
    done = 0
    # Most pairs soon miss more features than they can spare. Once few are left, only those are followed.
    while done < len(order) and (done <= spare or (misses <= spare).mean() > _FEW):
        missed = np.zeros(misses.shape, np.uint8)
        for feature in order[done : done + _BLOCK].tolist():
            np.abs(np.subtract(instances[:, feature, None], others[feature], out=gaps), out=gaps)
            missed += beyond(gaps, limits[:, feature, None]).view(np.uint8)
        misses += missed
        done += _BLOCK
    rows, columns = np.nonzero(misses <= spare)
    for feature in order[done:].tolist() if len(rows) else ():
        misses[rows, columns] += beyond(
            np.abs(instances[rows, feature] - others[feature, columns]), limits[rows, feature]
        )
    return np.where(misses <= spare, len(order) - misses, 0)
