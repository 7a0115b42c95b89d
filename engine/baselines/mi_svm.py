"""MI-SVM and mi-SVM (Andrews, Tsochantaridis and Hofmann 2002)."""

from abc import abstractmethod
from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np
from scipy.special import expit
from sklearn.svm import SVC

from ..concepts.distances import slices, squared_distances
from ..concepts.scaling import SCALING, Scaling, fit_scaling, sample_instances
from ..core.training_set import TrainingSet
from ..parameters.setting import ChoiceSetting, NumberSetting, parsed_settings
from ..runtime.progress import Progress
from .baseline import FeatureBags, LabelByLabel, Scorer

_ROUNDS = 20
_MOST_INSTANCES = 2000  # Of either class in one fit, since it cannot be interrupted.


@dataclass(frozen=True, eq=False)
class _FittedSVM:
    """A fitted SVM. Its kernel is worked out here, which is many times quicker than libsvm's own."""

    scaling: Scaling
    gamma: float
    linear: bool
    support: np.ndarray
    weights: np.ndarray
    intercept: float = 0.0

    def kernel(self, points: np.ndarray, others: np.ndarray) -> np.ndarray:
        """Return the (points, others) kernel matrix."""
        if self.linear:
            return self.gamma * points @ others.T
        return np.exp(-self.gamma * squared_distances(points, others))

    def refitted(
        self, points: np.ndarray, positive: np.ndarray, cost: float, gram: np.ndarray
    ) -> "_FittedSVM":
        """Return an SVM with the same kernel, fitted to ``points``, whose kernel matrix is ``gram``."""
        fitted: Any = SVC(C=cost, kernel="precomputed", class_weight="balanced").fit(gram, positive)
        return replace(
            self,
            support=points[fitted.support_],
            weights=fitted.dual_coef_[0],
            intercept=float(fitted.intercept_[0]),
        )

    def margins(self, points: np.ndarray) -> np.ndarray:
        """Return the decision value of each scaled point."""
        parts = slices(len(points), len(self.support), Progress())
        return (
            np.concatenate([self.kernel(points[p], self.support) @ self.weights for p in parts])
            + self.intercept
        )

    def __call__(self, bags: FeatureBags) -> np.ndarray:
        return expit([self.margins(self.scaling(bag)).max() for bag in bags])


class _AlternatingSVM(LabelByLabel):
    """Guesses which instances of the positive bags are positive, fits an SVM, and repeats until settled."""

    settings: ClassVar = (
        NumberSetting("cost", "Cost C", "Higher fits the training bags more closely.", 1e-6, 1e6),
        ChoiceSetting(
            "kernel",
            "Kernel",
            "A Gaussian as wide as the instances are spread, or linear.",
            ("rbf", "linear"),
        ),
        SCALING,
    )

    def __init__(
        self,
        cost: float = 1.0,
        kernel: str = "rbf",
        scaling: str = "auto",
        random_state: int | np.random.RandomState | None = None,
    ) -> None:
        self.cost = cost
        self.kernel = kernel
        self.scaling = scaling
        self.random_state = random_state

    @abstractmethod
    def _first_guess(self, bags: list[np.ndarray]) -> np.ndarray:
        """Return the points to take as positive at the start."""

    @abstractmethod
    def _guess(self, margins: np.ndarray, witnesses: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return which instances of the positive bags to train on, and whether each of those is positive.

        ``witnesses`` are the instances with the highest margin in each bag.
        """

    def _prepare(self, training: TrainingSet) -> None:
        settings = parsed_settings(self)
        scaling = fit_scaling(training.features, settings["scaling"], training.layout.comparable)
        sample = scaling(sample_instances(training.features, np.random.default_rng(training.seed), 10_000))
        gamma = 1 / max(float(sample.var(axis=0).sum()), 1e-12)
        self._cost = settings["cost"]
        self._unfitted = _FittedSVM(
            scaling, gamma, linear=settings["kernel"] == "linear", support=sample[:0], weights=np.zeros(0)
        )

    def _learn_label(self, bags: FeatureBags, positive: np.ndarray, seed: int, progress: Progress) -> Scorer:
        random = np.random.default_rng(seed)
        svm = self._unfitted
        negative_bags = [bags[row] for row in np.flatnonzero(~positive).tolist()]
        negatives = svm.scaling(sample_instances(negative_bags, random, _MOST_INSTANCES))
        rows = random.permutation(np.flatnonzero(positive))
        sizes = np.array([len(bags[row]) for row in rows])
        positive_bags = [svm.scaling(bags[row]) for row in rows[np.cumsum(sizes) - sizes < _MOST_INSTANCES]]
        instances = np.concatenate(positive_bags)
        starts = np.cumsum([0, *map(len, positive_bags)])
        among_negatives = svm.kernel(negatives, negatives)
        guessed = self._first_guess(positive_bags)
        guessed_positive = np.ones(len(guessed), bool)
        seen = set()
        for _ in range(_ROUNDS):
            progress.check()
            points = np.vstack([guessed, negatives])
            top = svm.kernel(guessed, points)
            gram = np.block([[top], [top[:, len(guessed) :].T, among_negatives]])
            svm = svm.refitted(points, np.pad(guessed_positive, (0, len(negatives))), self._cost, gram)
            margins = svm.margins(instances)
            witnesses = starts[:-1] + [part.argmax() for part in np.split(margins, starts[1:-1])]
            chosen, guessed_positive = self._guess(margins, witnesses)
            state = (chosen.tobytes(), guessed_positive.tobytes())
            if state in seen:
                break
            seen.add(state)
            guessed = instances[chosen]
        return svm


class MISVM(_AlternatingSVM):
    """The MI-SVM baseline: the margin is between bags, and a positive bag counts as its best instance.

    Parameters
    ----------
    cost
        The SVM's C. Higher fits the training bags more closely.
    kernel
        ``rbf``, a Gaussian as wide as the instances are spread, or ``linear``.
    scaling
        ``auto``, ``none``, ``range`` or ``standard``.
    random_state
        Fixes which instances are sampled where there are many.

    Examples
    --------
    >>> from earmark.engine import MISVM, make_toy
    >>> MISVM(random_state=0).fit(*make_toy("trivial", 0)).predict([[[1, 0]], [[-1, 0]]]).tolist()
    [1, 0]
    """

    def _first_guess(self, bags: list[np.ndarray]) -> np.ndarray:
        return np.array([bag.mean(axis=0) for bag in bags])

    def _guess(self, margins: np.ndarray, witnesses: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return witnesses, np.ones(len(witnesses), bool)


class InstanceMISVM(_AlternatingSVM):
    """The mi-SVM baseline: the margin is between instances, at least one positive in each positive bag.

    Parameters
    ----------
    cost, kernel, scaling, random_state
        As for `MISVM`.

    Examples
    --------
    >>> from earmark.engine import InstanceMISVM, make_toy
    >>> InstanceMISVM(random_state=0).fit(*make_toy("trivial", 0)).predict([[[1, 0]], [[-1, 0]]]).tolist()
    [1, 0]
    """

    def _first_guess(self, bags: list[np.ndarray]) -> np.ndarray:
        return np.concatenate(bags)

    def _guess(self, margins: np.ndarray, witnesses: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        guessed_positive = margins > 0
        guessed_positive[witnesses] = True
        return np.arange(len(margins)), guessed_positive
