"""The space in which call types are compared: directions on a sphere, plus coordinates such as pitch."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace

import numpy as np
import scipy

from ...core.bags import runs
from ...core.feature_layout import FeatureLayout
from .prototypes import Prototypes
from .tuning import PLAIN, SpaceTuning

_FEWEST_DIMENSIONS, _MOST_CELLS = 192, 600_000
_DOUBT = 1.0  # Raises the floor by the features per instance, so that a small sample is hardly whitened.
_USUAL_VARIETY = 0.1  # The least variance, as a share of the squared mean, to expect among different sounds.
_KNOTS = 33
_LIFT = 0.75
_WHITENING = {True: 0.4, False: 0.25}  # By whether the features are comparable. 0.5 would whiten fully.
_FLOOR = 0.05  # Of the mean variance, so that directions that hold only noise are not blown up.
_ROWS_PER_SLICE = 8192


class Space(ABC):
    """A map from an instance's features to a point: a unit direction, followed by its coordinates."""

    @property
    @abstractmethod
    def features(self) -> int:
        """How many features an instance has."""

    @property
    @abstractmethod
    def dimensions(self) -> int:
        """How many numbers a direction has."""

    @property
    @abstractmethod
    def width(self) -> int:
        """How many numbers a point has."""

    @abstractmethod
    def embed(self, instances: np.ndarray) -> np.ndarray:
        """Return the instances as (instances, dimensions + coordinates) points."""

    @abstractmethod
    def arrays(self) -> dict[str, np.ndarray]:
        """Return the space as it is kept in a model file."""

    def embed_bags(self, bags: Sequence[np.ndarray]) -> np.ndarray:
        """Embed all the bags' instances, a slice at a time so that the features are never copied whole."""
        parts = runs([len(bag) for bag in bags], _ROWS_PER_SLICE)
        return np.concatenate([self.embed(np.concatenate(bags[part])).astype(np.float32) for part in parts])

    def directions(self, points: np.ndarray) -> np.ndarray:
        """Return a writable view of the points without their coordinates."""
        return points[..., : self.dimensions]

    def as_keys(self, points: np.ndarray) -> np.ndarray:
        """Lengthen points so that a product with `as_queries` is their similarity.

        That is the cosine between the directions, less half the squared distance between the coordinates.
        """
        term = self._coordinate_term(points)
        return np.concatenate([points, np.ones_like(term), term], axis=-1)

    def as_queries(self, points: np.ndarray) -> np.ndarray:
        """Lengthen points for the other side of a product with `as_keys`."""
        term = self._coordinate_term(points)
        return np.concatenate([points, term, np.ones_like(term)], axis=-1)

    def similarities(self, points: np.ndarray, prototypes: Prototypes) -> np.ndarray:
        """Return the (points, prototypes) similarities that decide which concepts a sound belongs to."""
        return self.as_keys(points) @ self.as_queries(prototypes.points).T

    def as_seeds(self, points: np.ndarray) -> np.ndarray:
        """Return points as queries that look for the same sound elsewhere."""
        return self.as_queries(points)

    def _coordinate_term(self, points: np.ndarray) -> np.ndarray:
        return -np.square(points[..., self.dimensions :]).sum(axis=-1, keepdims=True) / 2


@dataclass(frozen=True, eq=False)
class SimilaritySpace(Space):
    """A space whose directions are one linear map of the features."""

    knots: np.ndarray
    """(2, knots, features): each feature's quantiles and what they map to. No knots means no rescaling."""
    projection: np.ndarray
    """(features, dimensions). The features are those before the coordinates."""
    offset: np.ndarray
    """(dimensions,)."""
    coordinates: int
    coordinate_weight: float = 1

    @classmethod
    def restored(cls, arrays: Mapping[str, np.ndarray]) -> "SimilaritySpace":
        """Return the space that gave these `arrays`. Raises `ValueError` or `KeyError` if there is none."""
        knots, projection, offset = arrays["knots"], arrays["projection"], arrays["offset"]
        features, dimensions = projection.shape
        if (knots.shape[::2], offset.shape) != ((2, features), (dimensions,)):
            raise ValueError("the parts of its space do not fit together")
        weight = np.asarray(arrays.get("coordinate_weight", 1))  # New in version 5.
        if weight.shape or weight <= 0:
            raise ValueError("the weight of its coordinates is not one positive number")
        return cls(knots, projection, offset, int(arrays["coordinates"]), float(weight))

    @property
    def features(self) -> int:
        return len(self.projection) + self.coordinates

    @property
    def dimensions(self) -> int:
        return len(self.offset)

    @property
    def width(self) -> int:
        return self.dimensions + self.coordinates

    def embed(self, instances: np.ndarray) -> np.ndarray:
        directions = unit(
            _rescaled(instances[:, : len(self.projection)], self.knots) @ self.projection + self.offset
        )
        return np.hstack([directions, instances[:, len(self.projection) :] * self.coordinate_weight])

    def arrays(self) -> dict[str, np.ndarray]:
        return {name: np.asarray(value) for name, value in asdict(self).items()}

    def transformed(self, matrix: np.ndarray) -> "SimilaritySpace":
        """Return the space whose directions are these times a matrix."""
        matrix = matrix.astype(np.float32)
        return replace(self, projection=self.projection @ matrix, offset=self.offset @ matrix)


