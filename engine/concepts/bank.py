"""A model's concepts, ready to be matched."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from ..core.ids import fresh_ids
from .detector import ConceptDetector
from .shapes import Column, EmbeddedInstances, Shape


@dataclass(frozen=True, eq=False)
class ConceptBank:
    """Learning changes the space in which sounds are compared, so a kept concept keeps its detector too."""

    detectors: Mapping[str, ConceptDetector]
    """Fitted, by id. The first is the one that was learnt last."""
    shapes: Mapping[str, Shape]
    """By concept id, in the order of the columns of `match`."""

    @property
    def newest(self) -> str:
        return next(iter(self.detectors))

    @property
    def features(self) -> int:
        return self.detectors[self.newest].shape[1]

    @property
    def width(self) -> int:
        """The most columns that matching works on at once."""
        return max(len(self.shapes), *(detector.shape[0] for detector in self.detectors.values()))

    def unused_detector_id(self) -> str:
        return next(fresh_ids("D", self.detectors))

    def match(self, instances: np.ndarray) -> np.ndarray:
        """(instances, concepts), as from a detector."""
        view, shapes = EmbeddedInstances(self.detectors, instances), list(self.shapes.values())
        own = {
            at: shape.column
            for at, shape in enumerate(shapes)
            if isinstance(shape, Column) and shape.detector == self.newest
        }
        if own:
            matches = view.matches(self.newest).take([own.get(at, 0) for at in range(len(shapes))], axis=1)
        else:
            matches = np.zeros((len(instances), len(shapes)), np.float32)
        for at, shape in enumerate(shapes):
            if at not in own:
                matches[:, at] = shape.match(view)
        return matches

    def with_shapes(self, shapes: Mapping[str, Shape]) -> "ConceptBank":
        return ConceptBank(self.detectors, shapes)

    def only(self, ids: Iterable[str]) -> "ConceptBank":
        return self.with_shapes({id_: self.shapes[id_] for id_ in ids})

    def shared_with(self, other: "ConceptBank") -> dict[str, str]:
        """The concepts that match the same in both: each id here, and its id there."""
        same = {id_ for id_, detector in self.detectors.items() if other.detectors.get(id_) is detector}
        theirs = {shape: id_ for id_, shape in other.shapes.items()}
        return {
            id_: theirs[shape]
            for id_, shape in self.shapes.items()
            if shape in theirs and all(leaf.detector in same for leaf in shape.leaves())
        }

    def tidied(self) -> "ConceptBank":
        """Without the older detectors that no concept needs."""
        needed = {self.newest, *(leaf.detector for shape in self.shapes.values() for leaf in shape.leaves())}
        return ConceptBank({id_: its for id_, its in self.detectors.items() if id_ in needed}, self.shapes)
