"""A linear probe on an encoder's windows, tuned inside its training recordings."""

import warnings
from collections.abc import Callable, Sequence

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from earmark.engine.concepts.call_types.windowed_space import window_starts
from earmark.engine.core.dataset import Dataset
from earmark.engine.core.feature_layout import FeatureLayout
from earmark.engine.core.grading import graded
from earmark.engine.core.recording import PRESENT

PENALTIES = (0.001, 0.01, 0.1)
THRESHOLDS = np.arange(0.02, 0.98, 0.02)


def fit_probe(
    training: Dataset, labels: Sequence[str], folds: np.ndarray, layout: FeatureLayout, seed: int
) -> Callable[[Dataset], np.ndarray]:
    """Return what scores recordings by their best window, with a logistic regression for each label.

    The penalty and the threshold are those with the best macro F1 over the training recordings' own folds.
    """

    def windows(dataset: Dataset) -> tuple[np.ndarray, np.ndarray]:
        embeddings = (bags.features[:, : -layout.own_features] for bags in dataset.bags)
        distinct = [each[window_starts(each)] for each in embeddings]
        return np.concatenate(distinct), np.repeat(range(len(distinct)), list(map(len, distinct)))

    def fit(dataset: Dataset, penalty: float) -> Callable[[Dataset], np.ndarray]:
        features, owners = windows(dataset)
        centre = features.mean(axis=0)
        # With no hidden layer, this fits all the labels' regressions at once.
        probe = MLPClassifier((), solver="lbfgs", alpha=penalty, max_iter=150, random_state=seed)
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            probe.fit(features - centre, dataset.truth(labels)[owners] == PRESENT)

        def score(test: Dataset) -> np.ndarray:
            features, owners = windows(test)
            scores = np.zeros((len(test.recordings), len(labels)))
            np.maximum.at(scores, owners, probe.predict_proba(features - centre))
            return scores

        return score

    truth = training.truth(labels) == PRESENT
    f1 = {}
    for penalty in PENALTIES:
        scores = np.zeros(truth.shape)
        for fold in np.unique(folds):
            scores[folds == fold] = fit(training.select(folds != fold), penalty)(
                training.select(folds == fold)
            )
        for threshold in THRESHOLDS:
            found = scores > threshold
            f1[penalty, threshold] = np.mean(
                2 * (found & truth).sum(0) / (found.sum(0) + truth.sum(0) + 1e-9)
            )
    penalty, threshold = max(f1, key=f1.__getitem__)
    score = fit(training, penalty)
    return lambda test: graded(score(test), threshold)
