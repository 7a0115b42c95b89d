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

Figures = Mapping[str, float]


Split = Callable[[int], tuple[TrainingSet, TrainingSet]]
"""From a seed to the bags to learn from, and those to test on."""


def published(concepts: str, **settings: Any) -> Method:
    """The thesis solved MILES by L1 logistic regression, on unscaled features."""
    fixed = {"solver": "logistic", "scaling": "none", "balanced": False} if concepts == "miles" else {}
    return choose_method(GIVEN, concepts, "prism", {**fixed, **settings})


@dataclass(frozen=True)
class Bench:
    data: Path
    quick: bool
    progress: Progress

    def seeds(self, usual: int) -> range:
        return range(2 if self.quick else usual)

    def file(self, folder: str, name: str) -> Path:
        """The data folder may hold every set, or be this one's own."""
        for path in (self.data / folder / name, self.data / name):
            if path.is_file():
                return path
        raise InputError(
            self.data / folder / name, "is needed for this experiment; say where the data sets are"
        )

    def bag_file(self, folder: str, name: str) -> tuple[TrainingSet, list[str]]:
        """With the bags' names."""
        content = read_bag_file(self.file(folder, name))
        labels = sorted({label for own in content.labels.values() for label in own}, key=label_order)
        truth = np.array([[label in own for label in labels] for own in content.labels.values()], np.int8)
        return TrainingSet.of_features([content.bags[bag] for bag in content.labels], truth, labels), list(
            content.labels
        )

    def learn(self, method: Method, train: TrainingSet) -> RuleModel:

        return fit_rule_model(method.detector(), method.learner(), train, method.seed, self.progress.quiet())

    def trial(self, method: Method | str, split: Split, seed: int) -> dict[str, float | None]:
        """A name is a baseline's. MILES with no concept says "absent" to every bag."""
        (train, test), quiet = split(seed), self.progress.quiet()
        shape: dict[str, float | None] = {"concepts": 0, "concepts_used": 0, "rules_per_label": 0}
        try:
            if isinstance(method, str):
                baseline = choose_baseline(method)
                baseline.learn(replace(train, seed=seed), quiet)
                scores = baseline.label_scores(test.features, quiet)
            else:
                model = self.learn(replace(method, seed=seed), train)
                scores, shape = model.scores(test.bags, quiet), rule_shape(model)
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

    def average(self, method: Method | str, split: Split, seeds: int) -> Figures:
        """A figure that no trial has is NaN."""
        trials = [self.trial(method, split, seed) for seed in self.seeds(seeds)]
        keys = dict.fromkeys([*(key for trial in trials for key in trial), "present", "absent"])
        return {
            key: np.nan if (its := mean(t.get(key) for t in trials)) is None else float(its) for key in keys
        }

    def averages(
        self, stage: str, cases: Iterable[tuple[Method | str, Split]], seeds: int = 5
    ) -> list[Figures]:
        cases, found = list(cases), []
        self.progress.stage(stage, len(cases))
        for case in cases:
            found.append(self.average(*case, seeds))
            self.progress.advance()
        return found


def column(figures: Iterable[Figures], key: str = "accuracy") -> list[float]:
    return [its[key] for its in figures]
