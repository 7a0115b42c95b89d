"""What every classifier of bags must do."""

import pickle

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

import earmark.engine
from earmark.engine import CitationKNN, CRIClassifier, EarmarkError, FilteredClassifier, Prism
from earmark.engine.catalogue import BASELINES, CATALOGUE
from earmark.engine.core.errors import Cancelled
from earmark.engine.core.training_set import TrainingSet
from support.tasks import Log

CENTRES = {"A": (-2, 0, 1), "B": (2, 0, 0), "C": (0, 3, 0)}
QUICK = {"trees": 20, "climbs": 2, "random_state": 0, "k": 3, "k_per_label": 2}


def build(factory):
    return factory(**{key: value for key, value in QUICK.items() if key in factory().get_params()})


ESTIMATORS = {
    **{name: build(entry.factory) for name, entry in BASELINES.items()},
    **{
        f"cri-{name}": CRIClassifier(build(entry.factory), Prism(), 0)
        for name, entry in CATALOGUE["concepts"].items()
    },
    "filtered": FilteredClassifier(CitationKNN()),
}
every_estimator = pytest.mark.parametrize("estimator", ESTIMATORS.values(), ids=ESTIMATORS)


def make_bags(kinds, seed=0):
    """The last feature is constant."""
    random = np.random.default_rng(seed)
    bags = [np.vstack([random.normal(CENTRES[k], 0.15, (4, 3)) for k in kind]) for kind in kinds]
    return [np.column_stack([bag, np.full(len(bag), 7.0)]) for bag in bags]


@every_estimator
def test_it_learns_each_form_of_label(estimator):
    kinds = np.array(list("ABC") * 20)
    bags, others = make_bags(kinds), make_bags(kinds, 1)
    for y, columns in ((kinds == "A", 2), (kinds, 3), ((kinds[:, None] == ["A", "C"]).astype(int), 2)):
        model = clone(estimator)
        assert model.fit(bags, y) is model
        predicted, scores = model.predict(others), model.predict_proba(others)
        assert (predicted.shape, predicted.dtype.kind, scores.shape) == (y.shape, y.dtype.kind, (60, columns))
        assert (predicted == y).mean() >= 0.9 and scores.min() >= 0 and scores.max() <= 1
        if y.ndim == 1:
            assert scores.sum(axis=1) == pytest.approx(1)
            assert np.array_equal(model.classes_, np.unique(y))
        else:
            assert np.array_equal(predicted, scores > 0.5)


@every_estimator
def test_it_is_repeatable_and_scores_each_bag_alone(estimator):
    bags, y = make_bags(["AB", "B", "BC", "ABC"] * 10), [1, 0, 0, 1] * 10
    before = [bag.copy() for bag in bags]
    model = clone(estimator).fit(bags, y)
    scores = model.predict_proba(bags)
    assert all(map(np.array_equal, bags, before))
    assert np.array_equal(clone(estimator).fit(bags, y).predict_proba(bags), scores)
    assert np.array_equal(pickle.loads(pickle.dumps(model)).predict_proba(bags), scores)
    assert model.predict_proba([bags[3][::-1]]) == pytest.approx(scores[[3]], abs=1e-5)


@every_estimator
def test_empty_bags_and_unchecked_labels_are_no_trouble(estimator):
    bags, y = [*make_bags("AB" * 20), [], np.zeros((0, 4))], np.array([[1.0], [0]] * 20 + [[0], [0]])
    model = clone(estimator).fit(bags, y)
    assert model.predict([[], *make_bags("AB", 1)]).ravel().tolist() == [0, 1, 0]
    assert model.predict([]).shape == (0, 1)
    with_stranger = clone(estimator).fit([*bags, np.full((3, 4), 1e3)], np.vstack([y, [np.nan]]))
    assert with_stranger.predict_proba(bags) == pytest.approx(model.predict_proba(bags))


@every_estimator
def test_it_works_inside_scikit_learn(estimator):
    bags, y = make_bags("AB" * 24), [1, 0] * 24
    pipeline = make_pipeline(FunctionTransformer(lambda bags: [2 * bag for bag in bags]), estimator)
    assert cross_val_score(pipeline, bags, y, cv=2, scoring="roc_auc").min() > 0.9
    key, value = next(iter(estimator.get_params(deep=False).items()))
    assert GridSearchCV(estimator, {key: [value]}, cv=2).fit(bags, y).best_score_ > 0.85


@every_estimator
@pytest.mark.parametrize(
    ("bags", "y", "message"),
    [
        ([[[0, 1]], [[0, np.nan]]], [0, 1], "bag 1, instance 0, feature 1 is nan"),
        ([[[0, 1], [0]], [[0, 1]]], [0, 1], "bag 0 is not a rectangular"),
        ([[[0]], [[1]]], [1, 1], "only one class"),
        ([[], []], [0, 1], "every training bag is empty"),
    ],
)
def test_bad_input_is_named(estimator, bags, y, message):
    with pytest.raises(NotFittedError):
        clone(estimator).predict(bags)
    with pytest.raises(ValueError, match=message):
        clone(estimator).fit(bags, y)


@every_estimator
@pytest.mark.filterwarnings("ignore:.*(different instances|distinct clusters)")
@pytest.mark.parametrize(
    "bags", [[[[0.0]], [[1.0]]], [[[1.0, 1.0]] * 2] * 2, [[], [[1.0, 2.0]]], [[[1.0, 2.0]], []]]
)
def test_the_least_data_gives_scores_or_a_reason(estimator, bags):
    try:
        scores = clone(estimator).fit(bags, [0, 1]).predict_proba(bags)
    except EarmarkError as error:
        assert any(cause in str(error) for cause in ("lower smallest_cluster", "no concept", "is empty"))
    else:
        assert scores.shape == (2, 2) and np.isfinite(scores).all()


@pytest.mark.parametrize("entry", BASELINES.values(), ids=BASELINES)
def test_a_baseline_can_be_cancelled_and_answers_a_label_with_one_class(entry):
    bags, log = make_bags("AB" * 10), Log()
    truth = np.array([[1, 0, 1], [0, 0, 1]] * 10, np.int8)
    assert build(entry.factory).fit(bags, truth).predict(bags)[:, 1:].tolist() == [[0, 1]] * 20
    log.cancel()
    with pytest.raises(Cancelled):
        build(entry.factory).learn(TrainingSet.of_features(bags, truth), log)


def test_whatever_the_catalogue_offers_for_bags_is_public_and_checks_its_settings():
    entries = [*BASELINES.values(), *CATALOGUE["concepts"].values(), CATALOGUE["operator"]["faria"]]
    assert all(getattr(earmark.engine, entry.factory.__name__) is entry.factory for entry in entries)
    for entry in BASELINES.values():
        for setting in entry.settings:
            with pytest.raises(ValueError, match=f"{setting.key} must be"):
                entry.factory(**{setting.key: "wrong"}).fit(make_bags("AB"), [0, 1])
