"""Learning on some bags and testing on others, once for each seed."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from ..catalogue import GIVEN, Method, choose_baseline, choose_method
from ..classifier.fitting import fit_rule_model
from ..classifier.rule_model import RuleModel
from ..core.errors import InputError, NoConceptError
from ..core.grading import fires
from ..core.species import label_order
from ..core.training_set import TrainingSet
from ..evaluation.metrics import mean, summarise
from ..evaluation.rule_shape import rule_shape
from ..formats.bags.bag_file import read_bag_file
from ..runtime.progress import Progress

MeanFigures = Mapping[str, float]
"""Scores and the shape of the rules by name, each averaged over the seeds."""


Split = Callable[[int], tuple[TrainingSet, TrainingSet]]
"""From a seed to the bags to learn from, and those to test on."""


def published_method(concepts: str, **settings: Any) -> Method:
    """Return the thesis's method, Prism on given features, with a detector and its settings.

    The thesis solved MILES by L1 logistic regression, on unscaled features.
    """
    fixed = {"solver": "logistic", "scaling": "none", "balanced": False} if concepts == "miles" else {}
    return choose_method(GIVEN, concepts, "prism", {**fixed, **settings})


@dataclass(frozen=True)
class ExperimentRunner:
    """Finds an experiment's data, and runs its trials over several seeds."""

    data: Path
    quick: bool
    progress: Progress

    def seeds(self, usual: int) -> range:
        """Return the seeds to average over: the ``usual`` number, or two in a quick run."""
        return range(2 if self.quick else usual)

    def file(self, folder: str, name: str) -> Path:
        """Return the path of a data set's file. The data folder may hold every set, or be this one's own."""
        for path in (self.data / folder / name, self.data / name):
            if path.is_file():
                return path
        raise InputError(
            self.data / folder / name, "is needed for this experiment; say where the data sets are"
        )

    def bag_file(self, folder: str, name: str) -> tuple[TrainingSet, list[str]]:
        """Read a data set of feature bags, and return it with the bags' names."""
        content = read_bag_file(self.file(folder, name))
        labels = sorted(
            {label for bag_labels in content.labels.values() for label in bag_labels}, key=label_order
        )
        truth = np.array(
            [[label in bag_labels for label in labels] for bag_labels in content.labels.values()], np.int8
        )
        return TrainingSet.of_features([content.bags[bag] for bag in content.labels], truth, labels), list(
            content.labels
        )

    def learn(self, method: Method, train: TrainingSet) -> RuleModel:
        """Return the model that a method learns from a set, without showing its stages."""
        return fit_rule_model(
            method.detector(), method.learner(), train, seed=method.seed, progress=self.progress.quiet()
        )

    def trial(self, method: Method | str, split: Split, seed: int) -> dict[str, float | None]:
        """Learn and test once, and return the figures by name.

        A ``method`` that is text names a baseline. MILES with no concept says "absent" to every bag.
        """
        train, test = split(seed)
        quiet = self.progress.quiet()
        shape: dict[str, float | None] = {"concepts": 0, "concepts_used": 0, "rules_per_label": 0}
        try:
            if isinstance(method, str):
                baseline = choose_baseline(method)
                baseline.learn(replace(train, seed=seed), quiet)
                scores = baseline.label_scores(test.features, quiet)
            else:
                model = self.learn(replace(method, seed=seed), train)
                scores = model.scores(test.bags, quiet)
                shape = rule_shape(model)
        except NoConceptError:
            scores = np.zeros(test.truth.shape)
        right = zip(test.labels, (fires(scores) == test.truth).mean(axis=0).tolist(), strict=True)
        by_label = {f"accuracy {label}": share for label, share in right}
        return {
            **summarise(test.truth, scores)[0],
            **shape,
            **by_label,
            "always_absent": 1 - test.truth.mean(),
        }

    def average(self, method: Method | str, split: Split, seeds: int) -> MeanFigures:
        """Return each figure's mean over one trial a seed. A figure that no trial has is NaN."""
        trials = [self.trial(method, split, seed) for seed in self.seeds(seeds)]
        keys = dict.fromkeys([*(key for trial in trials for key in trial), "present", "absent"])
        means = {key: mean(trial.get(key) for trial in trials) for key in keys}
        return {key: np.nan if value is None else float(value) for key, value in means.items()}

    def averages(
        self, stage: str, cases: Iterable[tuple[Method | str, Split]], seeds: int = 5
    ) -> list[MeanFigures]:
        """Return the `average` of each (method, split), as one stage of progress."""
        cases = list(cases)
        found = []
        self.progress.stage(stage, len(cases))
        for case in cases:
            found.append(self.average(*case, seeds))
            self.progress.advance()
        return found


def series_of(figures: Iterable[MeanFigures], key: str = "accuracy") -> list[float]:
    """Return one figure from each step of a sweep."""
    return [means[key] for means in figures]
