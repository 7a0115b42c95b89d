"""Recordings with their instances and labels, ready to learn from."""

import hashlib
import zlib
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from .annotation import Scope, Verdict
from .bags import Bag, Bags
from .medium import Medium
from .recording import ABSENT, UNCHECKED, Recording
from .species import label_order


@dataclass(frozen=True, eq=False)
class Dataset:
    """Holds only recordings that could be read, so an unreadable one is never taken for an empty one."""

    recordings: tuple[Recording, ...]
    bags: tuple[Bags, ...]
    fingerprints: tuple[str, ...]

    @property
    def labels(self) -> tuple[str, ...]:
        named = {label for recording in self.recordings for label in recording.labels or ()}
        return tuple(sorted(named, key=label_order))

    @property
    def is_audio(self) -> bool:
        return self.medium is Medium.AUDIO

    @property
    def medium(self) -> Medium:
        return self.bags[0].medium if self.bags else Medium.AUDIO

    def truth(self) -> np.ndarray:
        """(recordings, labels) of `PRESENT`, `ABSENT` and `UNCHECKED`."""
        column = {label: index for index, label in enumerate(self.labels)}
        truth = np.full((len(self.recordings), len(column)), UNCHECKED, np.int8)
        for row, recording in zip(truth, self.recordings, strict=True):
            if recording.labels is not None:
                row[:] = ABSENT if recording.complete else UNCHECKED
                for label in column.keys() & {*recording.labels, *recording.exceptions}:
                    row[column[label]] = recording.state(label)
        return truth

    def states(self, label: str) -> np.ndarray:
        """(recordings,): one column of `truth`, for any label."""
        return np.array([recording.state(label) for recording in self.recordings], np.int8)

    def suits(self, features: int) -> bool:
        return self.bags[0].features.shape[1] == features

    def clip_s(self) -> float | None:
        """A length that nearly all its clips stay within, if they are audio."""
        lengths_s = np.concatenate([np.diff(bags.edges_s) for bags in self.bags])
        return round(float(np.quantile(lengths_s, 0.9)), 3) or None

    def clips(self) -> tuple[list[Bag], np.ndarray]:
        """Every clip's bag, and the index of the recording that each is part of."""
        owners = np.repeat(np.arange(len(self.bags)), [bags.n_clips for bags in self.bags])
        return [
            bag for pair in zip(self.recordings, self.bags, strict=True) for bag in _annotated(*pair)
        ], owners

    def select(self, chosen: np.ndarray) -> "Dataset":
        """The recordings for which ``chosen`` is true."""
        return self.in_order(np.flatnonzero(chosen))

    def in_order(self, rows: np.ndarray) -> "Dataset":
        kept = rows.tolist()
        return Dataset(
            tuple(self.recordings[index] for index in kept),
            tuple(self.bags[index] for index in kept),
            tuple(self.fingerprints[index] for index in kept),
        )

    def relisted(self, recordings: Iterable[Recording]) -> "Dataset":
        """The same audio with what is said of it now."""
        now = {recording.id: recording for recording in recordings}
        return replace(self, recordings=tuple(now[recording.id] for recording in self.recordings))

    def checked(self) -> "Dataset":
        return self.select(np.array([recording.labels is not None for recording in self.recordings]))

    def identities(self) -> list[str]:
        """Equal for copies of one recording, which must not end up on both sides of a test."""
        return [
            f"{fingerprint}-{zlib.crc32(bags.features.tobytes())}" if len(bags.boxes) else recording.path
            for recording, bags, fingerprint in zip(
                self.recordings, self.bags, self.fingerprints, strict=True
            )
        ]

    def digest(self) -> str:
        """Changes whenever the audio does, or anything said about it that learning reads."""
        digest = hashlib.blake2b(digest_size=12)
        for recording, fingerprint in zip(self.recordings, self.fingerprints, strict=True):
            digest.update(repr((recording.path, fingerprint, recording.labels)).encode())
            said = [
                (each.label, each.box, str(each.verdict), str(each.scope))
                for each in recording.annotations
                if each.label and not (each.is_mark and each.verdict is Verdict.UNSURE)
            ]
            if said or recording.exceptions or not recording.complete:
                digest.update(repr((said, recording.exceptions, recording.complete)).encode())
            digest.update(b"timed" * recording.details.timed)
        return digest.hexdigest()


def _annotated(recording: Recording, bags: Bags) -> list[Bag]:
    clips = bags.as_list()
    if not recording.annotations:
        return clips
    # A verdict on one sound says more than a box drawn around many, so it comes later and wins.
    verdicts = {
        (instance, each.label): each.verdict
        for each in sorted(recording.annotations, key=lambda each: each.scope is Scope.SOUND)
        if each.label
        for instance in each.instances(bags.boxes).tolist()
    }
    for clip, bag in enumerate(clips):
        first, last = bags.offsets[clip : clip + 2].tolist()
        own = [
            (instance - first, label, verdict is Verdict.YES)
            for (instance, label), verdict in verdicts.items()
            if first <= instance < last and verdict is not Verdict.UNSURE
        ]
        states = recording.clip_states(*bags.edges_s[clip : clip + 2].tolist())
        clips[clip] = replace(bag, states=tuple(states.items()), verdicts=tuple(own))
    return clips
