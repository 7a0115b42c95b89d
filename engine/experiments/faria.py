"""Faria et al. (2014): table 2, and what the bag operator does."""

import numpy as np
from scipy.stats import binomtest
from threadpoolctl import threadpool_limits

from ..catalogue import BASELINES, choose_baseline
from ..classifier.bag_operator import BagOperator
from ..core.grading import fires
from ..core.training_set import TrainingSet
from ..evaluation.baseline_scores import BaselineFolds
from ..evaluation.folds import balanced_folds
from ..reports.plots.kinds import Bars
from ..runtime.threads import ordered_map
from .result import Claim, Comparison, Reproduction
from .trials import ExperimentRunner

_SETS = {
    "MUSK1": ("musk1", "clean1.data"),
    **{name: ("andrews", f"{name.lower()}_100x100_matlab.mat") for name in ("Elephant", "Tiger", "Fox")},
}
_CITATION, _FILTERED = "citation-knn", "Citation-kNN, operator"
_TABLE_2 = {
    "dd": (0.866, 0.785, 0.750, 0.620),
    "em-dd": (0.869, 0.760, 0.745, 0.570),
    _CITATION: (0.902, 0.772, 0.765, 0.540),
    _FILTERED: (0.913, 0.801, 0.810, 0.565),
    "mi-svm": (0.750, 0.780, 0.825, 0.470),
    "apr": (0.860, 0.710, 0.550, 0.580),
}


def table_2(runner: ExperimentRunner) -> Reproduction:
    """Cross-validate six methods on four sets, beside the accuracies in the paper's table 2."""
    sets = _read_sets(runner)
    cells = [(name, method) for method in _TABLE_2 for name in sets]
    ten_folds = {(name, method): runner.quick and method != _CITATION for name, method in cells}
    runner.progress.stage(
        "Leaving bags out", sum(10 if ten_folds[cell] else len(sets[cell[0]].bags) for cell in cells)
    )
    with threadpool_limits(1, "blas"):
        right = ordered_map(
            lambda cell: _rightly_predicted(runner, sets[cell[0]], cell[1], ten_folds[cell]), cells
        )
        ours = {cell: float(mask.mean()) for cell, mask in zip(cells, right, strict=True)}
    titles = {method: BASELINES[method].title if method in BASELINES else method for method in _TABLE_2}
    figures, claims = [], []
    for method, row in _TABLE_2.items():
        published = dict(zip(sets, row, strict=True))
        figures += [
            Comparison(
                f"{titles[method]}, {name}",
                ours[name, method],
                published[name],
                _always_absent_accuracy(training),
            )
            for name, training in sets.items()
        ]
        short = [name for name in sets if ours[name, method] < published[name] - 0.0505]
        claims.append(
            Claim(
                f"{titles[method]} is within 5 points, or better",
                not short,
                f"not on {', '.join(short)}" if short else "",
            )
        )
    best = [
        name
        for name in sets
        if all(ours[name, _FILTERED] > ours[name, other] for other in _TABLE_2 if other != _FILTERED)
    ]
    claims.append(
        Claim("the operator gives the best result on two of the four sets", len(best) >= 2, f"on {len(best)}")
    )
    plots = [
        Bars(
            f"Accuracy on {name}",
            list(titles.values()),
            {
                "Ours": [ours[name, method] for method in _TABLE_2],
                "Published": [row[at] for row in _TABLE_2.values()],
            },
        )
        for at, name in enumerate(sets)
    ]
    scheme = "Ten folds, but leave-one-out for plain Citation-kNN" if runner.quick else "Leave-one-out"
    return Reproduction(f"{scheme}. The operator sees the training bags only.", figures, claims, plots)


def operator(runner: ExperimentRunner) -> Reproduction:
    """Measure what the bag operator removes, and what Citation-kNN gains by it (sections 3 and 4)."""
    sets = _read_sets(runner)
    figures, gains, p_values = [], [], []
    series: dict[str, list[float]] = {
        "No operator": [],
        "Training bags filtered": [],
        "Test bag filtered too": [],
    }
    for at, (name, training) in enumerate(sets.items()):
        leaked, removed = training.thinned(BagOperator(), runner.progress.quiet())
        _, removed_as_printed = training.thinned(BagOperator(strict=True), runner.progress.quiet())
        runner.progress.stage(
            f"Leaving bags out of {name}", 3 * (10 if runner.quick else len(training.features))
        )
        cases = ((training, _CITATION), (training, _FILTERED), (leaked, _CITATION))
        right = [_rightly_predicted(runner, *case, ten_folds=runner.quick) for case in cases]
        plain, filtered, _ = right
        reported = (_TABLE_2[_CITATION][at], _TABLE_2[_FILTERED][at], None)
        figures += [
            Comparison(f"{name}, instances removed", int(sum(map(np.sum, removed)))),
            Comparison(f"{name}, removed by the printed <", int(sum(map(np.sum, removed_as_printed)))),
        ]
        for (title, values), mask, published in zip(series.items(), right, reported, strict=True):
            values.append(float(mask.mean()))
            figures.append(
                Comparison(
                    f"{name}, {title.lower()}", values[-1], published, _always_absent_accuracy(training)
                )
            )
        won, changed = int((filtered & ~plain).sum()), int((filtered != plain).sum())
        gains.append(2 * won - changed)
        p_values.append(binomtest(won, changed).pvalue if changed else 1.0)
    return Reproduction(
        f"Citation-kNN, {'ten folds' if runner.quick else 'leave-one-out'}, α = 0.15, β = 0.85. "
        "Filtering the test bag uses its label.",
        figures,
        [
            Claim(
                "the operator always raises accuracy",
                min(gains) > 0,
                f"bags gained: {', '.join(map(str, gains))}",
            ),
            Claim(
                "some gain is more than chance",
                min(p_values) < 0.05,
                f"McNemar's p is at least {min(p_values):.2f}",
            ),
        ],
        [Bars("Accuracy", list(sets), {**series, "Published, with the operator": _TABLE_2[_FILTERED]})],
    )


def _read_sets(runner: ExperimentRunner) -> dict[str, TrainingSet]:
    return {name: runner.bag_file(*place)[0] for name, place in _SETS.items()}


def _always_absent_accuracy(training: TrainingSet) -> float:
    return float(1 - training.states.mean())


def _rightly_predicted(
    runner: ExperimentRunner, training: TrainingSet, method: str, ten_folds: bool
) -> np.ndarray:
    """Return whether each bag is rightly predicted when it is held out."""
    folds = np.arange(len(training.features))
    folds = balanced_folds(training.states, 10, 0, folds) if ten_folds else folds
    baseline = choose_baseline(_CITATION if method == _FILTERED else method)
    bag_operator = BagOperator() if method == _FILTERED else None
    scores = BaselineFolds(training, folds, operator=bag_operator).scores(baseline, runner.progress)
    return (fires(scores) == training.states)[:, 0]
