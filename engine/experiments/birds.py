"""Thesis chapter 6: the MLSP 2013 birds, on the competition's folds."""

from collections.abc import Sequence

import numpy as np

from ..core.errors import InputError
from ..core.grading import fires
from ..core.training_set import TrainingSet
from ..evaluation.rule_shape import co_occurrence, rule_overlap
from ..formats.labels.fold_table import read_folds
from ..reports.plots.kinds import Bars, HeatMap, Lines
from ..runtime.phrases import first_few
from .result import Claim, Comparison, Reproduction
from .trials import ExperimentRunner, MeanFigures, published_method, series_of

_SETUP = "mlsp2013, with the competition's folds. Means over {seeds} seeds."


def accuracy(runner: ExperimentRunner) -> Reproduction:
    """Compare the accuracy of the rules with MIML-kNN's and with always saying "absent" (thesis 6.1)."""
    counts = [1, 2, 5, 10, 20, 50, 100, 200]
    train, test = _split(runner)
    found = _sweep(runner, counts, train, test)
    ten, hundred = found[counts.index(10)], found[counts.index(100)]
    neighbours = runner.average("miml-knn", lambda _: (train, test), 1)
    absent = hundred["always_absent"]
    cases = (("CRI, k = 10", ten, 0.87), ("CRI, k = 100", hundred, 0.87), ("MIML-kNN", neighbours, 0.9))
    return Reproduction(
        _SETUP.format(seeds=len(runner.seeds(5))),
        [
            *(
                Comparison(f"Accuracy, {name}", means["accuracy"], published, absent)
                for name, means, published in cases
            ),
            *(Comparison(f"Macro F1, {name}", means["macro_f1"], None, 0) for name, means, _ in cases),
        ],
        [
            Claim("accuracy is about 0.87 at k = 100", abs(hundred["accuracy"] - 0.87) <= 0.02),
            Claim("it has reached that by k = 10", abs(ten["accuracy"] - hundred["accuracy"]) <= 0.02),
            Claim("MIML-kNN is more accurate", neighbours["accuracy"] > hundred["accuracy"]),
            Claim(
                "that accuracy shows skill", hundred["accuracy"] > absent, f"always absent gets {absent:.3f}"
            ),
        ],
        [
            _score_plot(counts, found),
            Bars(
                "Accuracy by species, k = 100",
                [*map(str, test.labels)],
                {
                    "Rules": [hundred[f"accuracy {label}"] for label in test.labels],
                    "Always absent": (1 - test.truth.mean(axis=0)).tolist(),
                },
            ),
        ],
    )


def rules(runner: ExperimentRunner) -> Reproduction:
    """Check whether species share rules, and trace one prediction to its segments (thesis 6.2)."""
    train, test = _split(runner)
    runner.progress.stage("Learning")
    model = runner.learn(published_method("kmeans", k=10), train)
    labels = [*map(str, train.labels)]
    together = co_occurrence(np.vstack([train.truth, test.truth]))
    shared_rules = rule_overlap(model)
    known = np.isfinite(together * shared_rules)
    correlation = (
        float(np.corrcoef(together[known], shared_rules[known])[0, 1]) if shared_rules[known].any() else 0.0
    )
    scores = model.scores(train.bags, runner.progress)
    row, label = divmod(int((scores * train.truth).argmax()), len(labels))
    bag = train.bags[row]
    (evidence,) = model.explain(bag, [labels[label]])
    fired = "; ".join(tested.rule.text for tested in evidence.rules if tested.fired)
    members = fires(model.batch(bag).matches).astype(float)
    absences = np.mean([not part.present for rule in model.rules for part in rule.conditions])
    return Reproduction(
        "mlsp2013, learnt on the competition's training fold with k = 10. Its segments have no times.",
        [
            Comparison(
                "Mean share of one species' rules that another has", float(np.nanmean(shared_rules)), 0
            ),
            Comparison("Correlation of that with co-occurrence", correlation, 0),
            Comparison("Share of conditions that are absences", float(absences)),
        ],
        [
            Claim("species hardly share rules", bool(np.nanmean(shared_rules) < 0.05)),
            Claim("sharing does not go with co-occurrence", abs(correlation) < 0.2),
            Claim(
                "a prediction can be traced to segments",
                bool(evidence.supporting()),
                f"{labels[label]} if {fired}",
            ),
        ],
        [
            HeatMap("Co-occurrence", labels, labels, together),
            HeatMap("The same rules", labels, labels, shared_rules),
            HeatMap(
                f"The segments of one bag with {labels[label]}",
                [f"Segment {n + 1}" for n in range(len(bag))],
                model.concept_ids,
                members,
            ),
        ],
    )


