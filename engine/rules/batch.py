"""The concept matches of a run of bags, and what counts and orders make of them."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ..core.bags import Bag

_CELLS_FOR_A_LOOP = 2000  # From so many matches in a bag, a loop over the bags is faster than `reduceat`.


class MatchBatch:
    """How well each instance in a run of bags matches each concept."""

    def __init__(self, matches: np.ndarray, bags: Sequence[Bag]) -> None:
        self._bags = bags
        self.matches = matches
        """(instances, concepts), bag after bag."""
        spans = [bag.spans_s for bag in bags if bag.spans_s is not None]
        spans_s = np.concatenate(spans) if spans and len(spans) == len(bags) else None
        self._lay_out(np.array([len(bag) for bag in bags], np.intp), spans_s)

    def _lay_out(self, sizes: np.ndarray, spans_s: np.ndarray | None) -> None:
        self.sizes = sizes
        self.starts = np.cumsum(sizes) - sizes
        self.bag = np.repeat(np.arange(len(sizes)), sizes)
        """The bag of each instance."""
        self._spans_s = spans_s

    @cached_property
    def best(self) -> np.ndarray:
        """Each concept's best match in each bag, as (bags, concepts). It is 0 in an empty bag."""
        if self.matches.size <= _CELLS_FOR_A_LOOP * len(self.sizes):
            return self.per_bag(np.maximum, self.matches)
        bags = np.split(self.matches, self.starts[1:])
        return np.array([bag.max(axis=0, initial=0) for bag in bags])

    @property
    def has_songs(self) -> bool:
        """Whether the instances of any of the bags are grouped into songs."""
        return any(bag.songs is not None for bag in self._bags)

    @cached_property
    def song_of_instance(self) -> np.ndarray:
        """Each instance's row in `songs`."""
        within_bags = [np.arange(len(bag)) if bag.songs is None else bag.songs for bag in self._bags]
        numbers = np.concatenate([np.zeros(0, np.intp), *within_bags])
        return np.unique(self.bag * (numbers.max(initial=0) + 1) + numbers, return_inverse=True)[1]

    @cached_property
    def songs(self) -> "MatchBatch":
        """The same bags with songs as their instances. A song matches a concept as its best note does."""
        order = np.argsort(self.song_of_instance, kind="stable")
        firsts = np.flatnonzero(np.diff(self.song_of_instance[order], prepend=-1))
        spans_s = None
        if self._spans_s is not None:
            start_s, end_s = self._spans_s[order].T
            spans_s = np.column_stack(
                [np.minimum.reduceat(start_s, firsts), np.maximum.reduceat(end_s, firsts)]
            )
        songs = MatchBatch(np.maximum.reduceat(self.matches[order], firsts), ())
        songs._lay_out(np.bincount(self.bag[order[firsts]], minlength=len(self.sizes)), spans_s)
        return songs

    def per_bag(self, combine: np.ufunc, values: np.ndarray) -> np.ndarray:
        """Reduce ``values``, with a row for each instance, to a row for each bag. An empty bag gets 0."""
        combined = np.zeros((len(self.sizes), *values.shape[1:]), values.dtype)
        if len(values):
            combined[self.sizes > 0] = combine.reduceat(values, self.starts[self.sizes > 0])
        return combined

    def separate(self, columns: np.ndarray | slice) -> np.ndarray:
        """Return some concepts' matches, with 0 for an instance that sounds together with a better match.

        A note and its overtone, or the two halves of a broad one, then count once.
        """
        matches = self.matches[:, columns]
        separate = matches.copy()
        first, second = self._overlaps
        pair, column = np.nonzero(matches[first] >= matches[second])
        separate[second[pair], column] = 0
        pair, column = np.nonzero(matches[first] < matches[second])
        separate[first[pair], column] = 0
        return separate

    def nth_best(self, column: int, count: int) -> np.ndarray:
        """Return, for each bag, the highest threshold that ``count`` separate members of a concept reach."""
        matches = self.separate(np.array([column]))[:, 0]
        ranked = matches[np.lexsort((-matches, self.bag))]
        enough = self.sizes >= count
        nth = np.zeros(len(self.sizes), np.float32)
        nth[enough] = ranked[self.starts[enough] + count - 1]
        return nth

    def successions(self, within_s: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Return (earlier, later, pause) for the instances of a bag that follow closely enough."""
        first, second = self._following(within_s)
        if self._spans_s is None:
            return first, second, np.zeros(0)
        return first, second, np.round(self._spans_s[second, 0] - self._spans_s[first, 1], 6)

    def best_succession(self, column: int, then: int, within_s: float) -> np.ndarray:
        """Return, for each bag, the highest threshold at which one concept is followed by another."""
        first, second = self._following(within_s)
        earlier, later = self.matches[:, column].copy(), self.matches[:, then].copy()
        best = np.zeros(len(self.sizes), np.float32)
        np.maximum.at(best, self.bag[first], np.minimum(earlier[first], later[second]))
        return best

    def _following(self, within_s: float) -> tuple[np.ndarray, np.ndarray]:
        """Pair each instance with those that start after its middle, up to ``within_s`` past its end."""
        first, second = self._pairs(within_s)
        if self._spans_s is None:
            return first, second
        follows = np.flatnonzero(self._spans_s[:, 0].take(second) > self._spans_s.mean(axis=1).take(first))
        return first[follows], second[follows]

    @cached_property
    def _overlaps(self) -> tuple[np.ndarray, np.ndarray]:
        """The pairs of instances in which the middle of one lies inside the other."""
        first, second = self._pairs(0)
        if self._spans_s is None:
            return first, second
        start_s, end_s = self._spans_s.T
        middle_s = self._spans_s.mean(axis=1)
        inside = (middle_s[second] < end_s[first]) | (middle_s[first] > start_s[second])
        return first[inside], second[inside]

    def _pairs(self, pause_s: float) -> tuple[np.ndarray, np.ndarray]:
        """Pair each instance with those of its bag that start later, up to ``pause_s`` past its end."""
        if self._spans_s is None or not len(self._spans_s):
            return np.zeros(0, np.intp), np.zeros(0, np.intp)
        # Complex numbers sort by their real part first, which keeps the bags apart.
        starts = self.bag + 1j * self._spans_s[:, 0]
        order = np.argsort(starts, kind="stable")
        limits = self.bag[order] + 1j * (self._spans_s[order, 1] + pause_s + 5e-7)
        later = np.searchsorted(starts[order], limits, side="right") - np.arange(len(order)) - 1
        first = np.repeat(np.arange(len(order)), later)
        second = first + 1 + np.arange(len(first)) - np.repeat(np.cumsum(later) - later, later)
        return order[first], order[second]
