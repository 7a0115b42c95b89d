"""Counting, on packed bits, what every possible condition would cover."""

import numpy as np


class Coverage:
    """The bags that meet each possible condition, as one bit a bag.

    Condition ``2c`` says that concept ``c`` is present, and ``2c + 1`` that it is absent.

    Examples with one bag come first, packed tightly, so a population count counts them. Each longer example
    then starts a word of its own, so an OR over its words says whether any of its bags is covered.
    """

    def __init__(self, presence: np.ndarray, owners: np.ndarray) -> None:
        sizes = np.bincount(owners)
        single = sizes == 1
        # Narrow words waste less padding on examples of a few bags.
        self._word = np.dtype(np.uint64 if sizes.max() == 1 else np.uint8)
        width = 8 * self._word.itemsize
        self._packed_words = -(-int(single.sum()) // width)
        words = np.where(single, 0, -(-sizes // width))
        first_bit = np.where(
            single, np.cumsum(single) - 1, width * (self._packed_words + np.cumsum(words) - words)
        )
        order = np.argsort(owners, kind="stable")
        self._bit = np.empty(len(owners), np.intp)
        self._bit[order] = (first_bit - (np.cumsum(sizes) - sizes))[owners[order]] + np.arange(len(owners))
        self._word_owner = np.concatenate(
            [np.full(self._packed_words, -1), np.repeat(np.arange(len(sizes)), words)]
        )
        self._bits = width * len(self._word_owner)
        present = self.pack(presence.T).T
        self.meeting = np.ascontiguousarray(np.stack([present, ~present], axis=2).reshape(len(present), -1))
        """(words, conditions): the bags that meet each condition."""

    def pack(self, flags: np.ndarray) -> np.ndarray:
        """Turn flags, one per bag along the last axis, into words."""
        bits = np.zeros((*flags.shape[:-1], self._bits), bool)
        bits[..., self._bit] = flags
        return np.packbits(bits, axis=-1).view(self._word)

    def count(self, bags: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return, for each condition, how many of ``bags`` meet it, and in how many examples those are."""
        live = np.flatnonzero(bags)
        covered = self.meeting[live] & bags[live, None]
        split = np.searchsorted(live, self._packed_words)
        singles = np.bitwise_count(covered[:split]).sum(axis=0, dtype=np.int64)
        if split == len(live):
            return singles, singles
        longer = covered[split:]
        starts = np.flatnonzero(np.diff(self._word_owner[live[split:]], prepend=-1))
        examples = np.count_nonzero(np.bitwise_or.reduceat(longer, starts), axis=0)
        return singles + np.bitwise_count(longer).sum(axis=0, dtype=np.int64), singles + examples

    def examples(self, bags: np.ndarray) -> int:
        """Return how many examples ``bags`` are in."""
        singles = int(np.bitwise_count(bags[: self._packed_words]).sum())
        if self._packed_words == len(bags):
            return singles
        longer = slice(self._packed_words, None)
        return singles + len(np.unique(self._word_owner[longer][bags[longer] != 0]))

    def whole_examples(self, bags: np.ndarray) -> np.ndarray:
        """Widen ``bags`` to all the bags of the examples that they are in."""
        longer = self._word_owner >= 0
        widened = bags.copy()
        widened[np.isin(self._word_owner, self._word_owner[longer & (bags != 0)])] = ~self._word.type(0)
        return widened
