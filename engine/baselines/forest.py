"""A black box on the default method's own likeness between instances."""

from typing import Any, ClassVar

import numpy as np
from sklearn.ensemble import ExtraTreesClassifier

from ..concepts.call_types.space import fit_space
from ..concepts.scaling import sample_instances
from ..core.grading import graded
from ..core.recording import ABSENT, PRESENT, UNCHECKED
from ..core.training_set import TrainingSet
from ..parameters.setting import NumberSetting, parsed
from ..runtime.progress import Progress
from ..runtime.threads import ordered_map
from .baseline import Bags, Baseline

_TEMPLATES, _MOST_SAMPLED = 2000, 20_000
_TREES_AT_ONCE = 50
_THRESHOLDS = np.arange(0.02, 0.9, 0.02)


class BagForest(Baseline):
    """Extra trees for each label, on a bag's best match to each of many training instances.

    All labels share the threshold that gives the best macro F1 on the bags that each tree left out.
    """

    settings: ClassVar = (NumberSetting("trees", "Trees", "For each label.", 1, 10_000, whole=True),)

    def __init__(self, trees: int = 200, random_state: int | np.random.RandomState | None = None) -> None:
        self.trees = trees
        self.random_state = random_state

    def _learn(self, training: TrainingSet, progress: Progress) -> None:
        trees, random = parsed(self)["trees"], np.random.default_rng(training.seed)
        sample = sample_instances(training.features, random, _MOST_SAMPLED).astype(np.float32)
        self._space = fit_space(sample, training.layout)
        self._templates = self._space.as_queries(self._space.embed(random.permutation(sample)[:_TEMPLATES]))
        matches = self._matches(training.features, progress)

        def grow(states: np.ndarray) -> tuple[Any, np.ndarray]:
            table, positive = matches[states != UNCHECKED], states[states != UNCHECKED] == PRESENT
            forest: Any = ExtraTreesClassifier(bootstrap=True, warm_start=True, random_state=training.seed)
            for size in [*range(_TREES_AT_ONCE, trees, _TREES_AT_ONCE), trees]:
                progress.check()
                forest.set_params(n_estimators=size).fit(table, positive)
            ayes, asked = np.zeros(len(table)), np.zeros(len(table))
            for tree, drawn in zip(forest.estimators_, forest.estimators_samples_, strict=True):
                unseen = np.bincount(drawn, minlength=len(table)) == 0
                ayes += unseen * tree.predict_proba(table, check_input=False)[:, 1]
                asked += unseen
            unseen_scores = np.zeros(len(states))
            unseen_scores[states != UNCHECKED] = ayes / np.maximum(asked, 1)
            return forest, unseen_scores

        self._forests, scores = zip(*ordered_map(grow, training.states.T), strict=True)
        predicted, states = np.column_stack(scores) > _THRESHOLDS[:, None, None], training.states
        hits, false_alarms = ((predicted & (states == state)).sum(axis=1) for state in (PRESENT, ABSENT))
        f1 = (2 * hits / (hits + false_alarms + (states == PRESENT).sum(axis=0))).mean(axis=1)
        self._threshold = float(np.median(_THRESHOLDS[f1 == f1.max()]))

    def _label_scores(self, bags: Bags, progress: Progress) -> np.ndarray:
        matches = self._matches(bags, progress)
        return graded(
            np.column_stack([its.predict_proba(matches)[:, 1] for its in self._forests]), self._threshold
        )

    def _matches(self, bags: Bags, progress: Progress) -> np.ndarray:
        matches = np.empty((len(bags), len(self._templates)), np.float32)
        for row, bag in zip(matches, bags, strict=True):
            progress.check()
            row[:] = (self._space.as_keys(self._space.embed(bag)) @ self._templates.T).max(axis=0, initial=-1)
        return matches
