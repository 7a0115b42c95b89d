"""Telling a label's own sounds from those of the species that are listed beside it."""

import numpy as np
import scipy

_ROUNDS = 8
_TYPICAL_STEPS, _OWN_SHARE = 1.0, 0.7
_UNLISTED = 0.002  # How often a clip is taken to hold a candidate's sound for no listed reason.
_UNSEEN_CLIPS = 2  # Each label is taken to have so many more clips, without the sound.


def label_shares(found: np.ndarray, listed: np.ndarray, label: int) -> np.ndarray:
    """Return how far a label accounts for each candidate's sound in each clip, from 0 to 1.

    ``found`` is (candidates, clips): how surely each clip holds the sound. ``listed`` is (clips, labels).
    Each label is taken to make the sound in some share of its clips, and those shares are fitted by
    expectation-maximisation. A woodpecker's call is in most of the woodpecker's clips and few of the robin's,
    so where both are listed it goes to the woodpecker.
    """
    listed = listed.astype(np.float32)
    rates = np.full((len(found), listed.shape[1]), 0.1, np.float32)
    for _ in range(_ROUNDS):
        rates *= (found / (rates @ listed.T + _UNLISTED)) @ listed / (listed.sum(axis=0) + _UNSEEN_CLIPS)
        rates += 1e-5
    own = rates[:, label, None]
    return own / np.maximum(rates @ listed.T, own)


def is_own_sound(steps: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """Return, for each candidate, whether the label accounts for its best matches in the label's clips.

    Both are (candidates, the label's clips): the steps of evidence, and the `label_shares`.
    """
    weights = scipy.special.softmax(steps / _TYPICAL_STEPS, axis=1)
    return (weights * shares).sum(axis=1) > _OWN_SHARE
