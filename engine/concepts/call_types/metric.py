"""Learning from the species lists which differences between sounds matter."""

import numpy as np

from ...core.recording import PRESENT
from ...core.training_set import TrainingSet
from ...runtime.progress import Progress
from .space import SimilaritySpace
from .training_points import NO_MATCH, TrainingPoints
from .tuning import SpaceTuning

_MOST_PROBES = 5000
_CELLS_PER_SLICE = 8_000_000
_PARTNERS = 3
_TRUSTED_SHARE = 0.3  # Of the pairs, by how far they beat the strangers.
_CONFIRMED_PARTNERS, _CONFIRMED_WEIGHT = 6, 2
_MOST_CONFIRMED = 30  # For one label, so that a much annotated one does not shape the space alone.
_MOST_TWINS = 20_000
# With fewer, the space would collapse onto the few calls that there are, and strangers would fall among them.
_FEWEST_LABELS, _FEWEST_DIMENSIONS, _PAIRS_PER_DIMENSION = 8, 16, 2
_STRANGER_SHARE = 0.012  # A pair must beat all but this share of the bags that share no label.


def learn_metric(
    training_points: TrainingPoints,
    training: TrainingSet,
    tuning: SpaceTuning,
    random: np.random.Generator,
    progress: Progress,
) -> SimilaritySpace:
    """Return a space that shrinks the differences within a call type, and keeps those between call types.

    Two sounds count as one call if their recordings share a label, and they are more alike than either is
    to the sounds in recordings that share none. So do two that a person has given the same label, and a sound
    and its degraded copy.
    """
    space = training_points.space
    assert isinstance(space, SimilaritySpace)
    labels = (training.states == PRESENT).any(axis=0).sum()
    if space.dimensions < _FEWEST_DIMENSIONS or labels < _FEWEST_LABELS:
        return space

    def ends(pairs: np.ndarray) -> np.ndarray:
        return space.directions(training_points.points[pairs]).astype(float)

    twins = _twin_pairs(training_points)
    pairs = twins
    if tuning.likely_pairs:
        recorded = training_points.of_recordings()
        likely = _likely_pairs(recorded, training, random, progress)
        # Repeating a pair gives it more weight.
        pairs = np.hstack([likely, *(_confirmed_pairs(recorded, training, random) * _CONFIRMED_WEIGHT)])
    first, second = ends(pairs)
    if len(first) < _PAIRS_PER_DIMENSION * space.dimensions:
        return space
    differences = first - second
    scatter = differences.T @ differences
    if tuning.likely_pairs and twins.size:
        fading = np.subtract(*ends(twins))
        scatter += tuning.twin_weight * len(first) / len(fading) * (fading.T @ fading)
    variances, axes = np.linalg.eigh(scatter)
    whitening = axes / np.sqrt(np.maximum(variances, 0) + tuning.shrinkage * variances.mean() + 1e-9)
    calls = (first + second) @ whitening
    variances, axes = np.linalg.eigh(calls.T @ calls)
    variances = np.maximum(variances, 0)
    # The largest may be only the lift of the space, which all points share.
    matrix = whitening @ axes * (variances / (variances + variances[:-1].mean() + 1e-9)) ** tuning.sharpness
    return space.transformed(matrix / np.abs(matrix).max())


def _twin_pairs(training_points: TrainingPoints) -> np.ndarray:
    """Return (2, pairs) points: recorded sounds, and their degraded copies."""
    origins = training_points.source.origins
    copies = np.flatnonzero(origins >= 0)
    copies = copies[:: len(copies) // _MOST_TWINS + 1]
    return np.stack([origins[copies], copies])


def _confirmed_pairs(
    training_points: TrainingPoints, training: TrainingSet, random: np.random.Generator
) -> list[np.ndarray]:
    """Return, for each label, (2, pairs) points: each confirmed sound with its nearest in other examples."""
    point, column, yes = training.verdicts.T
    is_confirmed = (yes == 1) & (column >= 0)
    point, column = point[is_confirmed], column[is_confirmed]
    pairs = []
    for label in np.unique(column).tolist():
        confirmed = random.permutation(np.unique(point[column == label]))[:_MOST_CONFIRMED]
        similarities = (
            training_points.space.as_queries(training_points.points[confirmed])
            @ training_points.keys[confirmed].T
        )
        owners = training_points.owners[training_points.bag[confirmed]]
        similarities[owners[:, None] == owners] = NO_MATCH
        nearest = np.argsort(-similarities, axis=1)[:, :_CONFIRMED_PARTNERS]
        usable = np.take_along_axis(similarities, nearest, axis=1) > NO_MATCH
        pairs.append(np.stack([confirmed[usable.nonzero()[0]], confirmed[nearest[usable]]]))
    return pairs


def _likely_pairs(
    training_points: TrainingPoints, training: TrainingSet, random: np.random.Generator, progress: Progress
) -> np.ndarray:
    """Return (2, pairs) points that are probably one call type, judging by the labels of their recordings.

    A sound's partners are in other recordings that share a label with its own, and its strangers are in
    those that share none. The pairs that beat the strangers by most are kept.
    """
    labels = (training.states[training_points.bags] == PRESENT).astype(np.float32)
    probes = np.flatnonzero(labels.any(axis=1)[training_points.bag])
    probes = training_points.sample(probes, _MOST_PROBES, random)
    partners = min(_PARTNERS, len(labels))
    stranger_rank = int(_STRANGER_SHARE * len(labels))
    pairs = [np.zeros((2, 0), np.intp)]
    margins = [np.zeros(0)]
    step = max(1, _CELLS_PER_SLICE // len(training_points.points))
    for start in range(0, len(probes), step):
        progress.check()
        batch = probes[start : start + step]
        similarities = training_points.similarities(training_points.points[batch])
        best = training_points.best_in_bags(similarities)
        best[training_points.owners[training_points.bag[batch], None] == training_points.owners] = NO_MATCH
        related = labels[training_points.bag[batch]] @ labels.T > 0
        negated = np.where(related, -NO_MATCH, -best)
        stranger_match = -np.partition(negated, stranger_rank, axis=1)[:, stranger_rank, None]
        best[~related] = NO_MATCH
        bags = np.argpartition(-best, partners - 1, axis=1)[:, :partners]
        margin = np.take_along_axis(best, bags, axis=1) - stranger_match
        # A usable sound has both a partner and strangers.
        usable = (margin > NO_MATCH / 2) & (stranger_match > NO_MATCH)
        pairs.append(
            np.stack([batch[usable.nonzero()[0]], training_points.best_points(similarities, bags)[usable]])
        )
        margins.append(margin[usable])
    margin = np.concatenate(margins)
    return np.hstack(pairs)[:, np.argsort(-margin, kind="stable")[: int(_TRUSTED_SHARE * len(margin))]]
