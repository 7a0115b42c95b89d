"""The default concept detector, on bags with planted kinds of instance."""

import numpy as np
import pytest
from scipy.io import loadmat
from sklearn.model_selection import StratifiedKFold, cross_val_score

from earmark.engine import CallTypeConcepts, CRIClassifier, Prism
from support.planted import bag_of


def bags_of(kinds, seed):
    random = np.random.default_rng(seed)
    return [bag_of("".join(letter * random.integers(1, 4) for letter in kind), random) for kind in kinds]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("kinds", "y", "sizes"),
    [
        (["AN", "N", "BN", "ABN"], [1, 0, 0, 1], [1]),
        (["AN", "BN", "N", "MN"], [1, 1, 0, 0], [1, 1]),
        (["ABN", "AN", "BN", "N"], [1, 0, 0, 0], [2]),
        (["A", "B", "AB", "AB"], [1, 1, 0, 0], [2, 2]),
        (["AN", "BN", "ABN", "N"], [1, 1, 0, 0], [2, 2]),
    ],
    ids=["one", "or", "and", "nand", "xor"],
)
def test_the_defaults_write_just_the_planted_rules(kinds, y, sizes, seed):
    model = CRIClassifier(random_state=seed).fit(bags_of(kinds * 25, seed), y * 25)
    assert model.score(bags_of(kinds * 50, seed + 10), y * 50) >= 0.97
    assert [len(rule.conditions) for rule in model.rules_] == sizes


def test_a_rare_call_is_found_among_many_commoner_sounds():
    random = np.random.default_rng(0)
    call, others = random.normal(size=20), random.normal(size=(60, 20))

    def survey(size):
        y = np.arange(size) % 20 == 0
        kinds = [np.vstack([others[random.choice(60, 12)], *[call] * int(present)]) for present in y]
        return [kind + random.normal(0, 0.4, kind.shape) for kind in kinds], y

    model = CRIClassifier(random_state=0).fit(*survey(200))
    bags, y = survey(400)
    assert (model.predict(bags) != y).sum() <= 2
    (evidence,) = model.explain(bags[0])
    assert {instance for _, _, instance, _ in evidence.supporting()} == {12}


@pytest.mark.parametrize("rules", [None, Prism()])
@pytest.mark.parametrize(
    ("bags", "y"),
    [
        ([[[0.0]], [[1.0]]], [1, 0]),
        ([[[0.0, 5]], [[1.0, 5]], [[1.1, 5]], []], [1, 0, 0, 0]),
        ([[[0.0]], [[0.1]], [[3.0]]] * 2, [1, 1, 0] * 2),
    ],
)
def test_a_handful_of_bags_is_enough_to_learn_from(bags, y, rules):
    assert CRIClassifier(CallTypeConcepts(), rules, 0).fit(bags, y).predict(bags).tolist() == y


def test_degenerate_labels_and_features_give_no_rule_rather_than_an_error():
    model = CRIClassifier(random_state=0).fit([[[1.0, 1.0]]] * 11 + [[]], np.eye(12)[:, [11]] * [1, 0])
    assert not model.rules_ and not model.predict([[[1.0, 1.0]], []]).any()
    assert CRIClassifier(random_state=0).fit([[[1.0]]] * 12, [0, 1] * 6).predict_proba([[[1.0]]]).shape == (
        1,
        2,
    )


@pytest.mark.slow
@pytest.mark.slow
def test_it_beats_chance_on_bags_that_are_not_birds(data):
    content = loadmat(data / "andrews" / "elephant_100x100_matlab.mat")
    features, bag = content["features"].toarray(), content["bag_ids"].ravel()
    labels = content["labels"].toarray().ravel() > 0
    bags, y = zip(*((features[bag == b], labels[bag == b].any()) for b in np.unique(bag)), strict=True)
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    assert cross_val_score(CRIClassifier(random_state=0), list(bags), np.array(y), cv=folds).mean() > 0.7


def test_the_units_of_the_features_do_not_matter():
    bags, y = bags_of(["AN", "BN", "N", "AB"] * 15, 0), [1, 0, 0, 1] * 15
    rescaled = [np.column_stack([bag[:, 0] + 1e9, bag[:, 1] * 1e-60, np.ones(len(bag))]) for bag in bags]
    assert CRIClassifier(random_state=0).fit(rescaled[:40], y[:40]).score(rescaled[40:], y[40:]) == 1
