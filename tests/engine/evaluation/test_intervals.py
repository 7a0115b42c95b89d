"""Confidence intervals for precision, recall and F1."""

import numpy as np
import pytest
from scipy import stats

from earmark.engine.evaluation.metrics import score_label
from earmark.engine.evaluation.scores import LABEL_FIGURES


def test_precision_and_recall_have_wilson_intervals():
    scores = score_label(
        np.array([1] * 8 + [0] * 40), np.array([0.9] * 6 + [0.1] * 2 + [0.9] * 4 + [0.1] * 36)
    )
    for key, trials in (("precision", 10), ("recall", 8)):
        assert scores.interval(key) == pytest.approx(
            stats.binomtest(6, trials).proportion_ci(method="wilson"), abs=1e-4
        )


def test_a_perfect_score_on_three_examples_is_not_certain():
    scores = score_label(np.array([1] * 3 + [0] * 40), np.array([0.9] * 3 + [0.1] * 40))
    assert scores.too_few and all(
        scores.interval(key)[0] < 0.8 < scores.interval(key)[1] == 1 for key in LABEL_FIGURES
    )


def test_the_intervals_hold_the_true_figures_nine_times_in_ten():
    random = np.random.default_rng(0)

    def sample(times):
        truth = np.array([1] * 12 * times + [0] * 200 * times)
        return score_label(truth, 0.1 * (random.normal(size=len(truth)) + 2.2 * truth) + 0.3)

    true, samples = sample(500), [sample(1) for _ in range(100)]
    for key in LABEL_FIGURES:
        intervals = np.array([scores.interval(key) for scores in samples])
        assert (
            (intervals[:, 0] <= getattr(true, key)) & (getattr(true, key) <= intervals[:, 1])
        ).mean() >= 0.9
        assert np.diff(intervals).mean() < 0.55
