"""The space for an encoder's features: a sound's window says which bird it is, and its pattern where."""

from dataclasses import dataclass

import numpy as np

from .prototypes import Prototypes
from .space import SimilaritySpace, Space

OWN_SHARE = 0.3
"""The share of a similarity that comes from the sound's own pattern and pitch."""
_SEED_WINDOW_SHARE = 0.15
_LEAST_FIT = 0.1  # The similarity, by pattern and pitch alone, that a member must have.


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

    def similarities(self, points: np.ndarray, prototypes: Prototypes) -> np.ndarray:
        """A sound that is unlike a prototype's own stays outside it, however clear its window is.

        Such a sound still ranks by its window, which may be the bird singing something new.
        """
        window, own = slice(self.window.dimensions), slice(self.window.dimensions, None)
        by_window = points[:, window] @ prototypes.points[:, window].T
        by_note = self.own.as_keys(points[:, own]) @ self.own.as_queries(prototypes.points[:, own]).T
        misfit = self._misfits(by_note, prototypes.points)
        ceiling = np.where(misfit > 0, prototypes.thresholds - np.tanh(misfit) * prototypes.scales, np.inf)
        return np.minimum(by_window + np.maximum(by_note, 0), ceiling)

    def fit_margins(self, points: np.ndarray, prototypes: np.ndarray) -> np.ndarray:
        """Return by how much each prototype's (prototypes, n) points fit it well enough to be members."""
        own = slice(self.window.dimensions, None)
        keys, queries = self.own.as_keys(points[..., own]), self.own.as_queries(prototypes[:, own])
        return -self._misfits(np.einsum("pnd,pd->np", keys, queries), prototypes).T

    def _misfits(self, by_note: np.ndarray, prototypes: np.ndarray) -> np.ndarray:
        """Turn the sounds' own parts of (sounds, prototypes) similarities into how far they fall short."""
        lengths = np.linalg.norm(self.own.directions(prototypes[:, self.window.dimensions :]), axis=1)
        return _LEAST_FIT - by_note / np.maximum(self.own_share**0.5 * lengths, 1e-9)

    def as_seeds(self, points: np.ndarray) -> np.ndarray:
        """The window counts for little, or any sound in a good window would pass for a good seed."""
        queries = self.as_queries(points)
        queries[:, : self.window.dimensions] *= _SEED_WINDOW_SHARE
        return queries

    def arrays(self) -> dict[str, np.ndarray]:
        window = {f"window_{name}": array for name, array in self.window.arrays().items()}
        return {**self.own.arrays(), **window, "own_share": np.asarray(self.own_share)}


def window_starts(embeddings: np.ndarray) -> np.ndarray:
    """Return a mask of the rows that differ from the one before. A window's sounds share its embedding."""
    starts = np.ones(len(embeddings), bool)
    starts[1:] = (embeddings[1:] != embeddings[:-1]).any(axis=1)
    return starts
