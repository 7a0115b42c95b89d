"""Thesis chapter 5: rules for handwritten digits."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from ..catalogue import choose_method
from ..classifier.rule_model import RuleModel
from ..core.training_set import TrainingSet
from ..media.images.idx import read_idx
from ..reports.plots.kinds import Lines, Tiles
from .result import Claim, Comparison, Reproduction
from .toy_problems import concept_plot
from .trials import ExperimentRunner, Split, published_method, series_of

_EACH = 50
_SETUP = "mnist5k, deskewed, with 50 of each digit to learn from and 50 to test on. Means over {seeds} draws."


def ten_digits(runner: ExperimentRunner) -> Reproduction:
    """Sweep k on all ten digits, with grid features and with patches (thesis 5.1)."""
    counts = [2, 4, 8, 12, 16, 20, 30]
    splits = {features: _digits(runner, features, range(10)) for features in ("grid", "patches")}
    figures, claims, plots = [], [], []
    for features, k in (("grid", 16), ("patches", 20)):
        split = splits[features]
        found = runner.averages(
            f"Ten digits, {features}", [(published_method("kmeans", k=each), split) for each in counts]
        )
        means = found[counts.index(k)]
        figures += [
            Comparison(f"Accuracy, {features}, k = {k}", means["accuracy"], 0.8, means["always_absent"]),
            Comparison(f"Macro F1, {features}, k = {k}", means["macro_f1"], None, 0),
        ]
        easiest = max(range(10), key=lambda digit: means[f"accuracy {digit}"])
        claims += [
            Claim(f"accuracy is about 0.8 with {features}", abs(means["accuracy"] - 0.8) <= 0.05),
            Claim(f"0 is the easiest digit with {features}", easiest == 0, f"the easiest is {easiest}"),
            Claim(
                f"that accuracy shows skill, with {features}",
                means["accuracy"] > means["always_absent"],
                f"always absent gets {means['always_absent']:.2f}",
            ),
        ]
        series = {"Accuracy": "accuracy", "Macro F1": "macro_f1", "Always absent's accuracy": "always_absent"}
        plots += [
            Lines(
                f"All digits, {features}",
                "k",
                counts,
                {name: series_of(found, key) for name, key in series.items()},
            ),
            Lines(
                f"Accuracy by digit, {features}",
                "k",
                counts,
                {str(digit): series_of(found, f"accuracy {digit}") for digit in range(10)},
            ),
        ]
    first_draw, _ = splits["patches"](0)
    zero = runner.learn(published_method("kmeans", k=20), first_draw).rules.for_label("0")
    figures += [
        Comparison("Rules for 0, patches, first draw", len(zero), 36),
        Comparison("Conditions in each", float(np.mean([len(rule.conditions) for rule in zero])), 11),
    ]
    return Reproduction(_SETUP.format(seeds=len(runner.seeds(5))), figures, claims, plots)


def zero_and_one(runner: ExperimentRunner) -> Reproduction:
    """Learn to tell 0 from 1, and show the concepts that the rules use (thesis 5.2)."""
    splits = {features: _digits(runner, features, (0, 1)) for features in ("grid", "patches")}
    cases = (("grid", 6, 1), ("grid", 16, None), ("patches", 20, None))
    found = runner.averages(
        "0 against 1", [(published_method("kmeans", k=k), splits[features]) for features, k, _ in cases], 10
    )
    figures = []
    for (features, k, rules), means in zip(cases, found, strict=True):
        figures += [
            Comparison(f"Accuracy, {features}, k = {k}", means["accuracy"], None, means["always_absent"]),
            Comparison(f"Rules a digit, {features}, k = {k}", means["rules_per_label"], rules),
        ]
    cells, patches = (split(0)[0] for split in splits.values())
    # Rows count downwards in an image, and upwards in a plot.
    upright = TrainingSet.of_features([bag * (1, -1) for bag in cells.features], cells.truth, cells.labels)
    model = runner.learn(published_method("kmeans", k=20), patches)
    zero, one = (model.rules.for_label(digit) for digit in "01")
    vetoes = [sum(not part.present for rule in rules for part in rule.conditions) for rules in (zero, one)]
    return Reproduction(
        _SETUP.format(seeds=len(runner.seeds(10))),
        [*figures, Comparison("Rules for 0, patches, first draw", len(zero), 4)],
        [
            Claim("six concepts on the grid give one rule a digit", found[0]["rules_per_label"] < 1.5),
            Claim(
                "with patches, the rules for 1 lean on absences more than those for 0",
                vetoes[1] > vetoes[0],
                f"{vetoes[1]} against {vetoes[0]}",
            ),
        ],
        [
            concept_plot(
                "Grid, k = 6; 0 is positive", upright, runner.learn(published_method("kmeans", k=6), upright)
            ),
            _tiles(model),
        ],
    )


def _digits(runner: ExperimentRunner, features: str, digits: Sequence[int]) -> Split:
    """Return a split that draws some of each digit. It extracts each image's features only once."""
    images = runner.file("mnist5k", "mnist5k-images-idx3-ubyte.gz")
    classes = read_idx(runner.file("mnist5k", "mnist5k-labels-idx1-ubyte.gz"))
    extractor = choose_method(features).file_extractor()

    @cache
    def bag(number: int) -> np.ndarray:
        return extractor.extract(images / str(number), runner.progress)[0].features

    def sample(rows: np.ndarray) -> TrainingSet:
        truth = (classes[rows, None] == np.array(digits)).astype(np.int8)
        return TrainingSet.of_features([*map(bag, rows.tolist())], truth, [*map(str, digits)])

    def split(seed: int) -> tuple[TrainingSet, TrainingSet]:
        random = np.random.default_rng(seed)
        drawn = np.array(
            [random.choice(np.flatnonzero(classes == digit), 2 * _EACH, replace=False) for digit in digits]
        )
        return sample(drawn[:, :_EACH].ravel()), sample(drawn[:, _EACH:].ravel())

    return split


def _tiles(model: RuleModel) -> Tiles:
    """Return each concept's centre as a patch, titled with the digits whose rules require or forbid it."""
    outlines = model.bank.detectors[model.bank.newest].outlines()
    assert outlines
    pictures = {}
    for id_, centre in zip(model.concept_ids, outlines.centres, strict=True):
        uses = {
            f"{'+' if condition.present else '−'}{rule.label}"
            for rule in model.rules
            for condition in rule.conditions
            if condition.concept == id_
        }
        pictures[" ".join([id_, *sorted(uses)])] = centre.reshape(8, 8)
    return Tiles("Patches, k = 20; + is required by a digit's rule, − forbidden", pictures)
