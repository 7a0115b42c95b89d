"""Fitting the space of the call types to a training set, and reading it back from a model file."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from ...core.feature_layout import FeatureLayout
from ...core.training_set import TrainingSet
from ...runtime.progress import Progress
from .learning_bags import LearningBags, Role
from .metric import learn_metric
from .space import SimilaritySpace, Space, fit_space
from .training_points import TrainingPoints
from .tuning import WINDOW_SPACE, SpaceTuning
from .windowed_space import WindowedSpace, window_starts

_MOST_SAMPLED = 20_000  # Enough to fit the space; more only costs time and memory.


def learn_space(
    training: TrainingSet, tuning: SpaceTuning, random: np.random.Generator, progress: Progress
) -> Space:
    """Return the space for a training set that has at least one sound. The background does not shape it."""
    bags = LearningBags.of(replace(training, background=()))
    heard = [bags.features[row] for row in np.flatnonzero(bags.roles != Role.STRANGER)]

    def learnt(space: SimilaritySpace, columns: slice, tuning: SpaceTuning) -> SimilaritySpace:
        part = replace(bags, features=[features[:, columns] for features in bags.features])
        return learn_metric(TrainingPoints(space, part), training, tuning, random, progress)

    own_columns = slice(-training.layout.own_features, None)
    sample = _sample([features[:, own_columns] for features in heard], random)
    own = learnt(fit_space(sample, training.layout, tuning), own_columns, tuning)
    if not training.layout.own_features:
        return own
    window_columns = slice(own_columns.start)
    embeddings = (features[:, window_columns] for features in heard)
    sample = _sample([each[window_starts(each)] for each in embeddings], random)
    window = fit_space(sample, FeatureLayout(comparable=True), WINDOW_SPACE)
    return WindowedSpace(learnt(window, window_columns, WINDOW_SPACE), own)


def restored_space(arrays: Mapping[str, np.ndarray]) -> Space:
    """Return the space that gave these `Space.arrays`. Raises `ValueError` or `KeyError` if there is none."""
    own = SimilaritySpace.restored(arrays)
    window = {name.removeprefix("window_"): arrays[name] for name in arrays if name.startswith("window_")}
    if not window and "own_share" not in arrays:
        return own
    own_share = arrays["own_share"]
    if own_share.shape or not 0 < own_share < 1:
        raise ValueError("a sound's own share of a match is not one number between 0 and 1")
    if window["coordinates"] != 0:
        raise ValueError("its windows have coordinates, which only sounds can have")
    return WindowedSpace(SimilaritySpace.restored(window), own, float(own_share))


def _sample(bags: Sequence[np.ndarray], random: np.random.Generator) -> np.ndarray:
    share = _MOST_SAMPLED / sum(map(len, bags))
    return np.concatenate([bag[random.random(len(bag)) < share] for bag in bags])
