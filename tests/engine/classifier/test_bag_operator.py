"""Which instances the bag operator removes, and that it never touches a held-out bag."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from earmark.engine import (
    BagOperator,
    CitationKNN,
    CRIClassifier,
    FilteredClassifier,
    KMeansConcepts,
    Prism,
    make_toy,
)
from earmark.engine.core.bags import Bag
from earmark.engine.core.feature_layout import FeatureLayout
from earmark.engine.core.training_set import TrainingSet
from earmark.engine.evaluation.baseline_scores import BaselineFolds
from support.tasks import Log


@given(st.integers(0, 10**6), st.sampled_from([0, 0.5, 0.85, 1]), st.booleans())
def test_it_removes_what_the_paper_says(seed, beta, strict):
    random = np.random.default_rng(seed)
    bags = [random.choice([0, 4.0, 5], (random.integers(1, 5), 12), p=(0.1, 0.8, 0.1)) for _ in range(6)]
    y, negatives = [1, 1, 1, 0, 0, 0], np.concatenate(bags[3:])
    for bag, label, removed in zip(bags, y, BagOperator(0.25, beta, strict).removed(bags, y), strict=True):
        gaps, limits = np.abs(bag[:, None] - negatives), 0.25 * np.abs(bag[:, None])
        likeness = (gaps < limits if strict else gaps <= limits).mean(axis=2).max(axis=1)
        expected = (likeness > beta) & bool(label)
        if expected.all():
            expected[likeness.argmin()] = False
        assert removed.tolist() == expected.tolist()


def test_with_several_labels_an_instance_stays_if_it_may_be_evidence_for_one():
    a, b, noise = [1.0], [10.0], [100.0]
    bags, y = [[a, b, noise], [a, noise], [b, noise], [noise]], [[1, 1], [1, 0], [0, 1], [0, 0]]
    removed = [mask.tolist() for mask in BagOperator().removed(bags, y)]
    assert removed == [[False, False, True], [False, True], [False, True], [False]]


def test_it_goes_in_front_of_any_learner():
    bags, y = make_toy("trivial", 0)
    bags = [bag + 5 for bag in bags]
    model = FilteredClassifier(CRIClassifier(KMeansConcepts(2), Prism(), 0), BagOperator(0.1)).fit(bags, y)
    assert all(
        np.array_equal(gone, (bag[:, 0] < 5) & bool(label))
        for gone, bag, label in zip(model.removed_, bags, y, strict=True)
    )
    assert model.score(bags, y) == 1 and len(model.estimator_.rules_) == 1


def test_a_held_out_bag_is_never_filtered_so_its_label_cannot_move_its_score():
    random = np.random.default_rng(0)
    bags, truth = (
        [random.uniform(1, 2, (4, 2)) for _ in range(30)],
        (random.random((30, 1)) < 0.5).astype(np.int8),
    )
    folds = np.arange(30) % 2

    def scores(truth, operator):
        baseline_folds = BaselineFolds(TrainingSet.of_features(bags, truth), folds, 1, operator)
        return baseline_folds.scores(CitationKNN(), Log())

    flipped = np.where(folds[:, None], 1 - truth, truth)
    assert np.array_equal(scores(truth, BagOperator()), scores(flipped, BagOperator()))
    assert scores(truth, BagOperator()) != pytest.approx(scores(truth, None))


def test_the_operator_runs_once_a_fold_for_any_number_of_baselines(monkeypatch):
    bags, y = make_toy("trivial", 0)
    operator, calls = BagOperator(0.1), []
    choose = operator.choose
    monkeypatch.setattr(operator, "choose", lambda *arguments: calls.append(1) or choose(*arguments))
    training = TrainingSet.of_features([bag + 5 for bag in bags], y[:, None])
    folds = BaselineFolds(training, np.arange(len(bags)) % 3, operator=operator)
    first, second = (folds.scores(CitationKNN(), Log()) for _ in range(2))
    assert np.array_equal(first, second) and len(calls) == 3


def test_a_confirmed_sound_stays_and_verdicts_follow_their_sounds():
    positive = Bag(
        np.array([[1.0], [1.0], [9.0]]),
        np.arange(6.0).reshape(3, 2),
        verdicts=((1, "x", True), (2, "x", False)),
    )
    training = TrainingSet(
        [positive, Bag(np.ones((1, 1)))], np.arange(2), np.array([[1], [0]], np.int8), ["x"], FeatureLayout()
    )
    thinned, removed = training.thinned(BagOperator(), Log())
    assert removed[0].tolist() == [True, False, False]
    assert thinned.bags[0].verdicts == ((0, "x", True), (1, "x", False))
    assert thinned.bags[0].spans_s.tolist() == [[2, 3], [4, 5]]
