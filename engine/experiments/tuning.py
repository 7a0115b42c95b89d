"""Thesis appendix D: how the detectors' settings bear on the trivial and XOR toys."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ..catalogue import Method
from ..reports.plots.kinds import Lines
from .result import Claim, Figure, Reproduction
from .toy_problems import SETUP, plain_miles, toy
from .trials import Bench, Figures, column, published

_TOYS = {"Trivial": "trivial", "XOR": "xor"}
_PENALTIES = [0.001, 0.003, 0.01, 0.03, 0.06, 0.1, 0.12, 0.14, 0.17, 0.2, 0.232, 0.26, 0.3, 1]
_SIGMAS = [0.01, 0.03, 0.1, 0.2, 0.35, 0.5, 0.75, 1, 1.2, 1.5, 1.8, 2.5, 4]
_SHOWN = {
    "concepts": "Concepts found",
    "concepts_used": "Concepts in the rules",
    "accuracy": "Accuracy of the rules",
}
Swept = dict[str, list[Figures]]


def penalty(bench: Bench) -> Reproduction:
    found = _sweep(bench, _PENALTIES, lambda value: published("miles", sigma=0.5, penalty=value))
    safe = _PENALTIES.index(0.01)
    figures = [
        Figure(f"Largest λ tried that finds concepts, {name}", _last(_PENALTIES, found[name]), edge)
        for name, edge in (("Trivial", 0.232), ("XOR", 0.1336))
    ]
    pruned = [found[name][safe]["concepts_used"] for name in _TOYS]
    return Reproduction(
        _setup(bench, "σ = 0.5. The loss is a mean, not the sum that is printed."),
        figures + _accuracies(found, safe, "λ = 0.01"),
        [
            Claim("no concept is found at λ = 1", all(its[-1]["concepts"] == 0 for its in found.values())),
            Claim(
                "at a low λ, Prism keeps one concept, or two for XOR",
                bool(np.allclose(pruned, [1, 2], atol=0.25)),
            ),
        ],
        _plots("λ", _PENALTIES, found),
    )


def sigma(bench: Bench) -> Reproduction:
    found = _sweep(bench, _SIGMAS, lambda value: published("miles", sigma=value))
    plain = _sweep(bench, _SIGMAS, lambda value: plain_miles(published("miles", sigma=value)))
    best, middle = max(column(plain["XOR"])), _SIGMAS.index(0.5)
    peaked = all(
        its[middle]["accuracy"] > max(its[0]["accuracy"], its[-1]["accuracy"]) + 0.1 for its in found.values()
    )
    early = min(found["Trivial"][_SIGMAS.index(value)]["accuracy"] for value in (1, 1.2))
    return Reproduction(
        _setup(bench, "λ = 0.01."),
        [
            *_accuracies(found, middle, "σ = 0.5"),
            Figure("Best accuracy of plain MILES, XOR", best, None, 0.5),
        ],
        [
            Claim("the rules fail when σ is too small or too large", peaked),
            Claim(
                "they fail from about σ = 1",
                early < 0.9,
                "where depends on the blobs' distance, which is not given",
            ),
            Claim("plain MILES never reaches 1 on XOR", best < 1),
        ],
        [*_plots("σ", _SIGMAS, found), _plots("σ", _SIGMAS, plain, accuracy="Accuracy of plain MILES")[0]],
    )


def neighbours(bench: Bench) -> Reproduction:
    counts = [1, 3, 10, 30, 100, 200, 300, 400, 500, 600]
    found = _sweep(bench, counts, lambda value: published("miles", neighbours=value))
    accuracy, (train, _) = column(found["XOR"]), toy("xor")(0)
    fixed = bench.average(published("miles", sigma=0.5), toy("xor"), 5)["accuracy"]
    widths = []
    for count in counts:
        bank = bench.learn(published("miles", neighbours=count, penalty=1e-4), train).bank
        outlines = bank.detectors[bank.newest].outlines()
        widths.append(
            float(outlines.half_widths.mean()) if outlines and outlines.half_widths is not None else None
        )
    enough = next(count for count, its in zip(counts, accuracy, strict=True) if its >= max(accuracy) - 0.005)
    return Reproduction(
        _setup(bench, "λ = 0.01. A training set has about 675 instances."),
        [
            Figure("Best accuracy with a σ for each instance, XOR", max(accuracy), None, 0.5),
            Figure("Accuracy with σ = 0.5, XOR", fixed, None, 0.5),
            Figure("Fewest neighbours that do as well as any", enough),
        ],
        [
            Claim("a σ for each instance is no better than one for all", max(accuracy) <= fixed + 0.01),
            Claim("it does best only with most instances as neighbours", enough > 675 / 2),
        ],
        [
            *_plots("Neighbours", counts, found),
            Lines("Mean σ of the concepts", "Neighbours", counts, {"XOR": widths}, True),
        ],
    )


def binary(bench: Bench) -> Reproduction:
    by_penalty = _sweep(
        bench, _PENALTIES, lambda value: published("miles", similarity="binary", sigma=0.5, penalty=value)
    )
    by_sigma = _sweep(bench, _SIGMAS, lambda value: published("miles", similarity="binary", sigma=value))
    gaussian = _sweep(bench, _PENALTIES, lambda value: published("miles", sigma=0.5, penalty=value))["XOR"]
    strict, safe = by_penalty["XOR"], _PENALTIES.index(0.01)
    edges = [_last(_PENALTIES, its) for its in (strict, gaussian)]
    return Reproduction(
        _setup(bench, "σ = 0.5 while λ moves, and λ = 0.01 while σ does."),
        [
            *_accuracies(by_penalty, safe, "σ = 0.5"),
            Figure("Concepts, binary, XOR", strict[safe]["concepts"], 50),
            Figure("Concepts, Gaussian, XOR", gaussian[safe]["concepts"]),
        ],
        [
            Claim(
                "it finds concepts up to a larger λ", edges[0] > edges[1], f"{edges[0]} against {edges[1]}"
            ),
            Claim("it finds many more concepts", strict[safe]["concepts"] > 1.5 * gaussian[safe]["concepts"]),
            Claim("its rules are slightly better", strict[safe]["accuracy"] > gaussian[safe]["accuracy"]),
        ],
        [*_plots("λ", _PENALTIES, by_penalty), *_plots("σ", _SIGMAS, by_sigma)],
    )


def clusters(bench: Bench) -> Reproduction:
    counts = [1, 2, 3, 4, 6, 8, 12, 16, 24]
    found = _sweep(bench, counts, lambda value: published("kmeans", k=value, starts=1))
    worst = {name: min(column(its)[1:]) for name, its in found.items()}
    return Reproduction(
        _setup(bench, "One k-means start."),
        [
            *_accuracies(found, 1, "k = 2", 1),
            *(Figure(f"Worst from k = 2 on, {n}", its, 1, 0.5) for n, its in worst.items()),
        ],
        [
            Claim(
                "a larger k puts more concepts in the rules",
                all(its[-1]["concepts_used"] > its[1]["concepts_used"] for its in found.values()),
            ),
            Claim(
                "accuracy stays at 1 from k = 2 on",
                min(worst.values()) >= 0.99,
                "small bags miss parts of a split blob" * (min(worst.values()) < 0.99),
            ),
        ],
        _plots("k", counts, found)[1:],
    )


def _setup(bench: Bench, settings: str) -> str:
    return f"{settings} {SETUP.format(seeds=len(bench.seeds(5)))}"


def _sweep(bench: Bench, values: Sequence[float], method: Callable[[Any], Method | str]) -> Swept:
    return {
        name: bench.averages(name, [(method(value), toy(key)) for value in values])
        for name, key in _TOYS.items()
    }


def _last(values: Sequence[float], found: Sequence[Figures]) -> float:
    return max((value for value, its in zip(values, found, strict=True) if its["concepts"] >= 0.5), default=0)


def _accuracies(found: Swept, at: int, where: str, reported: float | None = None) -> list[Figure]:
    return [
        Figure(f"Accuracy at {where}, {n}", its[at]["accuracy"], reported, its[at]["always_absent"])
        for n, its in found.items()
    ]


def _plots(setting: str, values: Sequence[float], found: Swept, **titles: str) -> list[Lines]:
    plots = []
    for key, title in (titles or _SHOWN).items():
        series = {name: column(its, key) for name, its in found.items()}
        series |= {"Always absent": column(found["XOR"], "always_absent")} if key == "accuracy" else {}
        plots.append(Lines(f"{title}, by {setting}", setting, values, series, True))
    return plots
