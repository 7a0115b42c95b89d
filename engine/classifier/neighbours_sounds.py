"""Keeping a label's rules off the common sounds that belong to the species listed beside it."""

import numpy as np
import scipy

from ..concepts.call_types.neighbours import label_shares
from ..concepts.call_types.space import unit
from ..core.concept import ANY_LABEL
from ..core.grading import fires
from ..rules.concept_matrix import ConceptMatrix

_OWN_SHARE = 0.5
_SAME_SOUND = 0.8  # The rank correlation from which two concepts answer to one sound.
_FEWEST_COMPARED = 8


def neighbours_sounds(matrix: ConceptMatrix, listed: np.ndarray, labels: int) -> frozenset[tuple[int, int]]:
    """Return each (label's column, common sound) that other labels account for in that label's clips.

    ``listed`` is (bags, labels) with the ``labels`` being learnt first. A label that has no call type of its
    own, such as one for two birds together, may use any common sound. Nor is a common sound refused if the
    label's own call types are only variants of it.
    """
    refused = set()
    for label in range(labels):
        concepts = np.flatnonzero(np.isin(matrix.made_for, (label, ANY_LABEL)))
        found = fires(matrix.best[: len(listed), concepts]).T.astype(np.float32)
        shares = label_shares(found, listed, label)
        own = (found * (shares - _OWN_SHARE))[:, listed[:, label]].sum(axis=1) > 0
        common = matrix.made_for[concepts] == ANY_LABEL
        if own[~common].any():
            elsewhere = matrix.best[: len(listed)][~listed[:, label]]
            theirs = concepts[common & ~own]
            same = _same_sound(elsewhere[:, theirs], elsewhere[:, concepts[own & ~common]]).all(axis=1)
            refused |= {(label, concept) for concept in theirs[~same].tolist()}
    return frozenset(refused)


def _same_sound(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Tell, for each pair of columns of two (bags, concepts) matches, whether they rise and fall together."""
    if len(first) < _FEWEST_COMPARED:
        return np.zeros((first.shape[1], second.shape[1]), bool)
    a, b = (unit(scipy.stats.rankdata(each.T, axis=1) - (len(each) + 1) / 2) for each in (first, second))
    return a @ b.T > _SAME_SOUND
