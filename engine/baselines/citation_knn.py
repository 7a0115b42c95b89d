"""Citation-kNN (Wang and Zucker 2000)."""

from collections.abc import Iterable, Iterator
from typing import ClassVar

import numpy as np

from ..concepts.scaling import SCALING, fit_scaling
from ..core.recording import ABSENT, PRESENT, UNCHECKED
from ..core.training_set import TrainingSet
from ..parameters.setting import NumberSetting, parsed_settings
from ..runtime.progress import Progress
from .baseline import Baseline, FeatureBags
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
    """A baseline in which a bag's nearest bags vote on it, and so do those that it is near to.

    The distance between two bags is that between their closest instances. A tie in the vote is negative.

    Parameters
    ----------
    references
        How many of the nearest training bags vote.
    citers
        A training bag votes too if the new one would be among so many of its nearest.
    scaling
        ``auto``, ``none``, ``range`` or ``standard``.

    Examples
    --------
    >>> from earmark.engine import CitationKNN, make_toy
    >>> CitationKNN().fit(*make_toy("xor", 0)).predict_proba([[[1, 0]]]).shape
    (1, 2)
    """

    settings: ClassVar = NEIGHBOURS

    def __init__(self, references: int = 2, citers: int = 4, scaling: str = "none") -> None:
        self.references = references
        self.citers = citers
        self.scaling = scaling

    def held_out(
        self, whole: TrainingSet, tests: Iterable[np.ndarray], progress: Progress
    ) -> Iterator[np.ndarray]:
        """Yield each mask's held-out scores. Unscaled distances suit every fold, so are measured once."""
        settings = parsed_settings(self)
        if settings["scaling"] != "none":
            yield from super().held_out(whole, tests, progress)
            return
        distances = bag_distances(whole.features, whole.features, _unscaled, progress, average=False)
        for test in tests:
            progress.check()
            train = ~test & (whole.states != UNCHECKED).any(axis=1)
            limits = citing_limits(distances[np.ix_(train, train)], settings["citers"])
            cast_votes = votes(distances[np.ix_(test, train)], settings["references"], limits)
            yield _positive_share(cast_votes, whole.states[train])

    def _learn(self, training: TrainingSet, progress: Progress) -> None:
        settings = parsed_settings(self)
        scaling = fit_scaling(training.features, settings["scaling"], training.layout.comparable)
        self._training = training
        self._embed = _unscaled if settings["scaling"] == "none" else scaling
        among = bag_distances(training.features, training.features, self._embed, progress, average=False)
        self._references = settings["references"]
        self._limits = citing_limits(among, settings["citers"])

    def _label_scores(self, bags: FeatureBags, progress: Progress) -> np.ndarray:
        distances = bag_distances(bags, self._training.features, self._embed, progress, average=False)
        return _positive_share(votes(distances, self._references, self._limits), self._training.states)


def _unscaled(instances: np.ndarray) -> np.ndarray:
    return instances.astype(float)


def _positive_share(cast_votes: np.ndarray, states: np.ndarray) -> np.ndarray:
    """Return (bags, labels): the share of the votes that come from bags with the label."""
    votes_for, votes_against = cast_votes @ (states == PRESENT), cast_votes @ (states == ABSENT)
    return votes_for / np.maximum(votes_for + votes_against, 1)
