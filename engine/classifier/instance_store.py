"""All the instances of a dataset under one numbering."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..concepts.bank import ConceptBank
from ..concepts.detector import ConceptDetector
from ..core.bags import Bags, runs
from ..core.box import Box
from ..core.medium import Medium
from ..instances.patch_words import describe_patches
from ..instances.sound_words import describe_sounds
from ..runtime.progress import Progress
from .rule_model import match_batches

_DESCRIBED = 15
_ROWS_PER_SLICE = 8192
_SAME_BOX = 0.3


@dataclass(frozen=True, eq=False)
class RankedInstances:
    """Some instances in order, such as a concept's, most typical first."""

    number: np.ndarray
    """In the `InstanceStore`."""
    recording: np.ndarray
    """Index into the dataset."""
    instance: np.ndarray
    """Index into that recording's instances."""
    match: np.ndarray
    boxes: np.ndarray

    def __len__(self) -> int:
        return len(self.match)

    def box(self, rank: int) -> Box:
        return Box(*self.boxes[rank].tolist())


class InstanceStore:
    """It knows nothing of labels, so it lasts for as long as the audio and the features do."""

    def __init__(self, recordings: Sequence[Bags]) -> None:
        self.recordings = recordings
        self.bags = [bag for bags in recordings for bag in bags.as_list()]
        self.first_clip = np.cumsum([0, *(bags.n_clips for bags in recordings)])
        self.first = np.cumsum([0, *(len(bags.boxes) for bags in recordings)])
        """The number of each recording's first instance, and then how many there are."""
        self.owners = np.repeat(np.arange(len(recordings)), np.diff(self.first_clip))
        """The recording of each bag."""
        self.bag = np.repeat(np.arange(len(self.bags)), [len(bag) for bag in self.bags])
        """The bag of each instance."""
        self.recording = self.owners[self.bag]
        self.boxes = np.concatenate([bags.boxes for bags in recordings])
        self._embedded: tuple[object, np.ndarray] | None = None

    def __len__(self) -> int:
        return len(self.bag)

    def members(self, numbers: np.ndarray, matches: np.ndarray) -> RankedInstances:
        """``matches`` has a value for every instance."""
        recording = self.recording[numbers]
        return RankedInstances(
            numbers, recording, numbers - self.first[recording], matches[numbers], self.boxes[numbers]
        )

    def ranked(self, chosen: np.ndarray, matches: np.ndarray) -> RankedInstances:
        """The instances for which ``chosen`` is true, best match first."""
        numbers = np.flatnonzero(chosen)
        return self.members(numbers[np.argsort(-matches[numbers], kind="stable")], matches)

    def describe(self, members: RankedInstances) -> str:
        """In words, from the first few. Those of feature bags have none."""
        if not len(members) or (medium := self.recordings[0].medium) is Medium.FEATURES:
            return ""
        places = zip(members.recording[:_DESCRIBED], members.instance[:_DESCRIBED], strict=True)
        traits = np.stack([self.recordings[recording].traits[instance] for recording, instance in places])
        return (
            describe_patches(traits)
            if medium is Medium.IMAGES
            else describe_sounds(members.boxes[:_DESCRIBED], traits)
        )

    @cached_property
    def feature_range(self) -> tuple[np.ndarray, np.ndarray]:
        """The least of each feature, and how far it runs from there."""
        ends = np.array(
            [end(bag.features, axis=0) for bag in self.bags if len(bag) for end in (np.min, np.max)], float
        )
        return ends.min(axis=0), np.maximum(np.ptp(ends, axis=0), 1e-30)

    def match(self, bank: ConceptBank, progress: Progress) -> dict[str, np.ndarray]:
        """By concept id, every instance's match."""
        matches, first = np.empty((len(bank.shapes), len(self)), np.float32), 0
        for batch in match_batches(bank, self.bags, progress) if bank.shapes else ():
            matches[:, first : first + len(batch.matches)] = batch.matches.T
            first += len(batch.matches)
        return dict(zip(bank.shapes, matches, strict=True))

    def points(self, detector: ConceptDetector, progress: Progress) -> np.ndarray:
        """Every instance in a detector's space."""
        if self._embedded is None or self._embedded[0] is not detector:
            parts = [detector.embed(features).astype(np.float32) for features in self._slices(progress)]
            self._embedded = detector, np.concatenate(parts)
        return self._embedded[1]

    def _slices(self, progress: Progress) -> Iterator[np.ndarray]:
        for part in runs([len(bag) for bag in self.bags], _ROWS_PER_SLICE):
            progress.check()
            yield np.concatenate([bag.features for bag in self.bags[part]])


def same_sounds(old: np.ndarray, new: np.ndarray) -> np.ndarray:
    """For each of one recording's boxes as found one way, its row as found another way, or -1."""
    rows = np.full(len(old), -1)
    for at, box in enumerate(old if len(new) else old[:0]):
        fit, _ = Box(*map(float, box)).overlaps(new)
        rows[at] = fit.argmax() if fit.max() >= _SAME_BOX else -1
    return rows
