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
from .result import Claim, Figure, Reproduction
from .trials import Bench, Figures, column, published

_SETUP = "mlsp2013, with the competition's folds. Means over {seeds} seeds."


def accuracy(bench: Bench) -> Reproduction:
    counts, (train, test) = [1, 2, 5, 10, 20, 50, 100, 200], _split(bench)
    found = _sweep(bench, counts, train, test)
    ten, hundred = found[counts.index(10)], found[counts.index(100)]
    neighbours = bench.average("miml-knn", lambda _: (train, test), 1)
    absent, cases = (
        hundred["always_absent"],
        (("CRI, k = 10", ten, 0.87), ("CRI, k = 100", hundred, 0.87), ("MIML-kNN", neighbours, 0.9)),
    )
    return Reproduction(
        _SETUP.format(seeds=len(bench.seeds(5))),
        [
            *(
                Figure(f"Accuracy, {name}", its["accuracy"], reported, absent)
                for name, its, reported in cases
            ),
            *(Figure(f"Macro F1, {name}", its["macro_f1"], None, 0) for name, its, _ in cases),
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
            _scores(counts, found),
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


def rules(bench: Bench) -> Reproduction:
    train, test = _split(bench)
    bench.progress.stage("Learning")
    model, labels = bench.learn(published("kmeans", k=10), train), [*map(str, train.labels)]
    together, same = co_occurrence(np.vstack([train.truth, test.truth])), rule_overlap(model)
    known = np.isfinite(together * same)
    correlation = float(np.corrcoef(together[known], same[known])[0, 1]) if same[known].any() else 0.0
    scores = model.scores(train.bags, bench.progress)
    row, label = divmod(int((scores * train.truth).argmax()), len(labels))
    bag = train.bags[row]
    (evidence,) = model.explain(bag, [labels[label]])
    fired = "; ".join(its.rule.text for its in evidence.rules if its.fired)
    members = fires(model.batch(bag).matches).astype(float)
    absences = np.mean([not part.present for rule in model.rules for part in rule.conditions])
    return Reproduction(
        "mlsp2013, learnt on the competition's training fold with k = 10. Its segments have no times.",
        [
            Figure("Mean share of one species' rules that another has", float(np.nanmean(same)), 0),
            Figure("Correlation of that with co-occurrence", correlation, 0),
            Figure("Share of conditions that are absences", float(absences)),
        ],
        [
            Claim("species hardly share rules", bool(np.nanmean(same) < 0.05)),
            Claim("sharing does not go with co-occurrence", abs(correlation) < 0.2),
            Claim(
                "a prediction can be traced to segments",
                bool(evidence.supporting()),
                f"{labels[label]} if {fired}",
            ),
        ],
        [
            HeatMap("Co-occurrence", labels, labels, together),
            HeatMap("The same rules", labels, labels, same),
            HeatMap(
                f"The segments of one bag with {labels[label]}",
                [f"Segment {n + 1}" for n in range(len(bag))],
                model.concept_ids,
                members,
            ),
        ],
    )


def influence_of_k(bench: Bench) -> Reproduction:
    counts, (train, test) = [10, 30, 60, 100, 150, 200, 300, 400, 450, 500], _split(bench)
    found = dict(zip(counts, _sweep(bench, counts, train, test), strict=True))

    def lines(title: str, **names: str) -> Lines:
        return Lines(title, "k", counts, {name: column(found.values(), key) for key, name in names.items()})

    best, number = max(counts, key=lambda k: found[k]["accuracy"]), column(found.values(), "rules_per_label")
    return Reproduction(
        _SETUP.format(seeds=len(bench.seeds(5))),
        [
            Figure("Training instances", sum(map(len, train.features)), 1003),
            Figure("Conditions a rule, k = 450", found[450]["conditions_per_rule"], 1),
            Figure("Present concepts a species, k = 200", found[200]["present"], 10),
            Figure("Absent concepts a species, k = 500", found[500]["absent"], 1),
            Figure("Accuracy, k = 500", found[500]["accuracy"], None, found[500]["always_absent"]),
            Figure("Macro F1, k = 500", found[500]["macro_f1"], None, 0),
        ],
        [
            Claim("rules shrink to about one condition by k = 450", found[450]["conditions_per_rule"] <= 1.3),
            Claim("absences nearly vanish", found[500]["absent"] <= 2),
            Claim(
                "the number of rules stays about the same",
                max(number) < 1.5 * min(number),
                f"{min(number):.1f} to {max(number):.1f}",
            ),
            Claim("accuracy is highest at k = 500", best == 500, f"it is highest at {best}"),
        ],
        [
            _scores(counts, list(found.values())),
            lines("Concepts in a species' rules", present="Present", absent="Absent"),
            lines("Rules", rules_per_label="Rules a species", conditions_per_rule="Conditions a rule"),
        ],
    )


def _split(bench: Bench) -> tuple[TrainingSet, TrainingSet]:
    (whole, names), table = (
        bench.bag_file("mlsp2013", "miml_birds.arff"),
        bench.file("mlsp2013", "competition_folds.csv"),
    )
    folds = {name: fold for _, name, fold in read_folds(table)}
    if missing := [name for name in names if name not in folds]:
        raise InputError(table, f"lacks the bags {first_few(missing)}")
    tested = np.array([folds[name] == 1 for name in names])
    return whole.only(~tested), whole.only(tested)


def _sweep(bench: Bench, counts: Sequence[int], train: TrainingSet, test: TrainingSet) -> list[Figures]:
    return bench.averages(
        "Trying values of k", [(published("kmeans", k=k), lambda _: (train, test)) for k in counts]
    )


def _scores(counts: Sequence[int], found: Sequence[Figures]) -> Lines:
    series = {"Accuracy": "accuracy", "Macro F1": "macro_f1", "Always absent's accuracy": "always_absent"}
    return Lines("Test scores", "k", counts, {name: column(found, key) for name, key in series.items()}, True)
