"""Species lists that say too little, and how the clips that a person has listed take their place.

A list for ten minutes does not say when a bird sang, and a few such lists name nearly the same birds.
"""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from .annotation import Scope, Verdict
from .recording import ABSENT, PRESENT, UNCHECKED, Recording
from .training_set import TrainingSet

_LONG_CLIPS = 6
_TELLING_RECORDINGS = 5  # Fewer than these cannot tell a label from another, or from any steady sound.
_ENOUGH_WITHOUT, _ENOUGH_WITH = 10, 3  # Clips.


@dataclass(frozen=True, eq=False)
class VagueLists:
    """What the lists of some recordings leave open."""

    recordings: Sequence[Recording]
    clips: np.ndarray
    """(recordings,): how many clips each has."""
    truth: np.ndarray
    """(recordings, labels)."""
    labels: Sequence[str]

    @cached_property
    def untimed(self) -> np.ndarray:
        """(recordings, labels): whether a long recording lists the label, and does not mark its calls."""
        untimed = (self.truth == PRESENT) & (self.clips >= _LONG_CLIPS)[:, None]
        for row in np.flatnonzero(untimed.any(axis=1)).tolist():
            recording = self.recordings[row]
            timed = set(recording.implied)
            if recording.details.timed:
                timed |= {each.label for each in recording.annotations if each.is_mark}
            untimed[row] &= [label not in timed for label in self.labels]
        return untimed

    @cached_property
    def vague(self) -> list[str]:
        """The labels of mostly long recordings, which few lists lack or few tell from another label."""
        present, absent = self.truth == PRESENT, self.truth == ABSENT
        vague = []
        for column in np.flatnonzero(2 * self.untimed.sum(axis=0) > present.sum(axis=0)).tolist():
            telling = absent[present[:, column]].sum(axis=0) + present[absent[:, column]].sum(axis=0)
            telling[column] = absent[:, column].sum()
            if telling.min() < _TELLING_RECORDINGS:
                vague.append(self.labels[column])
        return vague

    @property
    def unsettled(self) -> list[str]:
        """The `vague` labels for which too few clips have been listed, with the label or without it."""
        return [
            label
            for label in self.vague
            if self._verdicts[label, Verdict.NO] < _ENOUGH_WITHOUT
            or self._verdicts[label, Verdict.YES] < _ENOUGH_WITH
        ]

    def with_listed_clips(self, training: TrainingSet) -> TrainingSet:
        """Return the recordings' training set, with each judged clip of a long one as an example of its own.

        That starts once enough clips are known to lack a `vague` label. Its lists then no longer count as
        evidence for it, since any sound in them would do. The bags keep their order.
        """
        by_clip = {label for label in self.vague if self._verdicts[label, Verdict.NO] >= _ENOUGH_WITHOUT}
        if not by_clip:
            return training
        long = self.untimed[training.owners].any(axis=1)
        judged = np.flatnonzero(long & np.array([_judges(bag.states, by_clip) for bag in training.bags]))
        truth = training.truth.copy()
        truth[self.untimed & [label in by_clip for label in self.labels]] = UNCHECKED
        own = np.where(training.states[judged] == ABSENT, ABSENT, UNCHECKED).astype(np.int8)
        for row, bag in enumerate(judged.tolist()):
            heard = (label for label, state in training.bags[bag].states if state == PRESENT)
            columns = [training.columns[label] for label in heard if label in training.columns]
            own[row, columns] = PRESENT
            truth[training.owners[bag], columns] = UNCHECKED  # The rest of the recording need not hold it.
        owners = training.owners.copy()
        owners[judged] = len(truth) + np.arange(len(judged))
        return replace(training, owners=owners, truth=np.vstack([truth, own]))

    @cached_property
    def _verdicts(self) -> Counter[tuple[str, Verdict]]:
        """How many clips of the long recordings lack each label, and how many clips or sounds have it."""
        return Counter(
            (each.label, each.verdict)
            for row in np.flatnonzero(self.untimed.any(axis=1)).tolist()
            for each in self.recordings[row].annotations
            if each.scope is Scope.CLIP or (each.is_mark and each.verdict is Verdict.YES)
        )


def _judges(states: Sequence[tuple[Hashable, int]], labels: set[str]) -> bool:
    """Tell whether a clip's own states say that one of some labels is present or absent."""
    return any(label in labels and state != UNCHECKED for label, state in states)
