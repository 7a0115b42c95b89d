"""Keeping a label's rules off the common sounds that belong to the species listed beside it."""

import numpy as np

from ..concepts.call_types.neighbours import label_shares
from ..core.concept import ANY_LABEL
from ..core.grading import fires
from ..rules.concept_matrix import ConceptMatrix

_OWN_SHARE = 0.5


def neighbours_sounds(matrix: ConceptMatrix, listed: np.ndarray, labels: int) -> frozenset[tuple[int, int]]:
    """Return each (label's column, common sound) that other labels account for in that label's clips.

    ``listed`` is (bags, labels) with the ``labels`` being learnt first. A label that has no call type of its
    own, such as one for two birds together, may use any common sound.
    """
    refused = set()
    for label in range(labels):
        concepts = np.flatnonzero(np.isin(matrix.made_for, (label, ANY_LABEL)))
        found = fires(matrix.best[: len(listed), concepts]).T.astype(np.float32)
        shares = label_shares(found, listed, label)
        own = (found * (shares - _OWN_SHARE))[:, listed[:, label]].sum(axis=1) > 0
        common = matrix.made_for[concepts] == ANY_LABEL
        if own[~common].any():
            refused |= {(label, concept) for concept in concepts[common & ~own].tolist()}
    return frozenset(refused)
