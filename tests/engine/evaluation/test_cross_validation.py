"""Held-out figures, the making of folds, and that no test fold leaks into fitting."""

import numpy as np
import pytest
from sklearn import metrics

from earmark.engine.catalogue import choose_method
from earmark.engine.core.bags import Bags
from earmark.engine.core.dataset import Dataset
from earmark.engine.core.recording import FileInfo, ReadStatus, Recording
from earmark.engine.evaluation.cross_validation import cross_validate
from earmark.engine.evaluation.folds import balanced_folds
from earmark.engine.evaluation.metrics import score_held_out, summarise
from support.tasks import Log


def test_figures_agree_with_scikit_learn_and_skip_labels_without_a_positive():
    random = np.random.default_rng(0)
    truth = (random.random((200, 4)) < [0.3, 0.1, 0.5, 0]).astype(np.int8)
    scores = 0.3 * truth + 0.7 * random.random(truth.shape)
    unchecked = np.full((20, 4), -1)
    figures, _ = summarise(np.vstack([truth, unchecked]), np.vstack([scores, np.ones((20, 4))]))
    seen, predicted = truth[:, :3], scores > 0.5
    expected = {
        "accuracy": (truth == predicted).mean(),
        "macro_f1": metrics.f1_score(seen, predicted[:, :3], average="macro"),
        "micro_f1": metrics.f1_score(truth, predicted, average="micro"),
        "macro_auc": metrics.roc_auc_score(seen, scores[:, :3]),
        "pooled_auc": metrics.roc_auc_score(truth.ravel(), scores.ravel()),
        "cmap": metrics.average_precision_score(seen, scores[:, :3]),
    }
    assert {key: figures[key] for key in expected} == pytest.approx(expected)


def test_folds_spread_a_rare_label_and_keep_copies_together():
    truth = np.zeros((100, 2), np.int8)
    truth[:5, 0] = truth[3:60, 1] = 1
    folds = balanced_folds(truth, 5, 0, np.minimum(np.arange(100), 97))
    assert sorted(folds[:5]) == [0, 1, 2, 3, 4]
    assert np.ptp(np.bincount(folds)) <= 3 and len(set(folds[97:])) == 1


@pytest.mark.parametrize(
    "method", [choose_method("shape", "kmeans", "prism", {"k": 100}), choose_method("shape")]
)
def test_nothing_from_a_test_fold_is_fitted_and_a_recording_is_scored_once(monkeypatch, method):
    random = np.random.default_rng(0)
    recordings, bags = [], []
    for row in range(60):
        recordings.append(Recording(row, f"{row}.wav", FileInfo(ReadStatus.OK), ("Wren",) * (row % 2)))
        features = np.column_stack([np.full(3, row), random.random((3, 8))])
        bags.append(Bags(np.zeros((3, 4)), features, np.arange(4), np.arange(4.0), np.zeros((3, 0))))
    detector = type(method.detector())
    fitted, fit = [], detector.fit

    def watched(self, training, progress):
        fitted.append({int(bag[0, 0]) for bag in training.features})
        return fit(self, training, progress)

    monkeypatch.setattr(detector, "fit", watched)
    dataset = Dataset(tuple(recordings), tuple(bags), tuple(map(str, range(60))))
    evaluation = score_held_out(cross_validate(dataset, method, np.arange(60) % 3, "", Log()), {})
    assert fitted == [{row for row in range(60) if row % 3 != fold} for fold in range(3)]
    assert (evaluation.recordings, evaluation.labels["Wren"].examples) == (60, 30)
    # The labels are unrelated to the features, so only a leak could score well.
    assert evaluation.methods["rules"]["macro_auc"] < 0.7
    assert evaluation.methods["always-absent"]["accuracy"] == 0.5
