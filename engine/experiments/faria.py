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
from .result import Claim, Figure, Reproduction
from .trials import Bench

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


def table_2(bench: Bench) -> Reproduction:
    sets = _sets(bench)
    cells = [(name, method) for method in _TABLE_2 for name in sets]
    ten = {(name, method): bench.quick and method != _CITATION for name, method in cells}
    bench.progress.stage(
        "Leaving bags out", sum(10 if ten[cell] else len(sets[cell[0]].bags) for cell in cells)
    )
    with threadpool_limits(1, "blas"):
        right = ordered_map(lambda cell: _right(bench, sets[cell[0]], cell[1], ten[cell]), cells)
        ours = {cell: float(its.mean()) for cell, its in zip(cells, right, strict=True)}
    titles = {method: BASELINES[method].title if method in BASELINES else method for method in _TABLE_2}
    figures, claims = [], []
    for method, row in _TABLE_2.items():
        theirs = dict(zip(sets, row, strict=True))
        figures += [
            Figure(f"{titles[method]}, {n}", ours[n, method], theirs[n], _absent(its))
            for n, its in sets.items()
        ]
        short = [name for name in sets if ours[name, method] < theirs[name] - 0.0505]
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
    scheme = "Ten folds, but leave-one-out for plain Citation-kNN" if bench.quick else "Leave-one-out"
    return Reproduction(f"{scheme}. The operator sees the training bags only.", figures, claims, plots)


def operator(bench: Bench) -> Reproduction:
    sets, figures, gains, chances = _sets(bench), [], [], []
    series: dict[str, list[float]] = {
        "No operator": [],
        "Training bags filtered": [],
        "Test bag filtered too": [],
    }
    for at, (name, whole) in enumerate(sets.items()):
        leaked, removed = whole.thinned(BagOperator(), bench.progress.quiet())
        _, removed_as_printed = whole.thinned(BagOperator(strict=True), bench.progress.quiet())
        bench.progress.stage(f"Leaving bags out of {name}", 3 * (10 if bench.quick else len(whole.features)))
        cases = ((whole, _CITATION), (whole, _FILTERED), (leaked, _CITATION))
        plain, filtered, _ = right = [_right(bench, *case, bench.quick) for case in cases]
        reported = (_TABLE_2[_CITATION][at], _TABLE_2[_FILTERED][at], None)
        figures += [
            Figure(f"{name}, instances removed", int(sum(map(np.sum, removed)))),
            Figure(f"{name}, removed by the printed <", int(sum(map(np.sum, removed_as_printed)))),
        ]
        for (title, values), its, theirs in zip(series.items(), right, reported, strict=True):
            values.append(float(its.mean()))
            figures.append(Figure(f"{name}, {title.lower()}", values[-1], theirs, _absent(whole)))
        won, changed = int((filtered & ~plain).sum()), int((filtered != plain).sum())
        gains.append(2 * won - changed)
        chances.append(binomtest(won, changed).pvalue if changed else 1.0)
    return Reproduction(
        f"Citation-kNN, {'ten folds' if bench.quick else 'leave-one-out'}, α = 0.15, β = 0.85. "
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
                min(chances) < 0.05,
                f"McNemar's p is at least {min(chances):.2f}",
            ),
        ],
        [Bars("Accuracy", list(sets), {**series, "Published, with the operator": _TABLE_2[_FILTERED]})],
    )


def _sets(bench: Bench) -> dict[str, TrainingSet]:
    return {name: bench.bag_file(*place)[0] for name, place in _SETS.items()}


def _absent(whole: TrainingSet) -> float:
    return float(1 - whole.states.mean())


def _right(bench: Bench, whole: TrainingSet, method: str, ten_folds: bool) -> np.ndarray:
    """Whether each bag is rightly predicted when it is held out."""
    folds = np.arange(len(whole.features))
    folds = balanced_folds(whole.states, 10, 0, folds) if ten_folds else folds
    baseline, filter_ = (
        (choose_baseline(_CITATION), BagOperator())
        if method == _FILTERED
        else (choose_baseline(method), None)
    )
    scores = BaselineFolds(whole, folds, operator=filter_).scores(baseline, bench.progress)
    return (fires(scores) == whole.states)[:, 0]
