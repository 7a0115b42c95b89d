"""Thesis chapter 4 and appendix C.1: k-means against MILES on toy problems."""

from collections.abc import Mapping, Sequence

import numpy as np

from ..catalogue import Method
from ..classifier.rule_model import RuleModel
from ..core.training_set import TrainingSet
from ..reports.plots.kinds import Lines, Ring, Scatter
from ..synthetic.toys import make_toy
from .result import Claim, Figure, Reproduction
from .trials import Bench, Figures, Split, column, published

KMEANS, MILES, PLAIN = "CRI with k-means", "CRI with MILES", "Plain MILES"
SETUP = "Means over {seeds} seeds, each with 100 bags to learn from and 100 others to test on."
_NO_ZERO = "CRI with MILES, no zero bag"
_SEEDS = 10


def toy(name: str, **settings: float) -> Split:
    def sample(seed: int) -> TrainingSet:
        bags, y = make_toy(name, seed, **settings)
        return TrainingSet.of_features(bags, y[:, None].astype(np.int8), ["positive"])

    return lambda seed: (sample(2 * seed), sample(2 * seed + 1))


def plain_miles(method: Method) -> str:
    """The baseline that has a detector's settings."""
    settings = {key: value for key, value in method.settings_of("concepts").items() if "radius" not in key}
    return "miles:" + ",".join(
        f"{key}={'auto' if value is None else value}" for key, value in settings.items()
    )


def concept_plot(title: str, sample: TrainingSet, model: RuleModel) -> Scatter:
    """For bags with two features."""
    points, owner = (
        np.concatenate(sample.features),
        np.repeat(sample.truth[:, 0], [len(bag) for bag in sample.features]),
    )
    outlines = model.bank.detectors[model.bank.newest].outlines()
    assert outlines
    widths = np.zeros_like(outlines.centres) if outlines.half_widths is None else outlines.half_widths
    rings = zip(model.concept_ids, map(tuple, outlines.centres), map(tuple, widths), strict=True)
    groups = {"Positive bags": np.flatnonzero(owner), "Negative bags": np.flatnonzero(owner == 0)}
    return Scatter(title, ("x", "y"), points, groups, [Ring(*ring) for ring in rings])


def trivial(bench: Bench) -> Reproduction:
    found, figures, plots = _compare(bench, "trivial", 2, published("miles", sigma=0.5, penalty=0.1))
    single = all(
        found[name]["rules_per_label"] == found[name]["conditions_per_rule"] == 1 for name in (KMEANS, MILES)
    )
    return Reproduction(
        _setup(bench, "k = 2, σ = 0.5, λ = 0.1."),
        [*figures, Figure("Concepts that MILES finds", found[MILES]["concepts"], 2)],
        [Claim("one rule of one concept is enough", single)],
        plots,
    )


def xor(bench: Bench) -> Reproduction:
    miles = published("miles", sigma=0.5, penalty=0.1)
    found, figures, plots = _compare(bench, "xor", 2, miles, {KMEANS: 1, MILES: 1})
    train, _ = toy("xor")(0)
    with_zero, without = (bench.learn(miles.changed({"zero_bag": on}), train).rules for on in (True, False))
    texts = ("; or ".join(rule.text for rule in rules) for rules in (with_zero, without))
    solved = all(
        found[name]["rules_per_label"] == 2 and found[name]["accuracy"] >= 0.99 for name in (KMEANS, MILES)
    )
    absences = [[part.present for part in rule.conditions] for rule in without] == [[False]] * 2
    return Reproduction(
        _setup(bench, "k = 2, σ = 0.5, λ = 0.1."),
        [
            *figures,
            *(Figure(f"Rules, {name}", found[name]["rules_per_label"], 2) for name in (KMEANS, MILES)),
            Figure("Concepts that MILES finds", found[MILES]["concepts"], 5),
        ],
        [
            Claim("both detectors solve it with two rules", solved, next(texts)),
            Claim("without the zero bag the rules are ¬A ∨ ¬B", absences, next(texts)),
            Claim(
                "plain MILES cannot solve it",
                found[PLAIN]["accuracy"] < 0.95,
                "no bag lacks both, so it is NAND",
            ),
        ],
        plots,
    )


def true_xor(bench: Bench) -> Reproduction:
    found, figures, plots = _compare(bench, "true-xor", 3, published("miles", sigma=0.5, solver="lp"))
    kmeans, miles, plain = (found[name]["accuracy"] for name in (KMEANS, MILES, PLAIN))
    return Reproduction(
        _setup(
            bench, "All four cases, and a background blob. k = 3, σ = 0.5, λ = 0.01, by linear programme."
        ),
        figures,
        [Claim("rules solve an XOR that plain MILES cannot", kmeans >= 0.99 and miles > plain + 0.1)],
        plots,
    )


