"""What the detectors whose concepts are a centre and a radius have in common."""

from collections.abc import Mapping
from typing import Self

import numpy as np

from ..detector import ConceptDetector, ConceptOutlines
from ..distances import squared_distances
from ..scaling import Scaling


class BallConcepts(ConceptDetector):
    """A detector whose concepts are each a centre and a radius among scaled features.

    An instance belongs to every concept whose centre is nearer than its radius, and so perhaps to none.
    """

    scaling_: Scaling
    centres_: np.ndarray
    radii_: np.ndarray
    stretch_: np.ndarray | None = None
    """(concepts, features): how much each feature counts, for concepts that are not round."""

    @property
    def shape(self) -> tuple[int, int]:
        return self.centres_.shape[0], self.centres_.shape[1]

    def embed(self, instances: np.ndarray) -> np.ndarray:
        return self.scaling_(instances)

    def match(self, instances: np.ndarray) -> np.ndarray:
        points = self.embed(instances)
        if self.stretch_ is None:
            squared = squared_distances(points, self.centres_)
        else:
            weights = np.square(self.stretch_)
            squared = np.square(points) @ weights.T - 2 * points @ (weights * self.centres_).T
            squared = np.maximum(squared + (weights * np.square(self.centres_)).sum(axis=1), 0)
        return (1 / (1 + squared / np.square(self.radii_))).astype(np.float32)

    def outlines(self) -> ConceptOutlines:
        stretch = np.ones_like(self.centres_) if self.stretch_ is None else np.abs(self.stretch_) + 1e-12
        return ConceptOutlines(
            self.scaling_.undo(self.centres_), self.scaling_.lengths(self.radii_[:, None] / stretch)
        )

    def arrays(self) -> dict[str, np.ndarray]:
        stretch = {} if self.stretch_ is None else {"stretch": self.stretch_}
        return {**vars(self.scaling_), "centres": self.centres_, "radii": self.radii_, **stretch}

    def restore(self, arrays: Mapping[str, np.ndarray]) -> Self:
        self.scaling_ = Scaling(arrays["offset"], arrays["factor"])
        self.centres_ = arrays["centres"]
        self.radii_ = arrays["radii"]
        self.stretch_ = arrays.get("stretch")
        concepts, features = self.centres_.shape
        if (
            not self.scaling_.offset.shape == self.scaling_.factor.shape == (features,)
            or self.radii_.shape != (concepts,)
            or (self.radii_ <= 0).any()
            or (self.stretch_ is not None and self.stretch_.shape != self.centres_.shape)
        ):
            raise ValueError("the centres, their radii and the scaling do not fit together")
        return self
