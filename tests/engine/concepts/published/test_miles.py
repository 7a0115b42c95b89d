"""MILES as a concept detector: its solvers, its settings and its memory."""

import tracemalloc

import numpy as np
import pytest
from scipy.optimize import linprog
from scipy.special import expit

from earmark.engine import MILES, CRIClassifier, EarmarkError, KMeansConcepts, MilesConcepts, Prism, make_toy
from earmark.engine.concepts.published.sparse_weights import sparse_weights
from earmark.engine.core.training_set import TrainingSet
from support.tasks import Log


@pytest.fixture(scope="module")
def problem():
    random = np.random.default_rng(0)
    table = random.random((70, 400))
    positive = table[:, 3] - table[:, 250] + random.normal(0, 0.2, 70) > 0.2
    return table, positive, np.where(positive, 0.5 / positive.sum(), 0.5 / (~positive).sum())


def fitted(detector, bags, y):
    detector.fit(TrainingSet.of_features(bags, np.asarray(y, np.int8)[:, None]), Log())
    return detector


def test_the_working_set_reaches_the_optimum_of_the_whole_linear_programme(problem):
    table, positive, costs = problem
    signs = np.where(positive, 1, -1)[:, None]
    whole = linprog(
        np.concatenate([np.full(800, 0.01), [0], costs]),
        -np.hstack([signs * table, -signs * table, signs, np.eye(70)]),
        -np.ones(70),
        bounds=[(0, None)] * 800 + [(None, None)] + [(0, None)] * 70,
    )
    weights, intercept, _ = sparse_weights(*problem, 0.01, "lp", Log())
    loss = (
        costs @ np.maximum(0, 1 - signs[:, 0] * (table @ weights + intercept)) + 0.01 * np.abs(weights).sum()
    )
    assert loss == pytest.approx(whole.fun, rel=2e-3)


def test_the_logistic_weights_meet_the_conditions_for_an_optimum(problem):
    table, positive, costs = problem
    weights, intercept, critical_penalty = sparse_weights(*problem, 0.02, "logistic", Log())
    pull = (costs * (positive - expit(table @ weights + intercept))) @ (table - costs @ table)
    assert weights[3] > 0 > weights[250] and np.abs(pull).max() < 0.0205
    assert pull[weights != 0] == pytest.approx(0.02 * np.sign(weights[weights != 0]), abs=5e-4)
    assert [
        sparse_weights(*problem, f * critical_penalty, "logistic", Log()).weights.any() for f in (0.9, 1.1)
    ] == [
        True,
        False,
    ]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    "detector",
    [KMeansConcepts(2), MilesConcepts(), MilesConcepts(0.5, penalty=0.1, solver="logistic")],
    ids=str,
)
def test_xor_gives_exactly_two_rules_and_only_absences_without_the_zero_bag(detector, seed):
    model = CRIClassifier(detector, Prism(), seed).fit(*make_toy("xor", seed))
    assert [[c.present for c in rule.conditions] for rule in model.rules_] == [[True, False]] * 2
    assert model.score(*make_toy("xor", seed + 10)) >= 0.99
    assert model.predict([[], [[-1, 0]], [[1, 0]], [[-1, 0], [1, 0]]]).tolist() == [0, 1, 1, 0]
    model.set_params(rules=Prism(zero_bag=False)).fit(*make_toy("xor", seed))
    assert [[c.present for c in rule.conditions] for rule in model.rules_] == [[False]] * 2
    assert model.predict([[], [[-1, 0]], [[1, 0]], [[-1, 0], [1, 0]]]).tolist() == [1, 1, 1, 0]


def test_a_concept_reaches_to_sigma_unless_it_has_a_radius_of_its_own():
    toy = make_toy("trivial", 0)
    for radius, reach in ((None, 0.5), (0.2, 0.2)):
        detector = fitted(MilesConcepts(0.5, radius=radius), *toy)
        centre = detector.outlines().centres[0]
        assert np.abs(np.concatenate(toy[0]) - centre).sum(axis=1).min() < 1e-9
        assert (detector.match(centre + reach * np.diag([0.99, 1.01]))[:, 0] > 0.5).tolist() == [
            True,
            False,
        ]


def test_each_instance_can_take_its_width_from_its_neighbours():
    bags, y = make_toy("trivial", 0)
    centres, widths = fitted(MilesConcepts(neighbours=40), bags, y).outlines()
    distances = np.sort(np.linalg.norm(np.concatenate(bags) - centres[:, None], axis=2))
    assert widths[:, 0] == pytest.approx(distances[:, 1:41].mean(axis=1), abs=1e-6)


def test_binary_similarity_is_flat_within_sigma():
    toy, probes = make_toy("trivial", 0), [[[-1, 0], [1, 0]], [[-1, 0], [1.05, 0]]]
    spreads = [
        np.ptp(MILES(1, similarity=kind).fit(*toy).predict_proba(probes)[:, 1])
        for kind in ("binary", "gaussian")
    ]
    assert spreads[0] == 0 < spreads[1]


def test_class_weights_keep_a_rare_label_and_fitted_radii_find_a_small_concept():
    bags, y = make_toy("trivial", 0, bags=400)
    rows = np.append(np.flatnonzero(y)[:2], np.flatnonzero(1 - y))
    rare = [bags[row] for row in rows], y[rows]
    assert MILES(penalty=0.03).fit(*rare).score(bags, y) > 0.8
    with pytest.raises(EarmarkError, match="lower penalty"):
        MILES(penalty=0.03, balanced=False).fit(*rare)
    model = CRIClassifier(MilesConcepts(fit_radius=True), Prism(), 0).fit(*make_toy("noisy", 0))
    assert model.score(*make_toy("noisy", 1)) > 0.9


@pytest.mark.parametrize("solver", ["lp", "logistic"])
@pytest.mark.parametrize(
    ("settings", "advice"),
    [
        ({"penalty": 5}, "lower penalty from 5 to about 0"),
        ({"sigma": 1e-4}, "raise sigma"),
        ({"sigma": 1e3}, "lower sigma"),
    ],
)
def test_with_no_concept_it_says_which_setting_to_move(solver, settings, advice):
    with pytest.raises(EarmarkError, match=f"MILES selected no concept; {advice}"):
        CRIClassifier(MilesConcepts(solver=solver, **{"penalty": 0.02, **settings})).fit(*make_toy("xor", 0))


def test_memory_does_not_grow_with_the_square_of_the_instances():
    bags, y = make_toy("trivial", 0, bags=300)
    bags = [np.tile(bag, (50, 1)) for bag in bags]  # 100,000 instances, whose distances would fill 80 GB.
    tracemalloc.start()
    try:
        model = MILES(candidates=500, random_state=0).fit(bags, y)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 120e6 and model.score(*make_toy("trivial", 1)) == 1