def overlap(bench: Bench) -> Reproduction:
    distances = [0, 0.25, 0.5, 0.75, 1, 1.25, 1.5, 2, 2.5, 3]
    methods = {KMEANS: published("kmeans", k=2), MILES: published("miles", sigma=1)}
    curves = _curves(bench, [(methods, toy("overlap", distance=distance)) for distance in distances])
    kmeans, miles = np.array(curves[KMEANS]), np.array(curves[MILES])
    return Reproduction(
        _setup(
            bench,
            "Blobs with a standard deviation of 0.25, so apart at 2. k = 2, σ = 1, λ = 0.01.",
        ),
        [
            Figure(
                f"Accuracy at distance {distances[at]}, {name}", curves[name][at], None if at else 0.5, 0.5
            )
            for at in (0, 4, 7)
            for name in methods
        ],
        [
            _beats("MILES beats k-means while the blobs overlap", miles[1:7], kmeans[1:7]),
            _beats("k-means beats MILES once they are apart", kmeans[7:], miles[7:]),
        ],
        [Lines("Accuracy", "Distance between the blobs", distances, curves)],
    )


def noise(bench: Bench) -> Reproduction:
    sizes = [0.2, 0.4, 0.6, 0.8, 1]
    kmeans = published("kmeans", k=5)
    curves = _curves(
        bench,
        [
            ({KMEANS: kmeans, MILES: published("miles", sigma=size)}, toy("noisy", size=size))
            for size in sizes
        ],
    )
    means = {name: float(np.mean(curves[name])) for name in (KMEANS, MILES)}
    return Reproduction(
        _setup(bench, "k = 5, σ = the concept's radius, λ = 0.01."),
        [Figure(f"Mean accuracy over sizes, {name}", value, None, 0.5) for name, value in means.items()],
        [
            _beats("MILES beats k-means", curves[MILES], curves[KMEANS]),
            Claim("both beat chance", min(means.values()) > 0.55),
            Claim("the concept's size hardly matters", max(np.ptp(curves[name]) for name in means) < 0.1),
        ],
        [Lines("Accuracy", "Radius of the concept", sizes, curves)],
    )


def imbalance(bench: Bench) -> Reproduction:
    shares, miles = [0, 0.1, 0.3, 0.5, 0.7, 0.9, 1], published("miles", sigma=0.5)
    methods = {
        KMEANS: published("kmeans", k=2),
        MILES: miles,
        _NO_ZERO: miles.changed({"zero_bag": False}),
        PLAIN: plain_miles(miles),
    }
    curves = _curves(bench, [(methods, toy("imbalance", share=share)) for share in shares])
    worst = {name: min(curves[name]) for name in methods}
    return Reproduction(
        _setup(bench, "k = 2, σ = 0.5, λ = 0.01."),
        [
            Figure(f"Worst accuracy, {name}", value, 1 if name == KMEANS else None, 0.5)
            for name, value in worst.items()
        ],
        [
            Claim("CRI with k-means is perfect", worst[KMEANS] == 1),
            Claim(
                "CRI with MILES is nearly so",
                worst[MILES] > 0.95,
                f"without the zero bag its worst is {worst[_NO_ZERO]:.2f}",
            ),
            Claim("plain MILES does badly", worst[PLAIN] < 0.9),
        ],
        [Lines("Accuracy", "Share of the positive bags that have A", shares, curves)],
    )


def _setup(bench: Bench, settings: str) -> str:
    return f"{settings} {SETUP.format(seeds=len(bench.seeds(_SEEDS)))}"


def _compare(
    bench: Bench, name: str, k: int, miles: Method, accuracies: Mapping[str, float] | None = None
) -> tuple[dict[str, Figures], list[Figure], list[Scatter]]:
    detectors, split = {KMEANS: published("kmeans", k=k), MILES: miles}, toy(name)
    methods = {**detectors, PLAIN: plain_miles(miles)}
    found = dict(
        zip(
            methods,
            bench.averages("Learning", [(its, split) for its in methods.values()], _SEEDS),
            strict=True,
        )
    )
    figures = [
        Figure(f"Accuracy, {title}", its["accuracy"], (accuracies or {}).get(title), its["always_absent"])
        for title, its in found.items()
    ]
    train, _ = split(0)
    return (
        found,
        figures,
        [concept_plot(title, train, bench.learn(its, train)) for title, its in detectors.items()],
    )


def _curves(
    bench: Bench, steps: Sequence[tuple[Mapping[str, Method | str], Split]]
) -> dict[str, list[float]]:
    found = {
        name: bench.averages(name, [(its[name], split) for its, split in steps], _SEEDS)
        for name in steps[0][0]
    }
    return {
        **{name: column(its) for name, its in found.items()},
        "Always absent": column(found[KMEANS], "always_absent"),
    }


def _beats(text: str, better: Sequence[float] | np.ndarray, worse: Sequence[float] | np.ndarray) -> Claim:
    return Claim(
        text,
        bool(np.mean(better) > np.mean(worse) + 0.01),
        f"{np.mean(better):.3f} against {np.mean(worse):.3f}",
    )
