"""Concepts as dense regions of any shape, with the rest left as noise (van der Wal 2022, chapter 7)."""

from collections.abc import Mapping
from typing import Any, ClassVar, Self

import numpy as np

from ...core.errors import DataError
from ...core.training_set import TrainingSet
from ...parameters.setting import NumberSetting, parsed_settings
from ...runtime.progress import Progress
from ..detector import JUST_OUTSIDE, ConceptDetector, NewConcepts, member_match
from ..distances import slices, squared_distances
from ..scaling import SCALING, fit_scaling, sample_instances

_MOST_POINTS = 4000  # HDBSCAN cannot be interrupted, and takes about half a second on this many.
_DIMENSIONS = 12  # In more, a sample of that size has no dense regions.
_NEIGHBOURS = 5
_LARGEST_SHARE = 0.8  # A cluster with more than this says nothing, so the finest clusters are taken instead.


class HdbscanConcepts(ConceptDetector):
    """A concept detector that finds dense clusters by HDBSCAN, and leaves the other instances out.

    HDBSCAN cannot place new instances, so each joins the cluster of the nearest clustered instance. It does
    so only if that one is no further away than the cluster's own instances are from their neighbours.

    Parameters
    ----------
    smallest_cluster
        The fewest instances that count as a concept.
    scaling
        ``auto``, ``none``, ``range`` or ``standard``.

    Examples
    --------
    >>> from earmark.engine import CRIClassifier, HdbscanConcepts, make_toy
    >>> model = CRIClassifier(HdbscanConcepts(), random_state=0).fit(*make_toy("true-xor", 0))
    >>> model.concept_ids_
    ('C1', 'C2', 'C3')
    """

    settings: ClassVar = (
        NumberSetting(
            "smallest_cluster", "Smallest concept", "Lower finds more concepts.", 2, 1000, whole=True
        ),
        SCALING,
    )

    def __init__(self, smallest_cluster: int = 8, scaling: str = "auto") -> None:
        self.smallest_cluster = smallest_cluster
        self.scaling = scaling

    def fit(self, training: TrainingSet, progress: Progress) -> NewConcepts:
        smallest = parsed_settings(self)["smallest_cluster"]
        progress.stage("Finding dense regions")
        from sklearn.cluster import HDBSCAN

        scaling = fit_scaling(training.features, self.scaling, training.layout.comparable)
        sample = sample_instances(training.features, np.random.default_rng(training.seed), _MOST_POINTS)
        scaled = scaling(sample)
        axes = np.linalg.eigh(scaled.T @ scaled)[1][:, ::-1][:, :_DIMENSIONS]
        self.offset_ = scaling.offset
        self.projection_ = scaling.factor[:, None] * axes
        points = self.embed(sample)
        neighbours = min(_NEIGHBOURS, smallest)
        cluster = np.full(len(points), -1)
        methods = ("eom", "leaf") if len(points) >= 2 * smallest else ()
        for method in methods:
            progress.check()
            options: Any = {"min_samples": neighbours, "cluster_selection_method": method, "copy": True}
            cluster = HDBSCAN(smallest, **options).fit_predict(points)
            if np.bincount(cluster[cluster >= 0]).max(initial=0) <= _LARGEST_SHARE * (cluster >= 0).sum():
                break
        if cluster.max() < 0:
            raise DataError(
                f"HDBSCAN found no two clusters of {smallest} among {len(points):,} instances; "
                "lower smallest_cluster, or choose kmeans"
            )
        members = [points[cluster == at] for at in range(cluster.max() + 1)]
        self.points_ = np.concatenate(members)
        self.sizes_ = np.array([len(part) for part in members])
        gaps = [
            np.partition(squared_distances(part, part), neighbours - 1)[:, neighbours - 1] for part in members
        ]
        self.reaches_ = np.maximum(
            np.sqrt([np.quantile(cluster_gaps, 0.95) for cluster_gaps in gaps]), 1e-4 * points.std()
        )
        self._measure_clusters()
        return NewConcepts.shared(len(members), training)

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.sizes_), len(self.projection_)

    def embed(self, instances: np.ndarray) -> np.ndarray:
        return (instances - self.offset_) @ self.projection_

    def match(self, instances: np.ndarray) -> np.ndarray:
        """Score a member by how near it is to the cluster's mean, and the rest by how near to its edge."""
        points, starts = self.embed(instances), self._starts
        gaps = np.zeros((len(points), len(starts)))
        for rows in slices(len(points), len(self.points_), Progress()):
            gaps[rows] = np.minimum.reduceat(squared_distances(points[rows], self.points_), starts, axis=1)
        reaches = np.square(self.reaches_)
        member = (gaps.argmin(axis=1)[:, None] == np.arange(len(starts))) & (gaps <= reaches)
        typical = 1 / (1 + squared_distances(points, self._means) / (self._variances + reaches))
        outside = JUST_OUTSIDE / np.maximum(gaps / reaches, 1)
        return np.where(member, member_match(typical), outside).astype(np.float32)

    def arrays(self) -> dict[str, np.ndarray]:
        return {
            name: getattr(self, f"{name}_") for name in ("offset", "projection", "points", "sizes", "reaches")
        }

    def restore(self, arrays: Mapping[str, np.ndarray]) -> Self:
        self.offset_ = arrays["offset"]
        self.projection_ = arrays["projection"]
        self.points_ = arrays["points"]
        self.sizes_ = arrays["sizes"].astype(np.intp)
        self.reaches_ = arrays["reaches"]
        features, dimensions = self.projection_.shape
        if (
            (self.offset_.shape, self.points_.shape) != ((features,), (self.sizes_.sum(), dimensions))
            or self.reaches_.shape != self.sizes_.shape
            or min(self.sizes_.min(), self.reaches_.min()) <= 0
        ):
            raise ValueError("the clusters and their space do not fit together")
        self._measure_clusters()
        return self

    def _measure_clusters(self) -> None:
        """Work out where each cluster starts in ``points_``, its mean and its total variance."""
        self._starts = np.cumsum(self.sizes_) - self.sizes_
        self._means = np.add.reduceat(self.points_, self._starts) / self.sizes_[:, None]
        squared = np.square(self.points_ - self._means.repeat(self.sizes_, axis=0)).sum(axis=1)
        self._variances = np.add.reduceat(squared, self._starts) / self.sizes_
