"""Thesis chapter 4 and appendix C.1: k-means against MILES on toy problems."""

from collections.abc import Mapping, Sequence

import numpy as np

from ..catalogue import Method
from ..classifier.rule_model import RuleModel
from ..core.training_set import TrainingSet
from ..reports.plots.kinds import Lines, Ring, Scatter
from ..synthetic.toys import make_toy
from .result import Claim, Comparison, Reproduction
from .trials import ExperimentRunner, MeanFigures, Split, published_method, series_of

KMEANS, MILES, PLAIN = "CRI with k-means", "CRI with MILES", "Plain MILES"
_NO_ZERO = "CRI with MILES, no zero bag"
_SEEDS = 10


def toy(name: str, **settings: float) -> Split:
    """Return the split of a toy problem, which draws separate bags to learn from and to test on."""

    def draw(seed: int) -> TrainingSet:
        bags, y = make_toy(name, seed, **settings)
        return TrainingSet.of_features(bags, y[:, None].astype(np.int8), ["positive"])

    return lambda seed: (draw(2 * seed), draw(2 * seed + 1))


def describe_setup(runner: ExperimentRunner, settings: str, seeds: int = _SEEDS) -> str:
    """Return the setup of an experiment on the toy problems: its settings, and what was averaged."""
    count = len(runner.seeds(seeds))
    return f"{settings} Means over {count} seeds, each with 100 bags to learn from and 100 others to test on."


def plain_miles(method: Method) -> str:
    """Return the name and settings, as text, of the MILES baseline that matches a method's detector."""
    settings = {key: value for key, value in method.settings_of("concepts").items() if "radius" not in key}
    return "miles:" + ",".join(
        f"{key}={'auto' if value is None else value}" for key, value in settings.items()
    )


def concept_plot(title: str, training: TrainingSet, model: RuleModel) -> Scatter:
    """Return a scatter plot of bags with two features, with the model's concepts drawn over it."""
    points = np.concatenate(training.features)
    bag_truth = np.repeat(training.truth[:, 0], [len(bag) for bag in training.features])
    outlines = model.bank.detectors[model.bank.newest].outlines()
    assert outlines
    widths = np.zeros_like(outlines.centres) if outlines.half_widths is None else outlines.half_widths
    rings = zip(model.concept_ids, map(tuple, outlines.centres), map(tuple, widths), strict=True)
    groups = {"Positive bags": np.flatnonzero(bag_truth), "Negative bags": np.flatnonzero(bag_truth == 0)}
    return Scatter(title, ("x", "y"), points, groups, [Ring(*ring) for ring in rings])


def trivial(runner: ExperimentRunner) -> Reproduction:
    """Check that one rule of one concept solves the trivial toy (thesis C.1)."""
    found, figures, plots = _compare(
        runner, "trivial", k=2, miles=published_method("miles", sigma=0.5, penalty=0.1)
    )
    single = all(
        found[name]["rules_per_label"] == found[name]["conditions_per_rule"] == 1 for name in (KMEANS, MILES)
    )
    return Reproduction(
        describe_setup(runner, "k = 2, σ = 0.5, λ = 0.1."),
        [*figures, Comparison("Concepts that MILES finds", found[MILES]["concepts"], 2)],
        [Claim("one rule of one concept is enough", single)],
        plots,
    )


def xor(runner: ExperimentRunner) -> Reproduction:
    """Check the two rules for the XOR toy, with and without the zero bag (thesis 4.1)."""
    miles = published_method("miles", sigma=0.5, penalty=0.1)
    found, figures, plots = _compare(runner, "xor", k=2, miles=miles, accuracies={KMEANS: 1, MILES: 1})
    train, _ = toy("xor")(0)
    with_zero, without = (runner.learn(miles.changed({"zero_bag": on}), train).rules for on in (True, False))
    with_zero_text, without_text = (
        "; or ".join(rule.text for rule in rules) for rules in (with_zero, without)
    )
    solved = all(
        found[name]["rules_per_label"] == 2 and found[name]["accuracy"] >= 0.99 for name in (KMEANS, MILES)
    )
    absences = [[part.present for part in rule.conditions] for rule in without] == [[False]] * 2
    return Reproduction(
        describe_setup(runner, "k = 2, σ = 0.5, λ = 0.1."),
        [
            *figures,
            *(Comparison(f"Rules, {name}", found[name]["rules_per_label"], 2) for name in (KMEANS, MILES)),
            Comparison("Concepts that MILES finds", found[MILES]["concepts"], 5),
        ],
        [
            Claim("both detectors solve it with two rules", solved, with_zero_text),
            Claim("without the zero bag the rules are ¬A ∨ ¬B", absences, without_text),
            Claim(
                "plain MILES cannot solve it",
                found[PLAIN]["accuracy"] < 0.95,
                "no bag lacks both, so it is NAND",
            ),
        ],
        plots,
    )


