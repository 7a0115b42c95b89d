"""MIML-kNN (Zhang 2010)."""

from typing import ClassVar

import numpy as np
from scipy.special import expit
from sklearn.linear_model import Ridge

from ..concepts.scaling import fit_scaling
from ..core.recording import PRESENT, UNCHECKED
from ..core.training_set import TrainingSet
from ..parameters.setting import parsed_settings
from ..runtime.progress import Progress
from .baseline import Baseline, FeatureBags
from .citation_knn import NEIGHBOURS
from .hausdorff import bag_distances, citing_limits, votes


class MIMLKNN(Baseline):
    """A baseline that predicts all labels from the share that each has among a bag's references and citers.

    The distance is the average Hausdorff distance, and the last step is a least-squares fit.

    Parameters
    ----------
    references, citers
        As for `CitationKNN`, but each at most a quarter of the training bags.
    scaling
        ``auto``, ``none``, ``range`` or ``standard``.

    Examples
    --------
    >>> from earmark.engine import MIMLKNN, make_toy
    >>> MIMLKNN().fit(*make_toy("xor", 0)).score(*make_toy("xor", 1)) > 0.9
    True
    """

    settings: ClassVar = NEIGHBOURS

    def __init__(self, references: int = 10, citers: int = 20, scaling: str = "range") -> None:
        self.references = references
        self.citers = citers
        self.scaling = scaling

    def _learn(self, training: TrainingSet, progress: Progress) -> None:
        settings = parsed_settings(self)
        bags = training.features
        self._training = training
        self._embed = fit_scaling(bags, settings["scaling"], training.layout.comparable)
        among = bag_distances(bags, bags, self._embed, progress, average=True)
        # If every bag were every other's neighbour, the counts would only mirror the bag that is left out.
        most = max(1, len(bags) // 4)
        self._references = min(settings["references"], most)
        self._limits = citing_limits(among, min(settings["citers"], most))
        np.fill_diagonal(among, np.inf)
        shares = self._label_shares(among, np.nextafter(self._limits, np.inf))
        self._fits = [
            Ridge(0.01).fit(shares[states != UNCHECKED], 2.0 * states[states != UNCHECKED] - 1)
            for states in training.states.T
        ]

    def _label_scores(self, bags: FeatureBags, progress: Progress) -> np.ndarray:
        distances = bag_distances(bags, self._training.features, self._embed, progress, average=True)
        shares = self._label_shares(distances, self._limits)
        return expit(2 * np.column_stack([fit.predict(shares) for fit in self._fits]))

    def _label_shares(self, distances: np.ndarray, limits: np.ndarray) -> np.ndarray:
        """Return each label's share of the votes. Raw counts would mostly say how crowded the place is."""
        cast = np.minimum(votes(distances, self._references, limits), 1)
        return cast @ (self._training.states == PRESENT) / np.maximum(cast.sum(axis=1, keepdims=True), 1)
