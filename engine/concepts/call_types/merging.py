"""Merging a label's prototypes that hold the same songs into one call type."""

import numpy as np

from .prototypes import Prototypes
from .training_points import TrainingPoints

_TYPICAL = 8
_SHARED = 0.5


def merged(prototypes: Prototypes, training_points: TrainingPoints, positives: np.ndarray) -> np.ndarray:
    """Return the call type of each prototype, numbered in the order in which they first come.

    A prototype joins an earlier call type if that has a note in most of its own most typical songs, which
    are sought in the recorded bags ``positives``. So a song and its flourish are one concept.
    """
    rows = np.flatnonzero(np.isin(training_points.bag, positives))
    similarities = training_points.space.as_queries(prototypes.points) @ training_points.keys[rows].T
    songs, bags = training_points.source.songs[rows], training_points.bag[rows]
    members = similarities > prototypes.thresholds[:, None]
    held: list[np.ndarray] = []
    call_types = []
    for similarity, member in zip(similarities, members, strict=True):
        ranked = np.flatnonzero(member)[np.argsort(-similarity[member], kind="stable")]
        best_of_each_bag = ranked[np.sort(np.unique(bags[ranked], return_index=True)[1])]
        typical = songs[best_of_each_bag[:_TYPICAL]]
        shares = [np.isin(typical, theirs).sum() / max(len(typical), 1) for theirs in held]
        if max(shares, default=0) > _SHARED:
            call_type = int(np.argmax(shares))
            held[call_type] = np.union1d(held[call_type], songs[member])
        else:
            call_type = len(held)
            held.append(songs[member])
        call_types.append(call_type)
    return np.array(call_types, np.intp)
