"""Baselines on the same folds as the rules."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from ..classifier.bag_operator import BagOperator
from ..concepts.detector import Training
from ..runtime.progress import Progress

if TYPE_CHECKING:
    from ..baselines.baseline import Baseline


def baseline_scores(
    baseline: "Baseline",
    whole: Training,
    folds: np.ndarray,
    tested: Sequence[int],
    progress: Progress,
    operator: BagOperator | None = None,
) -> np.ndarray:
    """(bags in the tested folds, labels). It advances ``progress`` once a fold."""
    tests, quiet = [folds == fold for fold in tested], progress.quiet()

    def after_operator(operator: BagOperator) -> Iterator[np.ndarray]:
        for test in tests:
            train = whole.only(~test)
            removed = operator.choose(train.bags, train.states, quiet)
            left = [bag[~gone] for bag, gone in zip(train.bags, removed, strict=True)]
            baseline.learn(Training.of(left, train.states, whole.layout, whole.seed), quiet)
            yield baseline.label_scores(whole.only(test).bags, quiet)

    scores = np.zeros(whole.states.shape, np.float32)
    found = after_operator(operator) if operator else baseline.held_out(whole, tests, quiet)
    for test, its in zip(tests, found, strict=True):
        scores[test] = its
        progress.advance()
    return scores[np.isin(folds, tested)]
