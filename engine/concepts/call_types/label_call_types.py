"""Finding one label's call types, leaving out the clips that would mislead the search."""

from typing import NamedTuple

import numpy as np

from ...core.grading import fires
from ...core.recording import PRESENT, UNCHECKED
from ...core.training_set import TrainingSet
from .candidates import find_candidates
from .label_examples import LabelExamples
from .learning_bags import Role
from .selection import CallTypes, select_call_types
from .training_points import TrainingPoints
from .tuning import Tuning

_REAL_SHARE = 0.25  # Of the positive examples. A call type in fewer does not show where the label sings.
_LIKE_THE_LABEL = 0.5  # A background clip that matches better than this share of the hits may hold the bird.


class LabelCallTypes(NamedTuple):
    """A label's call types, and the bags that say nothing of them."""

    call_types: CallTypes
    out_of_band: np.ndarray
    """A mask of the `LearningBags` whose band ends below all of the label's sounds."""


def learn_label(
    training: TrainingSet, label: int, training_points: TrainingPoints, tuning: Tuning, most: int
) -> LabelCallTypes | None:
    """Return at most ``most`` call types for the label in a column, or None if it has no usable sound."""
    bags = training_points.source
    background = bags.roles == Role.BACKGROUND
    positive = (bags.states[:, label] == PRESENT) & (bags.roles == Role.RECORDED)

    def search(left_out: np.ndarray) -> CallTypes | None:
        states = np.where(left_out, UNCHECKED, bags.states[:, label])
        examples = LabelExamples.of(training, label, training_points, states)
        if not examples.has_usable_sound(training_points):
            return None
        candidates = find_candidates(training_points, examples, tuning, np.random.default_rng(training.seed))
        return select_call_types(candidates, training_points, label, states, tuning, most)

    out_of_band = np.zeros(len(positive), bool)
    found = search(background)
    if found is None:
        return None
    if not len(found.prototypes):
        return LabelCallTypes(found, out_of_band)

    # The first call type is the best attested. Clips that could not hold it may yet hold a lower one.
    too_low = bags.top_hz < found.pitches_hz[0]
    if too_low.any() and (narrowed := search(background | too_low)) and len(narrowed.prototypes):
        out_of_band = bags.top_hz < _lowest_hz(narrowed, positive & ~too_low, bags.owners)
        if (out_of_band == too_low).all():
            found = narrowed
        elif out_of_band.any():
            found = search(background | out_of_band) or found

    if background.any():
        found = search(out_of_band | (background & _like_the_label(found, positive))) or found
    return LabelCallTypes(found, out_of_band)


def _lowest_hz(call_types: CallTypes, positive: np.ndarray, owners: np.ndarray) -> float:
    """Return the pitch of the lowest call type that is the first or is in a fair share of the examples."""
    examples = [len(np.unique(owners[positive & fired])) for fired in fires(call_types.held_out).T]
    real = np.array(examples) >= _REAL_SHARE * len(np.unique(owners[positive]))
    real[0] = True
    return float(call_types.pitches_hz[real].min())


def _like_the_label(call_types: CallTypes, positive: np.ndarray) -> np.ndarray:
    """Return a mask of the bags that match as well as the label's own do, so that it is not learnt away."""
    best = call_types.held_out.max(axis=1, initial=0)
    hits = best[positive & fires(best)]
    return best > np.quantile(hits, _LIKE_THE_LABEL) if len(hits) else np.zeros(len(best), bool)
