"""`CRIClassifier` as a scikit-learn estimator: its rules, explanations and errors."""

import pickle

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

import earmark.engine
from earmark.engine import CRIClassifier, KMeansConcepts, Prism
from earmark.engine.catalogue import CATALOGUE

CENTRES = {"A": (-1, 0), "B": (1, 0), "N": (0, 2)}


def make_bags(kinds, seed=0):
    random = np.random.default_rng(seed)
    return [
        np.vstack([random.normal(CENTRES[k], 0.12, (random.integers(1, 4), 2)) for k in kind])
        for kind in kinds
    ]


def classifier(k, seed=0):
    return CRIClassifier(concepts=KMeansConcepts(k=k), rules=Prism(), random_state=seed)


def xor(seed=0):
    return make_bags(["A", "B", "AB", "AB"] * 25, seed), np.array([1, 1, 0, 0] * 25)


@pytest.mark.parametrize("seed", range(5))
def test_the_xor_toy_gives_exactly_its_two_rules(seed):
    model = classifier(2, seed).fit(*xor(seed))
    assert sorted(rule.text for rule in model.rules_) == [
        "C1 is present, and C2 is absent",
        "C2 is present, and C1 is absent",
    ]
    assert [(rule.label, rule.support, rule.precision) for rule in model.rules_] == [(1, 25, 1.0)] * 2
    assert model.score(*xor(seed + 10)) == 1
    assert "1 if C1 is present, and C2 is absent (support 25, precision 1.00)" in str(model.rules_)


def test_explain_names_the_instances_that_meet_and_veto_each_condition():
    model = classifier(2).fit(*xor())
    (evidence,) = model.explain([[-1.3, 0.2], [1, 0], [-1, 0]])
    assert not evidence.present and evidence.supporting() == []
    parts = {
        tuple((c.condition.present, c.met, c.instances) for c in rule.conditions) for rule in evidence.rules
    }
    assert parts == {
        ((True, True, (2, 0)), (False, False, (1,))),
        ((True, True, (1,)), (False, False, (2, 0))),
    }
    (evidence,) = model.explain([[1, 0]])
    assert evidence.present and [instance for _, _, instance, _ in evidence.supporting()] == [0]


@pytest.mark.parametrize("concepts", CATALOGUE["concepts"].values())
@pytest.mark.parametrize("rules", CATALOGUE["rules"].values())
def test_every_method_predicts_exactly_what_its_printed_rules_say(concepts, rules):
    random = np.random.default_rng(1)
    bags = [random.random((random.integers(0, 6), 3)) for _ in range(120)]
    y = random.random((80, 3)) < 0.3
    presence_only = {"counts": False} if "counts" in rules.factory().get_params() else {}
    model = CRIClassifier(concepts.factory(), rules.factory(**presence_only), 0).fit(bags[:80], y)
    predicted, scores = model.predict(bags), model.predict_proba(bags)
    assert (
        predicted.any() and np.array_equal(predicted, scores > 0.5) and ((scores >= 0) & (scores <= 1)).all()
    )
    for bag, row, present, score in zip(bags, model.concept_matrix(bags), predicted, scores, strict=True):
        has = dict(zip(model.concept_ids_, row, strict=True))
        fired = {r.label for r in model.rules_ if all(has[c.concept] == c.present for c in r.conditions)}
        assert fired == set(np.flatnonzero(present)) == {e.label for e in model.explain(bag) if e.present}
        assert [evidence.score for evidence in model.explain(bag)] == pytest.approx(score)
    assert clone(model).fit(bags[:80], y).rules_ == model.rules_
    assert np.array_equal(pickle.loads(pickle.dumps(model)).predict_proba(bags), scores)


def test_boolean_classes_come_back_as_booleans():
    bags, y = xor()
    model = classifier(2).fit(bags, y == 1)
    assert model.predict(bags).tolist() == (y == 1).tolist() and model.predict(bags).dtype == bool
    assert np.array_equal(model.predict_proba(bags).argmax(axis=1), y)


