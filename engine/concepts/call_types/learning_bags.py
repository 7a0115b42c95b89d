"""All that call types are learnt from: the labelled bags, their degraded copies, and background audio."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np

from ...core.bags import NO_ORIGIN, Bag
from ...core.recording import ABSENT, PRESENT, UNCHECKED
from ...core.training_set import TrainingSet


class Role(IntEnum):
    """Where a bag's sounds come from."""

    RECORDED = 0
    COPY = 1
    STRANGER = 2
    BACKGROUND = 3


@dataclass(frozen=True, eq=False)
class LearningBags:
    """A training set's bags, in their own order, followed by their copies and then by the background.

    Sounds are counted through all the bags, so a recorded sound has the number that a verdict gives it.
    """

    features: list[np.ndarray]
    roles: np.ndarray
    parents: np.ndarray
    """The bag that each was made from, or its own row."""
    owners: np.ndarray
    """The example of each. A copy has its original's, so that the two are always left out together."""
    states: np.ndarray
    """(bags, labels)."""
    listed: np.ndarray
    """`TrainingSet.listed`, which covers the recorded bags."""
    top_hz: np.ndarray
    """The top of the band that each holds."""
    origins: np.ndarray
    """(sounds,): the recorded sound that each is a copy of, or `NO_ORIGIN`."""
    songs: np.ndarray
    """(recorded sounds,): a number that only the notes of one song share."""
    pitches_hz: np.ndarray
    """(recorded sounds,): the middle of each one's box, or 0 if it has none."""

    @classmethod
    def of(cls, training: TrainingSet) -> "LearningBags":
        """Lay out a training set."""
        recorded, background = training.bags, training.background
        firsts = np.cumsum([0, *map(len, recorded)])
        copied = [(row, copy) for row, bag in enumerate(recorded) if len(bag) for copy in bag.copies]
        sources = np.array([*range(len(recorded)), *(row for row, _ in copied)], np.intp)
        copy_roles = [Role.STRANGER if copy.stranger else Role.COPY for _, copy in copied]
        roles = np.array([Role.RECORDED] * len(recorded) + copy_roles + [Role.BACKGROUND] * len(background))

        states = np.pad(training.states[sources], ((0, len(background)), (0, 0)), constant_values=ABSENT)
        # A bird that is sped up is no longer itself, but may be too like itself to learn against.
        states[(roles == Role.STRANGER)[:, None] & (states == PRESENT)] = UNCHECKED
        origins = [np.where(copy.origins < 0, NO_ORIGIN, firsts[row] + copy.origins) for row, copy in copied]
        background_rows = np.arange(len(background))
        return cls(
            features=[
                *training.features,
                *(copy.features for _, copy in copied),
                *(bag.features for bag in background),
            ],
            roles=roles,
            parents=np.append(sources, len(sources) + background_rows),
            owners=np.append(training.owners[sources], len(training.truth) + background_rows),
            states=states,
            listed=training.listed,
            top_hz=np.array([bag.top_hz for bag in (*(recorded[row] for row in sources), *background)]),
            origins=np.concatenate(
                [np.full(firsts[-1], NO_ORIGIN), *origins, np.full(sum(map(len, background)), NO_ORIGIN)]
            ),
            songs=np.concatenate([first + _songs(bag) for first, bag in zip(firsts, recorded, strict=False)]),
            pitches_hz=np.concatenate([_pitches_hz(bag) for bag in recorded]),
        )

    @cached_property
    def lasting(self) -> np.ndarray:
        """A mask of the recorded sounds that are still found in a degraded copy."""
        return np.isin(np.arange(len(self.songs)), self.origins)

    def with_twins(self, sounds: np.ndarray) -> np.ndarray:
        """Return some recorded sounds, and the copies of them."""
        return np.union1d(sounds, np.flatnonzero(np.isin(self.origins, sounds))) if len(sounds) else sounds


def _songs(bag: Bag) -> np.ndarray:
    """Return each sound's song as a number below the bag's size."""
    return np.arange(len(bag)) if bag.songs is None else np.unique(bag.songs, return_inverse=True)[1]


def _pitches_hz(bag: Bag) -> np.ndarray:
    return np.zeros(len(bag)) if bag.bands_hz is None else bag.bands_hz.mean(axis=1)
