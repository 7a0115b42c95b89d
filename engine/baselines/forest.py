"""A black box on the default method's own likeness between instances."""

from typing import Any, ClassVar

import numpy as np
from sklearn.ensemble import ExtraTreesClassifier

from ..concepts.call_types.space import fit_space
from ..concepts.scaling import sample_instances
from ..core.grading import graded
from ..core.recording import ABSENT, PRESENT, UNCHECKED
from ..core.training_set import TrainingSet
from ..parameters.setting import NumberSetting, parsed_settings
from ..runtime.progress import Progress
from ..runtime.threads import ordered_map
from .baseline import Baseline, FeatureBags

_TEMPLATES, _MOST_SAMPLED = 2000, 20_000
_TREES_AT_ONCE = 50
_THRESHOLDS = np.arange(0.02, 0.9, 0.02)


class BagForest(Baseline):
    """A baseline of extra trees for each label, on a bag's best match to each of many training instances.

    All labels share the threshold that gives the best macro F1 on the bags that each tree left out.

    Parameters
    ----------
    trees
        How many to grow for each label.
    random_state
        The same seed and data give the same forests.

    Examples
    --------
    >>> from earmark.engine import BagForest, make_toy
    >>> BagForest(trees=20, random_state=0).fit(*make_toy("trivial", 0)).score(*make_toy("trivial", 1)) > 0.9
    True
    """

    settings: ClassVar = (NumberSetting("trees", "Trees", "For each label.", 1, 10_000, whole=True),)

    def __init__(self, trees: int = 200, random_state: int | np.random.RandomState | None = None) -> None:
        self.trees = trees
        self.random_state = random_state

    def _learn(self, training: TrainingSet, progress: Progress) -> None:
        trees = parsed_settings(self)["trees"]
        random = np.random.default_rng(training.seed)
        sample = sample_instances(training.features, random, _MOST_SAMPLED).astype(np.float32)
        self._space = fit_space(sample, training.layout)
        self._templates = self._space.as_queries(self._space.embed(random.permutation(sample)[:_TEMPLATES]))
        matches = self._matches(training.features, progress)

        def grow(states: np.ndarray) -> tuple[Any, np.ndarray]:
            """Return one label's forest, and each bag's score from the trees that left it out."""
            checked = states != UNCHECKED
            table, positive = matches[checked], states[checked] == PRESENT
            forest: Any = ExtraTreesClassifier(bootstrap=True, warm_start=True, random_state=training.seed)
            for size in [*range(_TREES_AT_ONCE, trees, _TREES_AT_ONCE), trees]:
                progress.check()
                forest.set_params(n_estimators=size).fit(table, positive)
            vote_sums, voters = np.zeros(len(table)), np.zeros(len(table))
            for tree, drawn in zip(forest.estimators_, forest.estimators_samples_, strict=True):
                out_of_bag = np.bincount(drawn, minlength=len(table)) == 0
                vote_sums += out_of_bag * tree.predict_proba(table, check_input=False)[:, 1]
                voters += out_of_bag
            out_of_bag_scores = np.zeros(len(states))
            out_of_bag_scores[checked] = vote_sums / np.maximum(voters, 1)
            return forest, out_of_bag_scores

        self._forests, scores = zip(*ordered_map(grow, training.states.T), strict=True)
        predicted = np.column_stack(scores) > _THRESHOLDS[:, None, None]
        states = training.states
        hits, false_alarms = ((predicted & (states == state)).sum(axis=1) for state in (PRESENT, ABSENT))
        f1 = (2 * hits / (hits + false_alarms + (states == PRESENT).sum(axis=0))).mean(axis=1)
        self._threshold = float(np.median(_THRESHOLDS[f1 == f1.max()]))

    def _label_scores(self, bags: FeatureBags, progress: Progress) -> np.ndarray:
        matches = self._matches(bags, progress)
        return graded(
            np.column_stack([forest.predict_proba(matches)[:, 1] for forest in self._forests]),
            self._threshold,
        )

    def _matches(self, bags: FeatureBags, progress: Progress) -> np.ndarray:
        """Return each bag's best similarity to each template, as (bags, templates)."""
        matches = np.empty((len(bags), len(self._templates)), np.float32)
        for row, bag in zip(matches, bags, strict=True):
            progress.check()
            row[:] = (self._space.as_keys(self._space.embed(bag)) @ self._templates.T).max(axis=0, initial=-1)
        return matches
