"""What a rule learner sees of the training bags: which concepts are where, how often and in what order."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import scipy

from ..core.concept import ANY_LABEL
from ..core.grading import fires
from .batch import MatchBatch

PAUSES_S = (0.1, 0.25, 0.5, 1.0, 2.0)
"""The limits that an order condition may have."""
_MOST_MEMBERSHIPS = 5


@dataclass(frozen=True, eq=False)
class ConceptMatrix:
    best: np.ndarray
    """(bags, concepts): the best match in each bag."""
    counts: np.ndarray
    """(bags, concepts): how many separate members each bag has, or only whether it has any."""
    made_for: np.ndarray
    """(concepts,): the column of the truth matrix that each is a call type of, or `ANY_LABEL`.

    A call type's sightings are held out: each example's come from a prototype made without that example.
    Any other negative number marks the call type of a label that is not being learnt.
    """
    successions: np.ndarray
    """Rows of (bag, concept, concept that follows, index of the shortest of `PAUSES_S` that allows it)."""
    refused: frozenset[tuple[int, int]] = frozenset()
    """(label's column, concept) where a person's verdicts say that the concept is not the label."""

    def allowed(self, label: int) -> np.ndarray:
        """(concepts,): false for those that the label has refused."""
        allowed = np.ones(len(self.made_for), bool)
        allowed[[concept for its, concept in self.refused if its == label]] = False
        return allowed

    @classmethod
    def of_presence(cls, presence: np.ndarray) -> "ConceptMatrix":
        return cls(presence, presence, np.full(presence.shape[1], ANY_LABEL), np.zeros((0, 4), np.int32))


def gather(batches: Iterable[MatchBatch], made_for: np.ndarray, *, instances: bool) -> ConceptMatrix:
    """Without ``instances``, only presence is recorded."""
    best, counts, successions, first_bag = [], [], [np.zeros((0, 4), np.int32)], 0
    ordered = None
    for batch in batches:
        best.append(batch.best)
        if instances:
            members = fires(batch.separate(slice(None))).astype(np.int32)
            counts.append(np.minimum(batch.per_bag(np.add, members), 255).astype(np.uint8))
            ordered = _narrowest(batch) if ordered is None else ordered
            successions.append(_successions(batch, first_bag, ordered))
        else:
            counts.append(fires(batch.best))
        first_bag += len(batch.sizes)
    return ConceptMatrix(np.concatenate(best), np.concatenate(counts), made_for, np.concatenate(successions))


def _narrowest(batch: MatchBatch) -> np.ndarray:
    """The concepts that may take part in an order: all, unless the average sound belongs to many.

    The pairs grow with the square of that number, and among MILES's wide concepts they would fill the memory.
    """
    members = fires(batch.matches).sum(axis=0)
    order = np.argsort(members, kind="stable")
    return np.isin(
        np.arange(len(order)), order[np.cumsum(members[order]) <= _MOST_MEMBERSHIPS * len(batch.matches)]
    )


def _successions(batch: MatchBatch, first_bag: int, ordered: np.ndarray) -> np.ndarray:
    first, second, pause_s = batch.successions(PAUSES_S[-1])
    instances, concepts = batch.matches.shape
    instance, concept = np.nonzero(fires(batch.matches) & ordered)
    members = scipy.sparse.csr_array((np.ones(len(instance)), (instance, concept)), (instances, concepts))
    by_bag = scipy.sparse.csr_array(
        (np.ones(len(instance)), (batch.bag[instance] * concepts + concept, instance)),
        (len(batch.sizes) * concepts, instances),
    )
    found = []
    for index, limit_s in enumerate(PAUSES_S):
        near = pause_s <= limit_s
        follows = scipy.sparse.csr_array(
            (np.ones(near.sum()), (first[near], second[near])), (instances, instances)
        )
        row, then = (by_bag @ (follows @ members)).nonzero()
        found.append(
            np.column_stack([first_bag + row // concepts, row % concepts, then, np.full(len(row), index)])
        )
    rows = np.concatenate(found).astype(np.int64)
    shortest = np.unique((rows[:, 0] * concepts + rows[:, 1]) * concepts + rows[:, 2], return_index=True)[1]
    return rows[shortest].astype(np.int32)
