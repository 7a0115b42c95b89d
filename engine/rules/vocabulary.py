"""The conditions that one label's rules may be built from, and the bags that meet each."""

import numpy as np

from ..core.concept import ANY_LABEL
from .concept_matrix import PAUSES_S, ConceptMatrix
from .coverage import Coverage
from .learner import ColumnCondition

_COUNTS = (2, 3, 4, 5, 6, 7, 8, 10, 12, 15, 20, 30)
_FEWEST_EXAMPLES = 3  # A count or an order seen in fewer positives is not worth testing.
_MOST_PAIRS = 60


class Vocabulary:
    """Every condition that one label's rules may use: presences, absences, counts and orders.

    Conditions are numbered as in `Coverage`, simplest first, so that a tie goes to the simpler one. Counts
    and orders of notes come before those of songs.

    Another label's call type may veto a rule but never support it: a species is not evidence for the one
    that it tends to sing beside.
    """

    def __init__(
        self,
        matrix: ConceptMatrix,
        label: int,
        positive: np.ndarray,
        owners: np.ndarray,
        *,
        absent: bool,
        counts: bool,
        order: bool,
    ) -> None:
        """``positive`` marks the bags of the examples that have the label."""
        usable = np.isin(matrix.made_for, (label, ANY_LABEL)) & matrix.allowed(label)
        concepts = len(usable)
        self._extras: list[ColumnCondition] = []
        columns = [matrix.counts > 0]
        if counts:
            columns.append(self._add_counts(matrix.counts, usable, positive, songs=False))
        if order:
            columns.append(self._add_orders(matrix.successions, usable, positive, songs=False))
        if counts and matrix.song_counts is not None:
            columns.append(self._add_counts(matrix.song_counts, usable, positive, songs=True))
        if order and matrix.song_successions is not None:
            columns.append(self._add_orders(matrix.song_successions, usable, positive, songs=True))
        self._concepts = concepts
        self._columns = np.hstack(columns)
        self.coverage = Coverage(self._columns, owners)
        self.required = np.zeros(2 * (concepts + len(self._extras)), bool)
        """Whether each condition may support a rule."""
        self.required[::2] = np.append(usable, np.ones(len(self._extras), bool))
        self.shared = np.zeros_like(self.required)
        """Whether it is the presence of a concept that any label may use."""
        self.shared[: 2 * concepts : 2] = usable & (matrix.made_for == ANY_LABEL)
        self.allowed = self.required.copy()
        """Whether it may be in a rule at all, as support or as a veto."""
        self.allowed[1 : 2 * concepts : 2] = absent & (matrix.made_for != label)
        self.call_types: list[int] = (2 * np.flatnonzero(usable & (matrix.made_for == label))).tolist()
        """The presence of each of the label's own call types."""

    def condition(self, number: int) -> ColumnCondition:
        """Return the condition that has a number."""
        column = number // 2
        if column < self._concepts:
            return ColumnCondition(column, present=number % 2 == 0)
        return self._extras[column - self._concepts]

    def met_by_any(self, rules: list[tuple[int, ...]]) -> np.ndarray:
        """Return, for each bag, whether any of the rules fires."""
        fired = np.zeros(len(self._columns), bool)
        for rule in map(np.array, rules):
            fired |= (self._columns[:, rule // 2] == (rule % 2 == 0)).all(axis=1)
        return fired

    def implied(self, number: int) -> tuple[int, ...]:
        """Return the numbers of the plain presences that a count or an order takes for granted."""
        if number // 2 < self._concepts:
            return ()
        condition = self.condition(number)
        columns = [column for column in (condition.column, condition.then) if column is not None]
        return tuple(dict.fromkeys(2 * column for column in columns))

    def _add_counts(
        self, counts: np.ndarray, usable: np.ndarray, positive: np.ndarray, *, songs: bool
    ) -> np.ndarray:
        """Add the counts that enough positives reach, and return (bags, those counts) booleans."""
        ranked = np.sort(counts[positive], axis=0)
        reached = ranked[-_FEWEST_EXAMPLES] * usable if len(ranked) >= _FEWEST_EXAMPLES else usable * 0
        level, column = np.nonzero(np.array(_COUNTS)[:, None] <= reached)
        at_least = np.array(_COUNTS)[level]
        self._extras += [
            ColumnCondition(concept, at_least=count, songs=songs)
            for concept, count in zip(column.tolist(), at_least.tolist(), strict=True)
        ]
        return counts[:, column] >= at_least

    def _add_orders(
        self, successions: np.ndarray, usable: np.ndarray, positive: np.ndarray, *, songs: bool
    ) -> np.ndarray:
        """Add the orders that are commonest among the positives, and return (bags, those orders) booleans."""
        bag, first, then, pause = successions[usable[successions[:, 1]] & usable[successions[:, 2]]].T
        pairs, pair = np.unique(first.astype(np.int64) * len(usable) + then, return_inverse=True)
        seen = np.bincount(pair[positive[bag]], minlength=len(pairs))
        commonest = np.argsort(-seen, kind="stable")[:_MOST_PAIRS]
        commonest = commonest[seen[commonest] >= _FEWEST_EXAMPLES]
        place = np.full(len(pairs), len(commonest))
        place[commonest] = np.arange(len(commonest))
        shortest = np.full((len(positive), len(commonest) + 1), len(PAUSES_S), np.uint8)
        shortest[bag, place[pair]] = pause
        self._extras += [
            ColumnCondition(key // len(usable), then=key % len(usable), within_s=pause_s, songs=songs)
            for pause_s in PAUSES_S
            for key in pairs[commonest].tolist()
        ]
        return np.hstack([shortest[:, :-1] <= index for index in range(len(PAUSES_S))])
