"""Concepts as k-means clusters of each label's own bags (van der Wal 2022, chapter 7)."""

from collections.abc import Mapping
from typing import ClassVar, Self

import numpy as np

from ...core.errors import DataError
from ...core.recording import PRESENT
from ...core.training_set import TrainingSet
from ...parameters.setting import NumberSetting, parsed_settings
from ...runtime.progress import Progress
from ..detector import JUST_OUTSIDE, NewConcepts
from ..distances import squared_distances
from ..scaling import SCALING, fit_scaling, sample_instances
from .balls import BallConcepts
from .kmeans import cluster_points

_MOST_INSTANCES = 20_000
_COVERED = 0.95


class ClassKMeansConcepts(BallConcepts):
    """A concept detector that clusters each label's bags by k-means.

    A rare label gets as many concepts as a common one.

    An instance belongs to the nearest of each label's concepts, unless it lies beyond that cluster's edge.

    Parameters
    ----------
    k_per_label
        How many clusters to make of the instances in each label's positive bags.
    scaling
        ``auto``, ``none``, ``range`` or ``standard``.

    Examples
    --------
    >>> from earmark.engine import ClassKMeansConcepts, CRIClassifier, make_toy
    >>> model = CRIClassifier(ClassKMeansConcepts(k_per_label=2), random_state=0)
    >>> model.fit(*make_toy("trivial", 0)).concept_ids_
    ('C1', 'C2')
    """

    settings: ClassVar = (
        NumberSetting(
            "k_per_label", "Concepts a label", "More gives narrower concepts.", 1, 1000, whole=True
        ),
        SCALING,
    )

    def __init__(self, k_per_label: int = 12, scaling: str = "auto") -> None:
        self.k_per_label = k_per_label
        self.scaling = scaling

    def fit(self, training: TrainingSet, progress: Progress) -> NewConcepts:
        asked = parsed_settings(self)["k_per_label"]
        labels = training.learnable_columns("Per-class k-means")
        progress.stage("Grouping each label's instances", len(labels))
        self.scaling_ = fit_scaling(training.features, self.scaling, training.layout.comparable)
        random = np.random.default_rng(training.seed)
        centres, radii = [], []
        for label in labels:
            positive_bags = training.only(training.states[:, label] == PRESENT).features
            if any(map(len, positive_bags)):
                points = self.embed(sample_instances(positive_bags, random, _MOST_INSTANCES))
                k = min(asked, len(np.unique(points, axis=0)))
                centres.append(cluster_points(points, k, training.seed, progress)[1])
                distances = np.sqrt(squared_distances(points, centres[-1]))
                nearest = distances.argmin(axis=1)
                radii += [
                    np.quantile(distances[nearest == at, at], _COVERED) if at in nearest else 0
                    for at in range(k)
                ]
            progress.advance()
        if not centres:
            raise DataError("every bag that has a label is empty, so there is nothing to group")
        if any(len(label_centres) < asked for label_centres in centres):
            progress.warn(f"some labels have fewer than {asked} different instances, and got fewer concepts")
        self.centres_ = np.concatenate(centres)
        self.radii_ = 1.01 * np.array(radii)
        # A cluster of one point has no size of its own, and takes that of the tighter clusters.
        sized = self.radii_ > 1e-4 * self.centres_.std()
        self.radii_[~sized] = np.quantile(self.radii_[sized], 0.25) if sized.any() else 1e-3
        self.sizes_ = np.array([len(label_centres) for label_centres in centres])
        return NewConcepts.shared(len(self.radii_), training)

    def match(self, instances: np.ndarray) -> np.ndarray:
        squared = np.maximum(squared_distances(self.embed(instances), self.centres_), 1e-12)
        label_starts = np.cumsum(self.sizes_) - self.sizes_
        nearest = np.minimum.reduceat(squared, label_starts, axis=1).repeat(self.sizes_, axis=1)
        limit = np.where(squared > nearest, JUST_OUTSIDE * nearest / squared, 1)
        return np.minimum(1 / (1 + squared / np.square(self.radii_)), limit).astype(np.float32)

    def arrays(self) -> dict[str, np.ndarray]:
        return {**super().arrays(), "sizes": self.sizes_}

    def restore(self, arrays: Mapping[str, np.ndarray]) -> Self:
        self.sizes_ = arrays["sizes"].astype(np.intp)
        if self.sizes_.sum() != len(arrays["centres"]) or self.sizes_.min() < 1:
            raise ValueError("the labels' clusters do not add up")
        return super().restore(arrays)
