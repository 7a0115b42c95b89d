"""Citation-kNN (Wang and Zucker 2000)."""

from collections.abc import Iterable, Iterator
from typing import ClassVar

import numpy as np

from ..concepts.scaling import SCALING, fit_scaling
from ..core.recording import ABSENT, PRESENT, UNCHECKED
from ..core.training_set import TrainingSet
from ..parameters.setting import NumberSetting, parsed
from ..runtime.progress import Progress
from .baseline import Bags, Baseline
from .hausdorff import bag_distances, citing_limits, votes

NEIGHBOURS = (
    NumberSetting("references", "References", "The nearest bags, which vote.", 1, 1000, whole=True),
    NumberSetting(
        "citers",
        "Citers",
        "A bag votes too if the new one is among so many of its nearest.",
        0,
        1000,
        whole=True,
    ),
    SCALING,
)


class CitationKNN(Baseline):
    """A bag's nearest bags vote on it, and so do those that it is near to. A tie is negative.

    The distance between two bags is that between their closest instances.
    """

    settings: ClassVar = NEIGHBOURS

    def __init__(self, references: int = 2, citers: int = 4, scaling: str = "none") -> None:
        self.references = references
        self.citers = citers
        self.scaling = scaling

    def held_out(
        self, whole: TrainingSet, tests: Iterable[np.ndarray], progress: Progress
    ) -> Iterator[np.ndarray]:
        """Unscaled distances owe nothing to the fold, so they are measured once."""
        settings = parsed_settings(self)
        if settings["scaling"] != "none":
            yield from super().held_out(whole, tests, progress)
            return
        distances = bag_distances(whole.features, whole.features, _raw, progress, average=False)
        for test in tests:
            progress.check()
            train = ~test & (whole.states != UNCHECKED).any(axis=1)
            limits = citing_limits(distances[np.ix_(train, train)], settings["citers"])
            cast = votes(distances[np.ix_(test, train)], settings["references"], limits)
            yield _share(cast, whole.states[train])

    def _learn(self, training: TrainingSet, progress: Progress) -> None:
        settings = parsed(self)
        scaling = fit_scaling(training.features, settings["scaling"], training.layout.comparable)
        self._training, self._embed = training, _raw if settings["scaling"] == "none" else scaling
        among = bag_distances(training.features, training.features, self._embed, progress, average=False)
        self._references, self._limits = settings["references"], citing_limits(among, settings["citers"])

    def _label_scores(self, bags: Bags, progress: Progress) -> np.ndarray:
        distances = bag_distances(bags, self._training.features, self._embed, progress, average=False)
        return _share(votes(distances, self._references, self._limits), self._training.states)


def _raw(instances: np.ndarray) -> np.ndarray:
    return instances.astype(float)


def _share(cast: np.ndarray, states: np.ndarray) -> np.ndarray:
    ayes, noes = cast @ (states == PRESENT), cast @ (states == ABSENT)
    return ayes / np.maximum(ayes + noes, 1)
