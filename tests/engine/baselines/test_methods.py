"""What is particular to single baselines: bag distances, citers' votes and lone positives."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from earmark.engine import APR, EMDD, MISVM, CitationKNN, DiverseDensity, InstanceMISVM, make_toy
from earmark.engine.baselines import citation_knn
from earmark.engine.baselines.baseline import Baseline
from earmark.engine.baselines.hausdorff import bag_distances
from earmark.engine.core.training_set import TrainingSet
from support.tasks import Log


def random_bags(count, seed=0):
    random = np.random.default_rng(seed)
    return [random.normal(size=(random.integers(1, 6), 3)) for _ in range(count)]


def test_bag_distances_are_as_defined():
    bags = random_bags(7)
    pairs = [[cdist(a, b) for b in bags] for a in bags]
    least = [[d.min() for d in row] for row in pairs]
    average = [[(d.min(0).sum() + d.min(1).sum()) / sum(d.shape) for d in row] for row in pairs]
    for flag, expected in ((False, least), (True, average)):
        assert bag_distances(bags, bags, np.asarray, Log(), average=flag) == pytest.approx(
            np.array(expected), abs=1e-6
        )


def test_citers_vote_and_a_tie_is_negative():
    bags, y = [[[0.0]], [[0.2]], [[3.0]], [[9.0]]], [0, 0, 1, 1]
    # 1.4 is nearest to a negative, but it would become the nearest neighbour of the positive at 3.
    assert CitationKNN(1, 0).fit(bags, y).predict_proba([[[1.4]]])[0, 1] == 0
    model = CitationKNN(1, 1).fit(bags, y)
    assert (model.predict_proba([[[1.4]]])[0, 1], model.predict([[[1.4]]])[0]) == (0.5, 0)


def test_leave_one_out_measures_once_and_equals_learning_each_time(monkeypatch):
    truth = (np.random.default_rng(1).random((30, 2)) < 0.4).astype(np.int8)
    whole, tests, calls = TrainingSet.of_features(random_bags(30), truth), np.eye(30, dtype=bool), []
    slow = np.vstack(list(Baseline.held_out(CitationKNN(), whole, tests, Log())))
    monkeypatch.setattr(
        citation_knn, "bag_distances", lambda *a, **k: calls.append(1) or bag_distances(*a, **k)
    )
    assert np.vstack(list(CitationKNN().held_out(whole, tests, Log()))) == pytest.approx(slow)
    assert len(calls) == 1


@pytest.mark.parametrize("method", [APR, DiverseDensity, EMDD, InstanceMISVM, MISVM])
def test_one_positive_instance_among_negative_ones_is_enough(method):
    model = method(random_state=0).fit(*make_toy("trivial", 0))
    assert model.score(*make_toy("trivial", 1)) >= 0.9
    assert model.predict([[[-1, 0]] * 30 + [[1, 0]], [[-1, 0]] * 30]).tolist() == [1, 0]
