"""Thesis appendix D: how the detectors' settings bear on the trivial and XOR toys."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ..catalogue import Method
from ..reports.plots.kinds import Lines
from .result import Claim, Comparison, Reproduction
from .toy_problems import describe_setup, plain_miles, toy
from .trials import ExperimentRunner, MeanFigures, published_method, series_of

_SEEDS = 5
_TOYS = {"Trivial": "trivial", "XOR": "xor"}
_PENALTIES = [0.001, 0.003, 0.01, 0.03, 0.06, 0.1, 0.12, 0.14, 0.17, 0.2, 0.232, 0.26, 0.3, 1]
_SIGMAS = [0.01, 0.03, 0.1, 0.2, 0.35, 0.5, 0.75, 1, 1.2, 1.5, 1.8, 2.5, 4]
_SHOWN = {
    "concepts": "Concepts found",
    "concepts_used": "Concepts in the rules",
    "accuracy": "Accuracy of the rules",
}
SweepByToy = dict[str, list[MeanFigures]]


def penalty(runner: ExperimentRunner) -> Reproduction:
    """Sweep MILES's λ, to see where it stops finding concepts (thesis D.1)."""
    found = _sweep(runner, _PENALTIES, lambda value: published_method("miles", sigma=0.5, penalty=value))
    safe = _PENALTIES.index(0.01)
    figures = [
        Comparison(
            f"Largest λ tried that finds concepts, {name}",
            _largest_with_concepts(_PENALTIES, found[name]),
            edge,
        )
        for name, edge in (("Trivial", 0.232), ("XOR", 0.1336))
    ]
    pruned = [found[name][safe]["concepts_used"] for name in _TOYS]
    return Reproduction(
        describe_setup(runner, "σ = 0.5. The loss is a mean, not the sum that is printed.", _SEEDS),
        figures + _accuracies(found, safe, "λ = 0.01"),
        [
            Claim(
                "no concept is found at λ = 1", all(sweep[-1]["concepts"] == 0 for sweep in found.values())
            ),
            Claim(
                "at a low λ, Prism keeps one concept, or two for XOR",
                bool(np.allclose(pruned, [1, 2], atol=0.25)),
            ),
        ],
        _plots("λ", _PENALTIES, found),
    )


