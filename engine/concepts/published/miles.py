"""Concepts as balls around the instances that MILES selects (van der Wal 2022, section 3.1.1)."""

from typing import ClassVar

import numpy as np

from ...core.recording import PRESENT, UNCHECKED
from ...core.training_set import TrainingSet
from ...parameters.setting import NumberSetting, SwitchSetting, parsed_settings
from ...runtime.progress import Progress
from ..detector import NewConcepts
from ..distances import best_cut, nearest_in_bags
from .balls import BallConcepts
from .instance_selection import SETTINGS, select_instances


class MilesConcepts(BallConcepts):
    """A concept detector that puts a ball around each instance that MILES selects.

    Every training instance that gets a weight, for or against any label, is the centre of a concept.

    Parameters
    ----------
    sigma
        The width of the similarity, in the units of the scaled features. None is half the root mean square
        distance between instances.
    neighbours
        Above 0, each instance has its own width instead: its mean distance to this many others.
    penalty
        λ, against a mean loss. A higher one selects fewer instances, and too high a one selects none.
    solver
        ``lp`` is the 1-norm SVM, and ``logistic`` is L1 logistic regression.
    similarity
        ``gaussian``, or ``binary`` for 1 within the width and 0 beyond it.
    balanced
        Whether a label's positive and negative bags weigh the same in all.
    candidates
        The most instances to choose among, which bounds the memory.
    scaling
        ``auto``, ``none``, ``range`` or ``standard``.
    radius
        How far a concept reaches. None is its width, as published.
    fit_radius
        Whether each concept instead gets the radius that best parts the bags of its label from the rest.

    Examples
    --------
    >>> from earmark.engine import CRIClassifier, MilesConcepts, Prism, make_toy
    >>> model = CRIClassifier(MilesConcepts(sigma=0.5), Prism(), random_state=0).fit(*make_toy("xor", 0))
    >>> len(model.rules_)
    2
    """

    settings: ClassVar = (
        *SETTINGS,
        NumberSetting(
            "radius", "Radius", "How far a concept reaches. Auto is its σ.", 1e-6, 1e9, automatic=True
        ),
        SwitchSetting(
            "fit_radius", "Fit each radius", "To what best parts its label's bags. Not in the thesis."
        ),
    )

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
        radius: float | None = None,
        fit_radius: bool = False,
    ) -> None:
        self.sigma = sigma
        self.neighbours = neighbours
        self.penalty = penalty
        self.solver = solver
        self.similarity = similarity
        self.balanced = balanced
        self.candidates = candidates
        self.scaling = scaling
        self.radius = radius
        self.fit_radius = fit_radius

    def fit(self, training: TrainingSet, progress: Progress) -> NewConcepts:
        settings = parsed_settings(self)
        selected = select_instances(training, settings, progress)
        embedding = selected.embedding
        self.scaling_ = embedding.scaling
        self.centres_ = embedding.centres
        self.radii_ = np.full(len(embedding.sigmas), settings["radius"] or embedding.sigmas)
        if settings["fit_radius"]:
            bags, truth = training.example_features(), training.example_states
            distances = np.sqrt(nearest_in_bags(bags, self.embed, self.centres_, progress))
            for at, weights in enumerate(selected.weights):
                label = np.abs(weights).argmax()
                known = truth[:, label] != UNCHECKED
                # A concept with a negative weight belongs with the bags that lack the label.
                should_match = (truth[known, label] == PRESENT) == (weights[label] > 0)
                self.radii_[at] = best_cut(distances[known, at], should_match)
        return NewConcepts.shared(len(self.radii_), training)
