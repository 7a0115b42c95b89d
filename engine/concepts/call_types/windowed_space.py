"""The space for an encoder's features: a sound's window says which bird it is, and its pattern where."""

from dataclasses import dataclass

import numpy as np

from .space import SimilaritySpace, Space

OWN_SHARE = 0.3
"""The share of a similarity that comes from the sound's own pattern and pitch."""


@dataclass(frozen=True, eq=False)
class WindowedSpace(Space):
    """Two spaces side by side, so that a similarity is a weighted mean of the window's and the note's."""

    window: SimilaritySpace
    own: SimilaritySpace
    own_share: float = OWN_SHARE

    @property
    def features(self) -> int:
        return self.window.features + self.own.features

    @property
    def dimensions(self) -> int:
        return self.window.dimensions + self.own.dimensions

    @property
    def width(self) -> int:
        return self.window.dimensions + self.own.width

    def embed(self, instances: np.ndarray) -> np.ndarray:
        embeddings, own = np.hsplit(instances, [self.window.features])
        starts = window_starts(embeddings)
        windows = self.window.embed(embeddings[starts])[np.cumsum(starts) - 1]
        return np.hstack([(1 - self.own_share) ** 0.5 * windows, self.own_share**0.5 * self.own.embed(own)])

    def arrays(self) -> dict[str, np.ndarray]:
        window = {f"window_{name}": array for name, array in self.window.arrays().items()}
        return {**self.own.arrays(), **window, "own_share": np.asarray(self.own_share)}


def window_starts(embeddings: np.ndarray) -> np.ndarray:
    """Return a mask of the rows that differ from the one before. A window's sounds share its embedding."""
    starts = np.ones(len(embeddings), bool)
    starts[1:] = (embeddings[1:] != embeddings[:-1]).any(axis=1)
    return starts