def test_other_classes_each_get_rules_and_a_tie_goes_to_the_commoner():
    kinds = ["A"] * 5 + ["B"] * 9 + ["N"] * 6
    model = classifier(3).fit(make_bags(kinds), kinds)
    assert [rule.label for rule in model.rules_] == ["A", "B", "N"]
    bags = [*make_bags(["N", "A"], 1), []]
    assert model.predict(bags).tolist() == ["N", "A", "B"]
    assert model.predict_proba(bags).sum(axis=1) == pytest.approx(1)


def test_unchecked_bags_shape_neither_concepts_nor_rules():
    bags, y = xor()
    y = y[:, None].astype(float)
    with_outlier = classifier(2).fit([*bags, np.full((9, 2), 1e3)], np.vstack([y, [np.nan]]))
    assert np.array_equal(with_outlier.predict_proba(bags), classifier(2).fit(bags, y).predict_proba(bags))


def test_features_are_scaled_and_a_constant_one_is_ignored():
    bags, y = xor()
    random = np.random.default_rng(0)
    stretched = [
        np.column_stack([bag[:, 0] * 1e-4, random.normal(0, 1e4, len(bag)), np.ones(len(bag))])
        for bag in bags
    ]
    assert classifier(2).fit(stretched, y).score([bag * [1, 1, 1e9] for bag in stretched], y) == 1


def test_it_works_inside_scikit_learn():
    bags, y = make_bags(["AN", "BN", "ABN", "N"] * 15), [1, 1, 0, 0] * 15
    search = GridSearchCV(classifier(1), {"concepts__k": [1, 3]}, cv=3).fit(bags, y)
    assert (search.best_params_, search.best_score_) == ({"concepts__k": 3}, 1)
    pipeline = make_pipeline(FunctionTransformer(lambda bags: [2 * bag for bag in bags]), classifier(3))
    assert cross_val_score(pipeline, bags, y, cv=3, scoring="roc_auc").tolist() == [1, 1, 1]


def test_more_concepts_than_instances_warns_and_goes_on():
    with pytest.warns(UserWarning, match="k = 2 was used"):
        model = classifier(50).fit([[[0.0]], [[1.0]], [[1.0]]], [1, 0, 0])
    assert model.predict([[[0.1]], [[0.9]]]).tolist() == [1, 0]


@pytest.mark.parametrize(
    ("bags", "y", "message"),
    [
        ([[[0, 1]], [[0, np.nan]]], [0, 1], "bag 1, instance 0, feature 1 is nan"),
        ([[[0, 1]], [[0]]], [0, 1], "bag 1 has 1 features"),
        ([[[0, 1], [0]], [[0, 1]]], [0, 1], "bag 0 is not a rectangular"),
        ([[0, 1], [1, 0]], [0, 1], "bag 0 has shape"),
        ([[[0]], [[1]]], [1, 1], "only one class"),
        ([[[0]], [[1]]], [1, np.nan], "missing values"),
        ([[[0]], [[1]]], [1], "there are 2 bags"),
        ([[[0]], [[1]]], [[2], [0]], "only 0, 1 and NaN"),
        ([[[0]], [[1]]], [[np.nan], [np.nan]], "unchecked"),
        ([[], []], [0, 1], "every training bag is empty"),
    ],
)
def test_bad_input_is_named(bags, y, message):
    with pytest.raises(ValueError, match=message):
        classifier(2).fit(bags, y)


def test_misuse_is_named():
    with pytest.raises(NotFittedError):
        classifier(2).predict([[[0, 0]]])
    with pytest.raises(ValueError, match="k must be a whole number"):
        classifier(0).fit(*xor())


def test_every_public_name_can_be_imported():
    assert [
        getattr(earmark.engine, name).__name__ for name in earmark.engine.__all__
    ] == earmark.engine.__all__
