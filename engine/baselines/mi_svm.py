"""MI-SVM and mi-SVM (Andrews, Tsochantaridis and Hofmann 2002)."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from scipy.special import expit
from sklearn.svm import SVC

from ..concepts.distances import slices, squared_distances
from ..concepts.scaling import SCALING, Scaling, fit_scaling, sample_instances
from ..core.training_set import TrainingSet
from ..parameters.setting import ChoiceSetting, NumberSetting, parsed
from ..runtime.progress import Progress
from .baseline import Bags, LabelByLabel, Scorer

_ROUNDS = 20
_MOST_INSTANCES = 2000  # Of either class in one fit, since it cannot be interrupted.


@dataclass(frozen=True, eq=False)
class _Machine:
    """A fitted SVM. Its kernel is worked out here, which is many times quicker than libsvm's own."""

    scaling: Scaling
    gamma: float
    linear: bool
    support: np.ndarray
    weights: np.ndarray
    intercept: float = 0.0

    def kernel(self, points: np.ndarray, others: np.ndarray) -> np.ndarray:
        if self.linear:
            return self.gamma * points @ others.T
        return np.exp(-self.gamma * squared_distances(points, others))

    def refitted(self, points: np.ndarray, positive: np.ndarray, cost: float, gram: np.ndarray) -> "_Machine":
        svm: Any = SVC(C=cost, kernel="precomputed", class_weight="balanced").fit(gram, positive)
        learnt = (points[svm.support_], svm.dual_coef_[0], float(svm.intercept_[0]))
        return _Machine(self.scaling, self.gamma, self.linear, *learnt)

    def margins(self, points: np.ndarray) -> np.ndarray:
        parts = slices(len(points), len(self.support), Progress())
        return (
            np.concatenate([self.kernel(points[p], self.support) @ self.weights for p in parts])
            + self.intercept
        )

    def __call__(self, bags: Bags) -> np.ndarray:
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
        """The points to take as positive at the start."""

    @abstractmethod
    def _guess(self, margins: np.ndarray, witnesses: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Which instances of the positive bags to train on, and whether each of those is positive."""

    def _prepare(self, training: TrainingSet) -> None:
        settings = parsed(self)
        scaling = fit_scaling(training.features, settings["scaling"], training.layout.comparable)
        sample = scaling(sample_instances(training.features, np.random.default_rng(training.seed), 10_000))
        gamma = 1 / max(float(sample.var(axis=0).sum()), 1e-12)
        self._cost = settings["cost"]
        self._blank = _Machine(scaling, gamma, settings["kernel"] == "linear", sample[:0], np.zeros(0))

    def _learn_label(self, bags: Bags, positive: np.ndarray, seed: int, progress: Progress) -> Scorer:
        random, machine = np.random.default_rng(seed), self._blank
        against = [bags[row] for row in np.flatnonzero(~positive).tolist()]
        negatives = machine.scaling(sample_instances(against, random, _MOST_INSTANCES))
        rows = random.permutation(np.flatnonzero(positive))
        sizes = np.array([len(bags[row]) for row in rows])
        own = [machine.scaling(bags[row]) for row in rows[np.cumsum(sizes) - sizes < _MOST_INSTANCES]]
        instances, starts = np.concatenate(own), np.cumsum([0, *map(len, own)])
        among_negatives, guessed = machine.kernel(negatives, negatives), self._first_guess(own)
        answers, seen = np.ones(len(guessed), bool), set()
        for _ in range(_ROUNDS):
            progress.check()
            points = np.vstack([guessed, negatives])
            top = machine.kernel(guessed, points)
            gram = np.block([[top], [top[:, len(guessed) :].T, among_negatives]])
            machine = machine.refitted(points, np.pad(answers, (0, len(negatives))), self._cost, gram)
            margins = machine.margins(instances)
            witnesses = starts[:-1] + [part.argmax() for part in np.split(margins, starts[1:-1])]
            chosen, answers = self._guess(margins, witnesses)
            if (state := (chosen.tobytes(), answers.tobytes())) in seen:
                break
            seen.add(state)
            guessed = instances[chosen]
        return machine


class MISVM(_AlternatingSVM):
    """MI-SVM: the margin is between bags, and a positive bag counts as its most positive instance."""

    def _first_guess(self, bags: list[np.ndarray]) -> np.ndarray:
        return np.array([bag.mean(axis=0) for bag in bags])

    def _guess(self, margins: np.ndarray, witnesses: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return witnesses, np.ones(len(witnesses), bool)


class InstanceMISVM(_AlternatingSVM):
    """mi-SVM: the margin is between instances, of which each positive bag has at least one positive."""

    def _first_guess(self, bags: list[np.ndarray]) -> np.ndarray:
        return np.concatenate(bags)

    def _guess(self, margins: np.ndarray, witnesses: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        answers = margins > 0
        answers[witnesses] = True
        return np.arange(len(margins)), answers
