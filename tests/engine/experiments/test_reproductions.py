"""The figures that a faithful implementation must give."""

import numpy as np
import pytest

from earmark.engine import BagOperator, EarmarkError, make_toy, reproduce
from earmark.engine.experiments import birds, digits, faria
from earmark.engine.experiments.listing import EXPERIMENTS
from earmark.engine.experiments.trials import ExperimentRunner, published_method
from earmark.engine.synthetic.toys import TOYS
from support.tasks import Log, read_csv


@pytest.fixture(scope="module")
def runner(data):
    return ExperimentRunner(data, False, Log())


def ours(result):
    return {figure.what: figure.ours for figure in result.figures}


@pytest.mark.parametrize("name", TOYS)
def test_each_toy_has_the_bags_that_define_it(name):
    bags, y = make_toy(name, 0, **({} if name == "noisy" else {"sd": 0.01}))
    if name == "noisy":
        assert [(np.hypot(*bag.T) < 0.4).any() for bag in bags] == y.astype(bool).tolist()
        return
    kinds = ["".join(sorted({"N" if row[1] > 0.5 else "AB"[int(row[0] > 0)] for row in bag})) for bag in bags]
    expected = {"trivial": ({"AB"}, {"A"}), "true-xor": ({"AN", "BN"}, {"ABN", "N"})}.get(
        name, ({"A", "B"}, {"AB"})
    )
    assert tuple(set(np.array(kinds)[y == label]) for label in (1, 0)) == expected and y.sum() == 50
    assert name != "imbalance" or kinds.count("A") == 42


@pytest.mark.parametrize(
    "name",
    [
        pytest.param(name, marks=[pytest.mark.slow] if experiment.needs_data else [])
        for name, experiment in EXPERIMENTS.items()
        if name not in ("faria", "digits")
    ],
)
def test_an_experiment_gives_figures_claims_and_plots(name, request, tmp_path):
    result = reproduce(
        name, request.getfixturevalue("data") if EXPERIMENTS[name].needs_data else None, quick=True
    )
    assert result.claims and result.plots and np.isfinite(list(ours(result).values())).all()
    result.chart.save(tmp_path / "a.csv")
    saved = {row["x"]: row["value"] for row in read_csv(tmp_path / "a.csv") if row["series"] == "ours"}
    assert {what: float(value) for what, value in saved.items()} == pytest.approx(ours(result), rel=1e-4)


def test_the_thesis_xor_is_solved_even_by_plain_miles_but_a_true_one_is_not():
    assert [claim.holds for claim in reproduce("xor", quick=True).claims] == [True, True, False]
    found = ours(reproduce("true-xor", quick=True))
    assert found["Accuracy, CRI with k-means"] == 1 and found["Accuracy, Plain MILES"] < 0.8


def test_missing_data_and_a_wrong_name_are_named(tmp_path):
    with pytest.raises(EarmarkError, match=r"miml_birds\.arff: is needed"):
        reproduce("birds", tmp_path)
    with pytest.raises(EarmarkError, match="choose from: trivial, xor"):
        reproduce("nothing")


@pytest.mark.slow
def test_the_birds(runner):
    hundred, many = birds._sweep(runner, [100, 450], *birds._split(runner))
    assert 0.86 <= hundred["accuracy"] <= 0.89 and hundred["macro_f1"] >= 0.29
    assert many["conditions_per_rule"] <= 1.3


@pytest.mark.slow
def test_the_digits(runner):
    def accuracy(features, k, classes, seeds):
        return runner.average(
            published_method("kmeans", k=k), digits._digits(runner, features, classes), seeds
        )["accuracy"]

    assert accuracy("grid", 16, (0, 1), 10) >= 0.96 and accuracy("patches", 20, (0, 1), 10) >= 0.86
    assert accuracy("patches", 20, range(10), 2) == pytest.approx(0.787, abs=0.03)


@pytest.mark.slow
def test_citation_knn_and_the_operator_on_farias_sets(runner):
    sets = faria._read_sets(runner).values()
    assert [faria._rightly_predicted(runner, training, "citation-knn", False).sum() for training in sets] == [
        83,
        165,
        149,
        112,
    ]
    for strict, counts in ((False, [7, 652, 379, 532]), (True, [7, 0, 0, 0])):
        removed = (
            BagOperator(strict=strict).choose(training.features, training.states, Log()) for training in sets
        )
        assert [np.concatenate(masks).sum() for masks in removed] == counts


@pytest.mark.slow
@pytest.mark.parametrize(
    ("method", "least"), [("dd", 0.82), ("em-dd", 0.8), ("mi-svm", 0.81), ("apr", 0.79), ("miles", 0.83)]
)
def test_the_other_baselines_learn_musk(runner, method, least):
    assert faria._rightly_predicted(runner, faria._read_sets(runner)["MUSK1"], method, True).mean() > least