def influence_of_k(runner: ExperimentRunner) -> Reproduction:
    """Sweep k, to see how the rules and their accuracy change (thesis 6.3)."""
    counts = [10, 30, 60, 100, 150, 200, 300, 400, 450, 500]
    train, test = _split(runner)
    found = dict(zip(counts, _sweep(runner, counts, train, test), strict=True))

    def lines(title: str, **names: str) -> Lines:
        return Lines(
            title, "k", counts, {name: series_of(found.values(), key) for key, name in names.items()}
        )

    best = max(counts, key=lambda k: found[k]["accuracy"])
    rule_counts = series_of(found.values(), "rules_per_label")
    return Reproduction(
        _SETUP.format(seeds=len(runner.seeds(5))),
        [
            Comparison("Training instances", sum(map(len, train.features)), 1003),
            Comparison("Conditions a rule, k = 450", found[450]["conditions_per_rule"], 1),
            Comparison("Present concepts a species, k = 200", found[200]["present"], 10),
            Comparison("Absent concepts a species, k = 500", found[500]["absent"], 1),
            Comparison("Accuracy, k = 500", found[500]["accuracy"], None, found[500]["always_absent"]),
            Comparison("Macro F1, k = 500", found[500]["macro_f1"], None, 0),
        ],
        [
            Claim("rules shrink to about one condition by k = 450", found[450]["conditions_per_rule"] <= 1.3),
            Claim("absences nearly vanish", found[500]["absent"] <= 2),
            Claim(
                "the number of rules stays about the same",
                max(rule_counts) < 1.5 * min(rule_counts),
                f"{min(rule_counts):.1f} to {max(rule_counts):.1f}",
            ),
            Claim("accuracy is highest at k = 500", best == 500, f"it is highest at {best}"),
        ],
        [
            _score_plot(counts, list(found.values())),
            lines("Concepts in a species' rules", present="Present", absent="Absent"),
            lines("Rules", rules_per_label="Rules a species", conditions_per_rule="Conditions a rule"),
        ],
    )


def _split(runner: ExperimentRunner) -> tuple[TrainingSet, TrainingSet]:
    """Return the competition's training and test bags."""
    whole, names = runner.bag_file("mlsp2013", "miml_birds.arff")
    table = runner.file("mlsp2013", "competition_folds.csv")
    folds = {name: fold for _, name, fold in read_folds(table)}
    if missing := [name for name in names if name not in folds]:
        raise InputError(table, f"lacks the bags {first_few(missing)}")
    tested = np.array([folds[name] == 1 for name in names])
    return whole.only(~tested), whole.only(tested)


def _sweep(
    runner: ExperimentRunner, counts: Sequence[int], train: TrainingSet, test: TrainingSet
) -> list[MeanFigures]:
    """Return the mean figures of the published method at each k in ``counts``."""
    return runner.averages(
        "Trying values of k", [(published_method("kmeans", k=k), lambda _: (train, test)) for k in counts]
    )


def _score_plot(counts: Sequence[int], found: Sequence[MeanFigures]) -> Lines:
    series = {"Accuracy": "accuracy", "Macro F1": "macro_f1", "Always absent's accuracy": "always_absent"}
    return Lines(
        "Test scores", "k", counts, {name: series_of(found, key) for name, key in series.items()}, True
    )
