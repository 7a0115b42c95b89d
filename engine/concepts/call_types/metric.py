"""Learning from the species lists which differences between sounds matter."""

import numpy as np

from ...core.recording import PRESENT
from ...core.training_set import TrainingSet
from ...runtime.progress import Progress
from .space import Space
from .training_points import NO_MATCH, TrainingPoints

_MOST_PROBES = 5000
_CELLS_PER_SLICE = 8_000_000
_PARTNERS = 3
_TRUSTED_SHARE = 0.3  # Of the pairs, by how far they beat the strangers.
_CONFIRMED_PARTNERS, _CONFIRMED_WEIGHT = 6, 2
_MOST_CONFIRMED = 30  # For one label, so that a much annotated one does not shape the space alone.
_SHRINKAGE = 0.5
_SHARPNESS = 0.75
# With fewer, the space would collapse onto the few calls that there are, and strangers would fall among them.
_FEWEST_LABELS, _FEWEST_DIMENSIONS, _PAIRS_PER_DIMENSION = 8, 16, 2
_STRANGER_SHARE = 0.012  # A pair must beat all but this share of the bags that share no label.


def learn_metric(
    pool: TrainingPoints, training: TrainingSet, random: np.random.Generator, progress: Progress
) -> Space:
    """Shrink the ways in which two renditions of one call differ, and keep those that tell calls apart.

    Two sounds count as one call if their recordings share a label, and they are more alike than either is
    to the sounds in recordings that share none. So do two that a person has given the same label.
    """
    dimensions = len(pool.space.offset)
    if dimensions < _FEWEST_DIMENSIONS or (training.states == PRESENT).any(axis=0).sum() < _FEWEST_LABELS:
        return pool.space
    pairs = [
        _pairs(pool, training, random, progress),
        *_confirmed_pairs(pool, training, random) * _CONFIRMED_WEIGHT,
    ]
    first, second = pool.space.directions(pool.points[np.hstack(pairs)]).astype(float)
    if len(first) < _PAIRS_PER_DIMENSION * dimensions:
        return pool.space
    differences = first - second
    variances, axes = np.linalg.eigh(differences.T @ differences)
    whitening = axes / np.sqrt(np.maximum(variances, 0) + _SHRINKAGE * variances.mean() + 1e-9)
    calls = (first + second) @ whitening
    variances, axes = np.linalg.eigh(calls.T @ calls)
    variances = np.maximum(variances, 0)
    # The largest may be only the lift of the space, which all points share.
    matrix = whitening @ axes * (variances / (variances + variances[:-1].mean() + 1e-9)) ** _SHARPNESS
    return pool.space.turned(matrix / np.abs(matrix).max())


def _confirmed_pairs(
    pool: TrainingPoints, training: TrainingSet, random: np.random.Generator
) -> list[np.ndarray]:
    """For each label, (2, pairs): every confirmed sound with the nearest ones from other recordings."""
    point, column, _ = training.verdicts[(training.verdicts[:, 2] == 1) & (training.verdicts[:, 1] >= 0)].T
    pairs = []
    for label in np.unique(column).tolist():
        own = random.permutation(np.unique(point[column == label]))[:_MOST_CONFIRMED]
        similarities = pool.space.as_queries(pool.points[own]) @ pool.keys[own].T
        owners = pool.owners[pool.bag[own]]
        similarities[owners[:, None] == owners] = NO_MATCH
        nearest = np.argsort(-similarities, axis=1)[:, :_CONFIRMED_PARTNERS]
        usable = np.take_along_axis(similarities, nearest, axis=1) > NO_MATCH
        pairs.append(np.stack([own[usable.nonzero()[0]], own[nearest[usable]]]))
    return pairs


def _pairs(
    pool: TrainingPoints, training: TrainingSet, random: np.random.Generator, progress: Progress
) -> np.ndarray:
    """(2, pairs) of points."""
    labels = (training.states[pool.bags] == PRESENT).astype(np.float32)
    probes = np.flatnonzero(labels.any(axis=1)[pool.bag])
    probes = np.sort(random.permutation(probes)[:_MOST_PROBES])
    partners, stranger = min(_PARTNERS, len(labels)), int(_STRANGER_SHARE * len(labels))
    pairs, margins = [np.zeros((2, 0), np.intp)], [np.zeros(0)]
    step = max(1, _CELLS_PER_SLICE // len(pool.points))
    for start in range(0, len(probes), step):
        progress.check()
        some = probes[start : start + step]
        similarities = pool.similarities(pool.points[some])
        best = pool.best(similarities)
        best[pool.owners[pool.bag[some], None] == pool.owners] = NO_MATCH
        related = labels[pool.bag[some]] @ labels.T > 0
        bar = -np.partition(np.where(related, -NO_MATCH, -best), stranger, axis=1)[:, stranger, None]
        best[~related] = NO_MATCH
        bags = np.argpartition(-best, partners - 1, axis=1)[:, :partners]
        margin = np.take_along_axis(best, bags, axis=1) - bar
        usable = (margin > NO_MATCH / 2) & (bar > NO_MATCH)  # It has both a partner and strangers.
        pairs.append(np.stack([some[usable.nonzero()[0]], pool.witnesses(similarities, bags)[usable]]))
        margins.append(margin[usable])
    margin = np.concatenate(margins)
    return np.hstack(pairs)[:, np.argsort(-margin, kind="stable")[: int(_TRUSTED_SHARE * len(margin))]]