def sigma(runner: ExperimentRunner) -> Reproduction:
    """Sweep MILES's σ, for the rules and for plain MILES (thesis D.2)."""
    found = _sweep(runner, _SIGMAS, lambda value: published_method("miles", sigma=value))
    plain = _sweep(runner, _SIGMAS, lambda value: plain_miles(published_method("miles", sigma=value)))
    best = max(series_of(plain["XOR"]))
    middle = _SIGMAS.index(0.5)
    peaked = all(
        sweep[middle]["accuracy"] > max(sweep[0]["accuracy"], sweep[-1]["accuracy"]) + 0.1
        for sweep in found.values()
    )
    early = min(found["Trivial"][_SIGMAS.index(value)]["accuracy"] for value in (1, 1.2))
    return Reproduction(
        describe_setup(runner, "λ = 0.01.", _SEEDS),
        [
            *_accuracies(found, middle, "σ = 0.5"),
            Comparison("Best accuracy of plain MILES, XOR", best, None, 0.5),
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


def neighbours(runner: ExperimentRunner) -> Reproduction:
    """Give each instance a σ from its neighbours, and sweep how many (thesis D.2.1)."""
    counts = [1, 3, 10, 30, 100, 200, 300, 400, 500, 600]
    found = _sweep(runner, counts, lambda value: published_method("miles", neighbours=value))
    accuracy = series_of(found["XOR"])
    train, _ = toy("xor")(0)
    fixed = runner.average(published_method("miles", sigma=0.5), toy("xor"), _SEEDS)["accuracy"]
    widths = []
    for count in counts:
        bank = runner.learn(published_method("miles", neighbours=count, penalty=1e-4), train).bank
        outlines = bank.detectors[bank.newest].outlines()
        widths.append(
            float(outlines.half_widths.mean()) if outlines and outlines.half_widths is not None else None
        )
    enough = next(
        count for count, value in zip(counts, accuracy, strict=True) if value >= max(accuracy) - 0.005
    )
    return Reproduction(
        describe_setup(runner, "λ = 0.01. A training set has about 675 instances.", _SEEDS),
        [
            Comparison("Best accuracy with a σ for each instance, XOR", max(accuracy), None, 0.5),
            Comparison("Accuracy with σ = 0.5, XOR", fixed, None, 0.5),
            Comparison("Fewest neighbours that do as well as any", enough),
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


def binary(runner: ExperimentRunner) -> Reproduction:
    """Compare MILES's binary similarity with the Gaussian one (thesis D.2.2)."""
    by_penalty = _sweep(
        runner,
        _PENALTIES,
        lambda value: published_method("miles", similarity="binary", sigma=0.5, penalty=value),
    )
    by_sigma = _sweep(
        runner, _SIGMAS, lambda value: published_method("miles", similarity="binary", sigma=value)
    )
    gaussian = _sweep_toy(
        runner, "XOR", _PENALTIES, lambda value: published_method("miles", sigma=0.5, penalty=value)
    )
    binary_xor = by_penalty["XOR"]
    safe = _PENALTIES.index(0.01)
    edges = [_largest_with_concepts(_PENALTIES, sweep) for sweep in (binary_xor, gaussian)]
    return Reproduction(
        describe_setup(runner, "σ = 0.5 while λ moves, and λ = 0.01 while σ does.", _SEEDS),
        [
            *_accuracies(by_penalty, safe, "σ = 0.5"),
            Comparison("Concepts, binary, XOR", binary_xor[safe]["concepts"], 50),
            Comparison("Concepts, Gaussian, XOR", gaussian[safe]["concepts"]),
        ],
        [
            Claim(
                "it finds concepts up to a larger λ", edges[0] > edges[1], f"{edges[0]} against {edges[1]}"
            ),
            Claim(
                "it finds many more concepts", binary_xor[safe]["concepts"] > 1.5 * gaussian[safe]["concepts"]
            ),
            Claim("its rules are slightly better", binary_xor[safe]["accuracy"] > gaussian[safe]["accuracy"]),
        ],
        [*_plots("λ", _PENALTIES, by_penalty), *_plots("σ", _SIGMAS, by_sigma)],
    )


def clusters(runner: ExperimentRunner) -> Reproduction:
    """Sweep the k of k-means (thesis D.3)."""
    counts = [1, 2, 3, 4, 6, 8, 12, 16, 24]
    found = _sweep(runner, counts, lambda value: published_method("kmeans", k=value, starts=1))
    worst = {name: min(series_of(sweep)[1:]) for name, sweep in found.items()}
    stays_perfect = min(worst.values()) >= 0.99
    return Reproduction(
        describe_setup(runner, "One k-means start.", _SEEDS),
        [
            *_accuracies(found, 1, "k = 2", 1),
            *(Comparison(f"Worst from k = 2 on, {name}", value, 1, 0.5) for name, value in worst.items()),
        ],
        [
            Claim(
                "a larger k puts more concepts in the rules",
                all(sweep[-1]["concepts_used"] > sweep[1]["concepts_used"] for sweep in found.values()),
            ),
            Claim(
                "accuracy stays at 1 from k = 2 on",
                stays_perfect,
                "" if stays_perfect else "small bags miss parts of a split blob",
            ),
        ],
        _plots("k", counts, found)[1:],
    )


def _sweep(
    runner: ExperimentRunner, values: Sequence[float], method: Callable[[Any], Method | str]
) -> SweepByToy:
    """Return, for both toys, the mean figures of the method that each value gives."""
    return {name: _sweep_toy(runner, name, values, method) for name in _TOYS}


def _sweep_toy(
    runner: ExperimentRunner, name: str, values: Sequence[float], method: Callable[[Any], Method | str]
) -> list[MeanFigures]:
    return runner.averages(name, [(method(value), toy(_TOYS[name])) for value in values], _SEEDS)


def _largest_with_concepts(values: Sequence[float], found: Sequence[MeanFigures]) -> float:
    return max(
        (value for value, means in zip(values, found, strict=True) if means["concepts"] >= 0.5), default=0
    )


def _accuracies(found: SweepByToy, at: int, where: str, reported: float | None = None) -> list[Comparison]:
    """Return each toy's accuracy at one step of a sweep."""
    return [
        Comparison(
            f"Accuracy at {where}, {name}", sweep[at]["accuracy"], reported, sweep[at]["always_absent"]
        )
        for name, sweep in found.items()
    ]


def _plots(setting: str, values: Sequence[float], found: SweepByToy, **titles: str) -> list[Lines]:
    """Return a plot against the setting for each figure in ``titles``, or else in `_SHOWN`."""
    plots = []
    for key, title in (titles or _SHOWN).items():
        series = {name: series_of(sweep, key) for name, sweep in found.items()}
        if key == "accuracy":
            series["Always absent"] = series_of(found["XOR"], "always_absent")
        plots.append(Lines(f"{title}, by {setting}", setting, values, series, True))
    return plots
