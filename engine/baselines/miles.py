"""MILES as the classifier that it was published as (Chen, Bi and Wang 2006)."""

from typing import ClassVar

import numpy as np
from scipy.special import expit

from ..concepts.published.instance_selection import SETTINGS, select_instances
from ..core.training_set import TrainingSet
from ..parameters.setting import parsed_settings
from ..runtime.progress import Progress
from .baseline import Baseline, FeatureBags


class MILES(Baseline):
    """A baseline that scores a bag by a weighted sum of its similarity to a few training instances.

    Parameters
    ----------
    sigma, neighbours, penalty, solver, similarity, balanced, candidates, scaling
        As for `MilesConcepts`.
    random_state
        Fixes which instances and bags are sampled where there are many.

    Examples
    --------
    >>> from earmark.engine import MILES, make_toy
    >>> MILES(sigma=0.5, random_state=0).fit(*make_toy("trivial", 0)).score(*make_toy("trivial", 1)) > 0.9
    True
    """

    settings: ClassVar = SETTINGS

    def __init__(
        self,
        sigma: float | None = None,
        neighbours: int = 0,
        penalty: float = 0.01,
        solver: str = "lp",
        similarity: str = "gaussian",
        balanced: bool = True,
        candidates: int = 4000,
        scaling: str = "auto",
        random_state: int | np.random.RandomState | None = None,
    ) -> None:
        self.sigma = sigma
        self.neighbours = neighbours
        self.penalty = penalty
        self.solver = solver
        self.similarity = similarity
        self.balanced = balanced
        self.candidates = candidates
        self.scaling = scaling
        self.random_state = random_state

    def _learn(self, training: TrainingSet, progress: Progress) -> None:
        self._selected = select_instances(training, parsed_settings(self), progress)

    def _label_scores(self, bags: FeatureBags, progress: Progress) -> np.ndarray:
        selected = self._selected
        # A label with no instance has nothing to go on, and under class weights its intercept is arbitrary.
        scores = expit(selected.embedding(bags, progress) @ selected.weights + selected.intercepts)
        return scores * selected.weights.any(axis=0)
