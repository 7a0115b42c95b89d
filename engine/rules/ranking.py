"""Rules that earn their place by how they rank examples rather than by where they fire."""

import numpy as np


def better_ranking(scores: np.ndarray, candidates: np.ndarray, positive: np.ndarray) -> list[int]:
    """Return the ``candidates`` rows that, ORed in one by one, raise the average precision of ``scores``."""
    taken = []
    for at, candidate in enumerate(candidates):
        joined = np.maximum(scores, candidate)
        if _average_precision(joined, positive) > _average_precision(scores, positive):
            taken.append(at)
            scores = joined
    return taken


def _average_precision(scores: np.ndarray, positive: np.ndarray) -> float:
    """Return the average precision with ties counted against the positives, unlike scikit-learn's."""
    ranks = np.flatnonzero(positive[np.lexsort((positive, -scores))]) + 1
    return float(np.mean(np.arange(1, len(ranks) + 1) / ranks))
