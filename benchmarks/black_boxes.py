"""A linear probe on BirdNET, which picks its threshold inside the training folds."""

import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import soundfile
from scipy import signal
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import normalize
from threadpoolctl import threadpool_limits

from earmark.engine.core.grading import graded
from earmark.engine.evaluation.metrics import summarise
from earmark.engine.instances.birdnet_model import SAMPLE_RATE, WINDOW_FRAMES, load_birdnet
from earmark.engine.runtime.threads import ordered_map

Figures = dict[str, float | None]
Scorer = Callable[[np.ndarray], tuple[np.ndarray, np.ndarray]]
"""From a mask of the training recordings to their held-out scores, and the scores of the rest."""


def cross_validated(scorer: Scorer, truth: np.ndarray, folds: np.ndarray) -> Figures:
    """Return a scorer's held-out figures, with each fold's threshold chosen on its training part."""
    scores = np.zeros(truth.shape)
    thresholds = np.arange(0.02, 0.9, 0.02)
    for fold in np.unique(folds):
        train = folds != fold
        inner, outer = scorer(train)
        predicted = inner > thresholds[:, None, None]
        true_positives = (predicted & (truth[train] > 0)).sum(axis=1)
        f1 = 2 * true_positives / (predicted.sum(axis=1) + truth[train].sum(axis=0) + 1e-9)
        scores[~train] = graded(outer, thresholds[f1.mean(axis=1).argmax()])
    return summarise(truth, scores)[0]


def linear_probe(embeddings: np.ndarray, truth: np.ndarray) -> Scorer:
    """Return a scorer that fits a logistic regression for each label."""
    features = normalize(embeddings)

    def predict(train: np.ndarray, test: np.ndarray) -> np.ndarray:
        probe = LogisticRegression(C=10, class_weight="balanced", max_iter=300)
        return np.column_stack(
            [
                probe.fit(features[train], column[train]).predict_proba(features[test])[:, 1]
                if column[train].any()
                else np.zeros(test.sum())
                for column in truth.T
            ]
        )

    def scorer(train: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        inner = np.zeros(truth.shape)
        part = np.cumsum(train) % 4
        with threadpool_limits(1):
            for held in range(4):
                inner[train & (part == held)] = predict(train & (part != held), train & (part == held))
            return inner[train], predict(train, ~train)

    return scorer


def birdnet_embeddings(paths: list[Path], model: Path) -> tuple[np.ndarray, float]:
    """Return each file's mean embedding over the fewest windows that cover it, and the model's time."""

    def windows(path: Path) -> np.ndarray:
        samples, rate = soundfile.read(path, dtype="float32")
        audio = signal.resample_poly(samples, SAMPLE_RATE, rate)
        audio = np.pad(audio, (0, max(0, WINDOW_FRAMES - len(audio))))
        starts = np.linspace(0, len(audio) - WINDOW_FRAMES, -(-len(audio) // WINDOW_FRAMES)).astype(int)
        return np.stack([audio[start : start + WINDOW_FRAMES] for start in starts])

    file_windows = list(ordered_map(windows, paths))
    birdnet = load_birdnet(model)
    started = time.perf_counter()
    embeddings = np.array([each.mean(axis=0) for each in ordered_map(birdnet.embed, file_windows)])
    return embeddings, time.perf_counter() - started
