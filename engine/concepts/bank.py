"""A model's concepts, ready to be matched."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..core.ids import fresh_ids
from .detector import ConceptDetector
from .shapes import Column, EmbeddedInstances, Shape


@dataclass(frozen=True, eq=False)
class ConceptBank:
    """The shape of each of a model's concepts, and the detectors that those shapes refer to.

    Learning changes the space in which sounds are compared, so a kept concept keeps its detector too.
    """

    detectors: Mapping[str, ConceptDetector]
    """Fitted, by id. The first is the one that was learnt last."""
    shapes: Mapping[str, Shape]
    """By concept id, in the order of the columns of `match`."""

    @property
    def newest(self) -> str:
        """The id of the detector that was learnt last."""
        return next(iter(self.detectors))

    @property
    def features(self) -> int:
        """How many features an instance must have."""
        return self.detectors[self.newest].shape[1]

    @property
    def width(self) -> int:
        """The most columns that matching works on at once."""
        return max(len(self.shapes), *(detector.shape[0] for detector in self.detectors.values()))

    def unused_detector_id(self) -> str:
        """Return an id that none of its detectors has."""
        return next(fresh_ids("D", self.detectors))

    def match(self, instances: np.ndarray, *, roughly: bool = False) -> np.ndarray:
        """Return (instances, concepts) matches in 0..1, as a detector's `match` or `match_roughly` does."""
        embedded = EmbeddedInstances(self.detectors, instances, roughly=roughly)
        columns, others = self._newest_columns
        if len(others) < len(columns):
            # One copy fills most of the columns. The loop below overwrites the rest.
            matches = embedded.matches(self.newest).take(columns, axis=1)
        else:
            matches = np.zeros((len(instances), len(columns)), np.float32)
        for at, shape in others.items():
            matches[:, at] = shape.match(embedded)
        return matches

    @cached_property
    def _newest_columns(self) -> tuple[np.ndarray, dict[int, Shape]]:
        """Each concept's column in the newest detector; and, by place, the shapes that have none there."""
        columns, others = np.zeros(len(self.shapes), np.intp), {}
        for at, shape in enumerate(self.shapes.values()):
            if isinstance(shape, Column) and shape.detector == self.newest:
                columns[at] = shape.column
            else:
                others[at] = shape
        return columns, others

    def with_shapes(self, shapes: Mapping[str, Shape]) -> "ConceptBank":
        """Return a bank with the same detectors and other concepts."""
        return ConceptBank(self.detectors, shapes)

    def only(self, ids: Iterable[str]) -> "ConceptBank":
        """Return a bank with only some of the concepts, in the order given."""
        return self.with_shapes({id_: self.shapes[id_] for id_ in ids})

    def shared_with(self, other: "ConceptBank") -> dict[str, str]:
        """Return the concepts that match the same in both banks, from the id here to the id there."""
        same_detectors = {
            id_ for id_, detector in self.detectors.items() if other.detectors.get(id_) is detector
        }
        other_ids = {shape: id_ for id_, shape in other.shapes.items()}
        return {
            id_: other_ids[shape]
            for id_, shape in self.shapes.items()
            if shape in other_ids and all(leaf.detector in same_detectors for leaf in shape.leaves())
        }

    def tidied(self) -> "ConceptBank":
        """Return the bank without the older detectors that no concept needs."""
        needed = {self.newest, *(leaf.detector for shape in self.shapes.values() for leaf in shape.leaves())}
        return ConceptBank(
            {id_: detector for id_, detector in self.detectors.items() if id_ in needed}, self.shapes
        )
