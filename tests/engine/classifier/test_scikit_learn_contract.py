"""What scikit-learn's tools expect of the estimators, and the errors for wrong arguments."""

import numpy as np
import pytest
from sklearn.exceptions import NotFittedError
from sklearn.metrics import average_precision_score, get_scorer, roc_auc_score
from sklearn.model_selection import GridSearchCV

from earmark.engine import (
    BagForest,
    BagOperator,
    CitationKNN,
    CRIClassifier,
    EarmarkError,
    FilteredClassifier,
    KMeansConcepts,
    Prism,
    chart_project,
    make_toy,
    read_bags,
    reproduce,
    write_arff,
)

RANDOM = np.random.default_rng(0)
MATRIX = RANDOM.integers(0, 2, (40, 3))
BAGS = [RANDOM.normal(0, 0.6, (4, 3)) + np.vstack([np.diag(row), np.zeros(3)]) for row in MATRIX]
Y = MATRIX[:, 0]
ESTIMATORS = {
    "rules": lambda: CRIClassifier(KMeansConcepts(k=6), random_state=0),
    "baseline": CitationKNN,
    "filtered": lambda: FilteredClassifier(CitationKNN()),
}
METRICS = {"roc_auc": roc_auc_score, "average_precision": average_precision_score}


@pytest.mark.parametrize("make", ESTIMATORS.values(), ids=ESTIMATORS)
@pytest.mark.parametrize("y", [Y, MATRIX[:, :2], MATRIX], ids=["classes", "two labels", "three labels"])
def test_ranking_scorers_give_the_metric_of_the_scores(make, y):
    model = make().fit(X=BAGS, y=y)
    scores = model.predict_proba(X=BAGS)
    for name, metric in METRICS.items():
        expected = metric(y, scores[:, 1] if y.ndim == 1 else scores)
        assert get_scorer(name)(model, BAGS, y) == pytest.approx(expected)
    assert np.array_equal(model.decision_function(BAGS) > 0, model.predict(X=BAGS))
    assert model.classes_.tolist() == list(range(scores.shape[1]))


def test_named_classes_are_ranked_the_right_way_up_and_one_column_is_never_turned_over():
    names = np.where(Y, "Wren", "Robin")
    model = CitationKNN().fit(BAGS, names)
    assert get_scorer("roc_auc")(model, BAGS, names) == roc_auc_score(Y, model.predict_proba(BAGS)[:, 1])
    assert not hasattr(FilteredClassifier(CitationKNN()).fit(BAGS, MATRIX[:, :1]), "decision_function")


def test_a_search_reaches_the_settings_of_a_default_step():
    default = CRIClassifier(random_state=0)
    search = GridSearchCV(default, {"concepts__call_types": [1, 2]}, cv=2, error_score="raise")
    best = search.fit(BAGS, Y).best_estimator_
    assert best.concepts.call_types == search.best_params_["concepts__call_types"]
    assert default.concepts is None
    filtered = FilteredClassifier(CRIClassifier()).set_params(
        operator__beta=0.5, estimator__concepts__call_types=3
    )
    assert (filtered.operator.beta, filtered.estimator.concepts.call_types) == (0.5, 3)


@pytest.mark.parametrize(
    ("call", "named"),
    [
        (lambda: CRIClassifier(concepts="kmeans").fit(BAGS, Y), "concepts must be"),
        (lambda: CRIClassifier(concepts=KMeansConcepts).fit(BAGS, Y), "concepts must be"),
        (lambda: CRIClassifier(Prism()).fit(BAGS, Y), "concepts must be"),
        (lambda: CRIClassifier(rules=KMeansConcepts()).fit(BAGS, Y), "rules must be"),
        (lambda: CRIClassifier(random_state="one").fit(BAGS, Y), "random_state"),
        (lambda: BagForest(random_state=-1).fit(BAGS, Y), "random_state"),
        (lambda: CRIClassifier(time_column=1.0).fit(BAGS, Y), "time_column"),
        (lambda: CRIClassifier().fit(3, Y), "bags must be"),
        (lambda: CRIClassifier().fit(BAGS), "y is None"),
        (lambda: CRIClassifier().fit(BAGS, Y, X=BAGS), "once"),
        (lambda: CRIClassifier().fit(BAGS[:2], [[0], [0, 1]]), "differ in length"),
        (lambda: CRIClassifier().fit(BAGS[:2], np.array([1, "a"], object)), "all numbers or all text"),
        (lambda: CRIClassifier().set_params(colour=1), "colour"),
        (lambda: CRIClassifier().set_params(rules__colour=1), "colour"),
        (lambda: FilteredClassifier("knn").fit(BAGS, Y), "estimator must be"),
        (lambda: FilteredClassifier(CitationKNN).fit(BAGS, Y), "estimator must be"),
        (lambda: FilteredClassifier(CitationKNN(), 0.1).fit(BAGS, Y), "operator must be"),
        (lambda: FilteredClassifier(CRIClassifier(time_column=9)).fit(BAGS, Y), "time_column"),
        (lambda: BagOperator().removed(None, Y), "bags must be"),
        (lambda: make_toy("xor", "one"), "random_state"),
        (lambda: make_toy(["xor"]), "name must be"),
        (lambda: read_bags(None), "source must be a path"),
        (lambda: read_bags("bags.arff", labels=["Wren"]), "labels must be a path"),
        (lambda: write_arff(None, BAGS, Y), "path must be"),
        (lambda: write_arff("bags.arff", BAGS, Y, labels="W"), "labels must be a list"),
        (lambda: chart_project(3, "k"), "project must be a path"),
        (lambda: reproduce("xor", data=3), "data must be a path"),
    ],
)
def test_a_wrong_argument_raises_our_own_error(call, named):
    with pytest.raises(EarmarkError, match=named) as raised:
        call()
    assert isinstance(raised.value, ValueError)


@pytest.mark.parametrize("make", ESTIMATORS.values(), ids=ESTIMATORS)
def test_asking_before_learning_raises_an_error_of_both_kinds(make):
    with pytest.raises(NotFittedError) as raised:
        make().predict(BAGS)
    assert isinstance(raised.value, EarmarkError)