def true_xor(runner: ExperimentRunner) -> Reproduction:
    """Compare rules with plain MILES on an XOR that has all four cases (thesis equation 2.8)."""
    found, figures, plots = _compare(
        runner, "true-xor", k=3, miles=published_method("miles", sigma=0.5, solver="lp")
    )
    kmeans, miles, plain = (found[name]["accuracy"] for name in (KMEANS, MILES, PLAIN))
    return Reproduction(
        describe_setup(
            runner, "All four cases, and a background blob. k = 3, σ = 0.5, λ = 0.01, by linear programme."
        ),
        figures,
        [Claim("rules solve an XOR that plain MILES cannot", kmeans >= 0.99 and miles > plain + 0.1)],
        plots,
    )


def overlap(runner: ExperimentRunner) -> Reproduction:
    """Compare the detectors as two blobs move apart (thesis 4.2)."""
    distances = [0, 0.25, 0.5, 0.75, 1, 1.25, 1.5, 2, 2.5, 3]
    methods = {KMEANS: published_method("kmeans", k=2), MILES: published_method("miles", sigma=1)}
    curves = _curves(runner, [(methods, toy("overlap", distance=distance)) for distance in distances])
    kmeans, miles = np.array(curves[KMEANS]), np.array(curves[MILES])
    return Reproduction(
        describe_setup(
            runner,
            "Blobs with a standard deviation of 0.25, so apart at 2. k = 2, σ = 1, λ = 0.01.",
        ),
        [
            Comparison(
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


def noise(runner: ExperimentRunner) -> Reproduction:
    """Compare the detectors on one concept amid even noise, as its size grows (thesis 4.3)."""
    sizes = [0.2, 0.4, 0.6, 0.8, 1]
    kmeans = published_method("kmeans", k=5)
    curves = _curves(
        runner,
        [
            ({KMEANS: kmeans, MILES: published_method("miles", sigma=size)}, toy("noisy", size=size))
            for size in sizes
        ],
    )
    means = {name: float(np.mean(curves[name])) for name in (KMEANS, MILES)}
    return Reproduction(
        describe_setup(runner, "k = 5, σ = the concept's radius, λ = 0.01."),
        [Comparison(f"Mean accuracy over sizes, {name}", value, None, 0.5) for name, value in means.items()],
        [
            _beats("MILES beats k-means", curves[MILES], curves[KMEANS]),
            Claim("both beat chance", min(means.values()) > 0.55),
            Claim("the concept's size hardly matters", max(np.ptp(curves[name]) for name in means) < 0.1),
        ],
        [Lines("Accuracy", "Radius of the concept", sizes, curves)],
    )


def imbalance(runner: ExperimentRunner) -> Reproduction:
    """Compare the methods as one of two concepts becomes rare (thesis 4.4)."""
    shares = [0, 0.1, 0.3, 0.5, 0.7, 0.9, 1]
    miles = published_method("miles", sigma=0.5)
    methods = {
        KMEANS: published_method("kmeans", k=2),
        MILES: miles,
        _NO_ZERO: miles.changed({"zero_bag": False}),
        PLAIN: plain_miles(miles),
    }
    curves = _curves(runner, [(methods, toy("imbalance", share=share)) for share in shares])
    worst = {name: min(curves[name]) for name in methods}
    return Reproduction(
        describe_setup(runner, "k = 2, σ = 0.5, λ = 0.01."),
        [
            Comparison(f"Worst accuracy, {name}", value, 1 if name == KMEANS else None, 0.5)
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


def _compare(
    runner: ExperimentRunner, name: str, k: int, miles: Method, accuracies: Mapping[str, float] | None = None
) -> tuple[dict[str, MeanFigures], list[Comparison], list[Scatter]]:
    """Run both detectors and plain MILES on a toy, and return their means, accuracies and concept plots.

    ``accuracies`` are the published ones.
    """
    split = toy(name)
    detectors = {KMEANS: published_method("kmeans", k=k), MILES: miles}
    methods = {**detectors, PLAIN: plain_miles(miles)}
    averages = runner.averages("Learning", [(method, split) for method in methods.values()], _SEEDS)
    found = dict(zip(methods, averages, strict=True))
    published = accuracies or {}
    figures = [
        Comparison(f"Accuracy, {title}", means["accuracy"], published.get(title), means["always_absent"])
        for title, means in found.items()
    ]
    train, _ = split(0)
    plots = [concept_plot(title, train, runner.learn(method, train)) for title, method in detectors.items()]
    return found, figures, plots


def _curves(
    runner: ExperimentRunner, steps: Sequence[tuple[Mapping[str, Method | str], Split]]
) -> dict[str, list[float]]:
    """Return each method's accuracy at each step, which has its own methods by name and its own split."""
    found = {
        name: runner.averages(name, [(methods[name], split) for methods, split in steps], _SEEDS)
        for name in steps[0][0]
    }
    return {
        **{name: series_of(means) for name, means in found.items()},
        "Always absent": series_of(found[KMEANS], "always_absent"),
    }


def _beats(text: str, better: Sequence[float] | np.ndarray, worse: Sequence[float] | np.ndarray) -> Claim:
    """Return the claim that one mean accuracy is more than 0.01 above another."""
    return Claim(
        text,
        bool(np.mean(better) > np.mean(worse) + 0.01),
        f"{np.mean(better):.3f} against {np.mean(worse):.3f}",
    )
