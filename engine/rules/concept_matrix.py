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
    """Which concepts each training bag holds, how many times and in what order."""

    best: np.ndarray
    """(bags, concepts): the best match in each bag."""
    counts: np.ndarray
    """(bags, concepts): how many separate members each bag has, or only whether it has any."""
    made_for: np.ndarray
    """(concepts,): the column of the truth matrix that each is a call type of, or `ANY_LABEL`.

    A call type's matches are held out: each example's come from a prototype made without that example.
    Any other negative number marks the call type of a label that is not being learnt.
    """
    successions: np.ndarray
    """Rows of (bag, concept, concept that follows, index of the shortest of `PAUSES_S` that allows it)."""
    refused: frozenset[tuple[int, int]] = frozenset()
    """(label's column, concept) where a person's verdicts say that the concept is not the label."""
    song_counts: np.ndarray | None = None
    """As ``counts``, but of whole songs. None if the bags have no songs."""
    song_successions: np.ndarray | None = None
    """As ``successions``, but of whole songs."""

    def allowed(self, label: int) -> np.ndarray:
        """Return a mask of the concepts that are not refused for the label in a column."""
        allowed = np.ones(len(self.made_for), bool)
        allowed[[concept for column, concept in self.refused if column == label]] = False
        return allowed

    @classmethod
    def of_presence(cls, presence: np.ndarray) -> "ConceptMatrix":
        """Return the matrix for (bags, concepts) booleans, with no call types and no orders."""
        return cls(presence, presence, np.full(presence.shape[1], ANY_LABEL), np.zeros((0, 4), np.int32))


def build_concept_matrix(
    batches: Iterable[MatchBatch], made_for: np.ndarray, *, instances: bool
) -> ConceptMatrix:
    """Sum up the batches' matches bag by bag. Without ``instances``, counts and orders are left out."""
    best, counts, song_counts = [], [], []
    successions, song_successions = [np.zeros((0, 4), np.int32)], [np.zeros((0, 4), np.int32)]
    has_songs = False
    first_bag = 0
    orderable = None
    for batch in batches:
        best.append(batch.best)
        if instances:
            counts.append(_counts(batch))
            orderable = _orderable(batch) if orderable is None else orderable
            successions.append(_successions(batch, first_bag, orderable))
            grouped = batch.has_songs
            song_counts.append(_counts(batch.songs) if grouped else counts[-1])
            song_successions.append(
                _successions(batch.songs, first_bag, orderable) if grouped else successions[-1]
            )
            has_songs |= grouped
        else:
            counts.append(fires(batch.best))
        first_bag += len(batch.sizes)
    return ConceptMatrix(
        np.concatenate(best),
        np.concatenate(counts),
        made_for,
        np.concatenate(successions),
        song_counts=np.concatenate(song_counts) if has_songs else None,
        song_successions=np.concatenate(song_successions) if has_songs else None,
    )


def _counts(batch: MatchBatch) -> np.ndarray:
    """Return one batch's rows of `ConceptMatrix.counts`."""
    members = fires(batch.separate(slice(None))).astype(np.int32)
    return np.minimum(batch.per_bag(np.add, members), 255).astype(np.uint8)


def _orderable(batch: MatchBatch) -> np.ndarray:
    """Return a mask of the concepts that may be in an order: all, unless the average sound belongs to many.

    The pairs grow with the square of that number, and among MILES's wide concepts they would fill the memory.
    """
    members = fires(batch.matches).sum(axis=0)
    order = np.argsort(members, kind="stable")
    narrowest = order[np.cumsum(members[order]) <= _MOST_MEMBERSHIPS * len(batch.matches)]
    return np.isin(np.arange(len(order)), narrowest)


def _successions(batch: MatchBatch, first_bag: int, orderable: np.ndarray) -> np.ndarray:
    """Return one batch's rows of `ConceptMatrix.successions`, with its bags numbered from ``first_bag``."""
    first, second, pause_s = batch.successions(PAUSES_S[-1])
    instances, concepts = batch.matches.shape
    instance, concept = np.nonzero(fires(batch.matches) & orderable)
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