def fit_space(
    sample: np.ndarray, layout: FeatureLayout, tuning: SpaceTuning = PLAIN.space
) -> SimilaritySpace:
    """Return a space that centres and partly whitens a sample of instances. No label is used."""
    features = sample[:, : sample.shape[1] - layout.coordinates]
    knots = np.zeros((2, 0, features.shape[1])) if layout.comparable else _fit_knots(features)
    values = _rescaled(features, knots)
    mean = values.mean(axis=0)
    values = values - mean
    variances, axes = np.linalg.eigh((values.T @ values).astype(float) / len(values))
    # Few instances leave most directions empty. Those are kept too, since that is where a stranger differs.
    dimensions = int(np.clip(_MOST_CELLS // len(values), _FEWEST_DIMENSIONS, tuning.most_dimensions))
    variances, axes = np.maximum(variances[::-1][:dimensions], 0), axes[:, ::-1][:, :dimensions]
    floor = (_FLOOR + _DOUBT * len(mean) / len(values)) * variances.mean() + 1e-12
    whitening = _WHITENING[layout.comparable] if tuning.whitening is None else tuning.whitening
    weights = (variances + floor) ** -whitening
    projection = axes * weights / np.sqrt((variances * weights**2).sum() + 1e-12)
    # One more, constant, dimension lifts the points off the centre of the sphere. Distance from the mean then
    # still counts, which it must where there are few features, or where all the sounds are much alike.
    sameness = _USUAL_VARIETY * (mean @ mean) / (variances.sum() + 1e-9)
    lift = np.sqrt(np.clip(sameness - 1, 0.01, 1e4)) if layout.comparable else _LIFT
    offset = np.append(-mean @ projection, lift)
    return SimilaritySpace(
        knots=knots,
        projection=np.pad(projection, ((0, 0), (0, 1))).astype(np.float32),
        offset=offset.astype(np.float32),
        coordinates=layout.coordinates,
        coordinate_weight=tuning.coordinate_weight,
    )


def unit(vectors: np.ndarray) -> np.ndarray:
    """Return the vectors scaled to length 1 along the last axis. Zero stays zero."""
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)


def _fit_knots(features: np.ndarray) -> np.ndarray:
    """Return the `SimilaritySpace.knots` of a smoothed rank, which tames outliers but keeps gaps."""
    quantiles = np.quantile(features.astype(float), np.linspace(0, 1, _KNOTS), axis=0)
    spread = features.clip(quantiles[2], quantiles[-3]).std(axis=0, dtype=float)
    spread = np.where(quantiles[-3] > quantiles[2], spread, features.std(axis=0, dtype=float)) + 1e-300
    return np.stack([quantiles, scipy.special.ndtr((quantiles[:, None] - quantiles) / spread).mean(axis=1)])


def _rescaled(features: np.ndarray, knots: np.ndarray) -> np.ndarray:
    """Return the features mapped through their knots by linear interpolation."""
    if not knots.shape[1]:
        return features
    rescaled = np.empty(features.shape, np.promote_types(features.dtype, np.float32))
    for column, (quantiles, levels) in enumerate(knots.transpose(2, 0, 1)):
        values = features[:, column]
        span = quantiles[-1] - quantiles[0]
        # Beyond the range seen, keep going, so that a stranger does not pass for the nearest extreme.
        beyond = np.clip((values - values.clip(quantiles[0], quantiles[-1])) / span, -9, 9) if span > 0 else 0
        rescaled[:, column] = np.interp(values, quantiles, levels) + beyond / 2
    return rescaled
