"""Concepts as k-means clusters of min-max scaled instances (van der Wal 2022, section 3.1.2)."""

from collections.abc import Mapping
from typing import Any, ClassVar, Self

import numpy as np
from threadpoolctl import threadpool_limits

from ...core.errors import DataError
from ...core.training_set import TrainingSet
from ...parameters.setting import NumberSetting
from ...runtime.progress import Progress
from ...runtime.threads import ordered_map
from ..detector import JUST_OUTSIDE, ConceptDetector, ConceptOutlines, NewConcepts, member_match
from ..scaling import Scaling

_CONCEPTS_PER_LABEL = 6
_MOST_INSTANCES = 100_000  # A random sample of this size places the centres; more only costs time.
_MOST_ITERATIONS = 100
_PRODUCTS_PER_SLICE = 3e9  # About 0.2 s of work between looks at Cancel.
_K = NumberSetting(
    "k",
    "Concepts",
    "More concepts give shorter, more specific rules. Auto takes six a label.",
    1,
    10_000,
    whole=True,
    automatic=True,
)
_STARTS = NumberSetting("starts", "Starts", "Clusterings to try. The tightest is kept.", 1, 100, whole=True)


class KMeansConcepts(ConceptDetector):
    """A concept detector that clusters all the instances by k-means.

    Each instance belongs to the concept whose centre is nearest. Labels do not shape the clusters.

    Parameters
    ----------
    k
        The number of concepts. Too few gives long rules that lean on absent concepts; too many gives rules
        that each remember one recording. None takes six a label, at least 20, and at most one for every
        four instances.
    starts
        How many times to cluster from a different k-means++ start. The tightest result is kept.

    Examples
    --------
    >>> from earmark.engine import CRIClassifier, KMeansConcepts, make_toy
    >>> model = CRIClassifier(KMeansConcepts(k=2), random_state=0).fit(*make_toy("trivial", 0))
    >>> model.concept_ids_
    ('C1', 'C2')
    """

    settings: ClassVar = (_K, _STARTS)

    def __init__(self, k: int | None = None, starts: int = 4) -> None:
        self.k = k
        self.starts = starts

    def fit(self, training: TrainingSet, progress: Progress) -> NewConcepts:
        k, starts = _K.parse(self.k), _STARTS.parse(self.starts)
        assert starts is not None
        progress.stage("Grouping sounds into concepts", int(starts))
        instances = np.concatenate(training.features)
        if not len(instances):
            raise DataError("every training bag is empty, so there is nothing to group into concepts")
        self.minimum_ = instances.min(axis=0).astype(float)
        span = instances.max(axis=0) - self.minimum_
        # A constant feature says nothing, so new data must not be judged by it.
        self.scale_ = np.divide(1, span, out=np.zeros_like(span), where=span > 0)
        random = np.random.default_rng(training.seed)
        if len(instances) > _MOST_INSTANCES:
            instances = instances[random.choice(len(instances), _MOST_INSTANCES, replace=False)]
        points = self.embed(instances).astype(np.float32)
        k = _feasible_k(k, points, training.states.shape[1], progress)

        def start(start_seed: int) -> tuple[float, np.ndarray]:
            result = cluster_points(points, k, start_seed, progress)
            progress.advance()
            return result

        with threadpool_limits(1, "blas"):
            results = list(ordered_map(start, random.integers(2**32, size=int(starts)).tolist()))
        inertia, centres = min(results, key=lambda result: result[0])
        self.centres_ = centres.astype(float)
        self.radius_ = max(float(np.sqrt(inertia / len(points))), 1e-3)
        return NewConcepts.shared(k, training)

    @property
    def shape(self) -> tuple[int, int]:
        return self.centres_.shape[0], self.centres_.shape[1]

    def match(self, instances: np.ndarray) -> np.ndarray:
        """Score a member 1 at the centre, and 0.75 at the typical distance from it.

        Any other instance scores half the ratio of its squared distances to its own centre and to this one.
        """
        # float64, so that a near tie falls the same way however the instances are batched.
        points = self.embed(instances)
        # Not `squared_distances`: it sums in another order, which could move a near tie in a saved model.
        squared = points @ (-2 * self.centres_.T)
        squared += np.square(self.centres_).sum(axis=1)
        squared += np.square(points).sum(axis=1, keepdims=True)
        np.maximum(squared, 1e-12, out=squared)
        rows, nearest = np.arange(len(points)), squared.argmin(axis=1)
        to_nearest = squared[rows, nearest]
        matches = np.divide(JUST_OUTSIDE * to_nearest[:, None], squared, out=squared).astype(np.float32)
        matches[rows, nearest] = member_match(1 / (1 + to_nearest / self.radius_**2))
        return matches

    def outlines(self) -> ConceptOutlines:
        return ConceptOutlines(Scaling(self.minimum_, self.scale_).undo(self.centres_), None)

    def arrays(self) -> dict[str, np.ndarray]:
        return {
            "minimum": self.minimum_,
            "scale": self.scale_,
            "centres": self.centres_,
            "radius": np.array(self.radius_),
        }

    def restore(self, arrays: Mapping[str, np.ndarray]) -> Self:
        self.minimum_ = arrays["minimum"]
        self.scale_ = arrays["scale"]
        self.centres_ = arrays["centres"]
        self.radius_ = float(arrays["radius"])
        if self.centres_.ndim != 2 or not self.minimum_.shape == self.scale_.shape == self.centres_.shape[1:]:
            raise ValueError("the centres and the scaling differ in size")
        return self

    def embed(self, instances: np.ndarray) -> np.ndarray:
        return (instances - self.minimum_) * self.scale_


def count_distinct(points: np.ndarray) -> int:
    """Return how many different rows there are."""
    return len({row.tobytes() for row in points})


def _feasible_k(asked: float | None, points: np.ndarray, labels: int, progress: Progress) -> int:
    """Return the k that was asked for, or the automatic one, but no more than there are different points."""
    distinct = count_distinct(points)
    if asked is None:
        return min(max(20, _CONCEPTS_PER_LABEL * labels), max(2, distinct // 4), distinct)
    if asked > distinct:
        progress.warn(
            f"k = {asked} is more than the number of different instances, so k = {distinct} was used"
        )
    return min(int(asked), distinct)


class _CancellableRandom(np.random.RandomState):
    """A random state that looks for Cancel at each draw.

    k-means++ has no way to stop, but it draws a number for every centre that it places.
    """

    progress: Progress

    def uniform(self, *args: Any, **kwargs: Any) -> Any:
        self.progress.check()
        return super().uniform(*args, **kwargs)


def cluster_points(points: np.ndarray, k: int, seed: int, progress: Progress) -> tuple[float, np.ndarray]:
    """Run k-means from one start, and return (inertia, centres).

    It runs a few iterations at a time, because `KMeans.fit` cannot be interrupted.
    """
    from sklearn.cluster import KMeans, kmeans_plusplus

    random = _CancellableRandom(seed)
    random.progress = progress
    centres: Any = kmeans_plusplus(points, k, random_state=random)[0]
    step = int(np.clip(_PRODUCTS_PER_SLICE / (points.size * k), 2, _MOST_ITERATIONS))
    inertia = np.inf
    # Several threads would add up the centres in a varying order, and the seed would not fix the result.
    with threadpool_limits(1, "openmp"):
        for _ in range(0, _MOST_ITERATIONS, step):
            progress.check()
            fitted: Any = KMeans(k, init=centres, max_iter=step).fit(points)
            centres, inertia = fitted.cluster_centers_, fitted.inertia_
            if fitted.n_iter_ < step:
                break
    return float(inertia), centres
