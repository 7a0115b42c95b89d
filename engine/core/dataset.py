"""Recordings with their instances and labels, ready to learn from."""

import hashlib
import zlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from .annotation import Scope, Verdict
from .background import NO_BACKGROUND, Background
from .bags import Bag, Bags, Copy
from .feature_layout import FeatureLayout
from .recording import ABSENT, UNCHECKED, Recording
from .species import label_order
from .training_set import TrainingSet
from .vague_lists import VagueLists


@dataclass(frozen=True, eq=False)
class Dataset:
    """Some recordings, each with its labels and the instances that were found in it.

    It holds only recordings that could be read, so an unreadable one is never taken for an empty one.
    """

    recordings: tuple[Recording, ...]
    bags: tuple[Bags, ...]
    """The instances of each recording, clip by clip."""
    fingerprints: tuple[str, ...]
    """The fingerprint of each recording's audio."""
    background: Background = NO_BACKGROUND
    """Unlabelled audio to learn from as well. Only a dataset that is about to be learnt from has any."""
    copies: tuple[Mapping[int, tuple[Copy, ...]], ...] = ()
    """The degraded copies of each recording, by clip, or else nothing. Only `training_set` gives them out."""

    @property
    def labels(self) -> tuple[str, ...]:
        """The labels that are present in at least one recording, in alphabetical order."""
        named = {label for recording in self.recordings for label in recording.labels or ()}
        return tuple(sorted(named, key=label_order))

    @property
    def width(self) -> int:
        """How many features each instance has."""
        return self.bags[0].features.shape[1]

    def truth(self, labels: Sequence[str] | None = None) -> np.ndarray:
        """Return the (recordings, labels) matrix of `PRESENT`, `ABSENT` and `UNCHECKED`.

        The labels are its own, unless others are given.
        """
        column = {label: index for index, label in enumerate(labels or self.labels)}
        truth = np.full((len(self.recordings), len(column)), UNCHECKED, np.int8)
        for row, recording in zip(truth, self.recordings, strict=True):
            if recording.labels is not None:
                row[:] = ABSENT if recording.complete else UNCHECKED
                for label in column.keys() & {*recording.labels, *recording.exceptions}:
                    row[column[label]] = recording.state(label)
        return truth

    def states(self, label: str) -> np.ndarray:
        """Return one column of `truth`, for any label. The array is shared, and must not be changed."""
        if label not in self._states:
            self._states[label] = np.array([recording.state(label) for recording in self.recordings], np.int8)
        return self._states[label]

    def clip_s(self) -> float | None:
        """Return the length that nine in ten clips stay within, or None if they are not audio."""
        lengths_s = np.concatenate([np.diff(bags.edges_s) for bags in self.bags])
        return round(float(np.quantile(lengths_s, 0.9)), 3) or None

    def clips(self) -> tuple[list[Bag], np.ndarray]:
        """Return every clip's bag, and the index of the recording that each is part of."""
        owners = np.repeat(np.arange(len(self.bags)), [bags.n_clips for bags in self.bags])
        clips = [
            clip
            for recording, bags in zip(self.recordings, self.bags, strict=True)
            for clip in _annotated_clips(recording, bags)
        ]
        return clips, owners

    def training_set(self, layout: FeatureLayout, labels: Sequence[str] | None = None) -> TrainingSet:
        """Return its clips, with its own labels or some others, in the form that the method learns from."""
        bags, owners = self.clips()
        firsts = np.searchsorted(owners, range(len(self.copies))).tolist()
        for first, by_clip in zip(firsts, self.copies, strict=True):
            for clip, copies in by_clip.items():
                bags[first + clip] = replace(bags[first + clip], copies=copies)
        lists = self.vague_lists(labels)
        training = TrainingSet(
            bags,
            owners,
            truth=lists.truth,
            labels=lists.labels,
            layout=layout,
            background=self.background.clips,
        )
        return lists.with_listed_clips(training)

    def vague_lists(self, labels: Sequence[str] | None = None) -> VagueLists:
        """Return what the lists of its long recordings leave open, for its own labels or some others."""
        clips = np.array([bags.n_clips for bags in self.bags])
        return VagueLists(self.recordings, clips, self.truth(labels), labels or self.labels)

    def select(self, chosen: np.ndarray) -> "Dataset":
        """Return a dataset of the recordings for which ``chosen`` is true."""
        return self.in_order(np.flatnonzero(chosen))

    def in_order(self, rows: np.ndarray) -> "Dataset":
        """Return a dataset of the recordings at some rows, in that order."""
        indices = rows.tolist()
        return Dataset(
            tuple(self.recordings[index] for index in indices),
            tuple(self.bags[index] for index in indices),
            tuple(self.fingerprints[index] for index in indices),
            self.background,
            tuple(self.copies[index] for index in indices) if self.copies else (),
        )

    def relisted(self, recordings: Iterable[Recording]) -> "Dataset":
        """Return the same audio with newer records for some recordings. Those that it lacks are ignored.

        What has been worked out for the other recordings is passed on, so the time hardly grows with them.
        """
        newer = {
            row: recording
            for recording in recordings
            if (row := self._rows.get(recording.id)) is not None and recording != self.recordings[row]
        }
        if not newer:
            return self
        records, parts = list(self.recordings), list(self._digest_parts)
        for row, recording in newer.items():
            records[row] = recording
            parts[row] = _digest_part(recording, self.fingerprints[row])
        states = {}
        for label, column in list(self._states.items()):  # Another thread may be adding one.
            states[label] = column.copy()
            states[label][list(newer)] = [recording.state(label) for recording in newer.values()]

        result = replace(self, recordings=tuple(records))
        vars(result).update(_rows=self._rows, _digest_parts=parts, _states=states)  # Its cached properties.
        return result

    def checked(self) -> "Dataset":
        """Return a dataset of the recordings for which some label is known to be present or absent."""
        return self.select(np.array([recording.labels is not None for recording in self.recordings]))

    def identities(self) -> list[str]:
        """Return a key for each recording, which is equal for copies of one recording.

        Copies must not end up on both sides of a test.
        """
        return [
            f"{fingerprint}-{zlib.crc32(bags.features.tobytes())}" if len(bags.boxes) else recording.path
            for recording, bags, fingerprint in zip(
                self.recordings, self.bags, self.fingerprints, strict=True
            )
        ]

    @cached_property
    def digest(self) -> str:
        """Text that changes with the checked recordings' audio, and with all that learning reads of them."""
        return hashlib.blake2b(b"".join(self._digest_parts), digest_size=12).hexdigest()

    @cached_property
    def _digest_parts(self) -> list[bytes]:
        return list(map(_digest_part, self.recordings, self.fingerprints))

    @cached_property
    def _rows(self) -> dict[int, int]:
        return {recording.id: row for row, recording in enumerate(self.recordings)}

    @cached_property
    def _states(self) -> dict[str, np.ndarray]:
        return {}


def _digest_part(recording: Recording, fingerprint: str) -> bytes:
    """Return one recording's share of the digest. Saved projects hold digests, so this must not change."""
    if recording.labels is None:
        return b""
    text = repr((recording.path, fingerprint, recording.labels))
    annotations = [
        (annotation.label, annotation.box, str(annotation.verdict), str(annotation.scope))
        for annotation in recording.annotations
        if annotation.label and not (annotation.is_mark and annotation.verdict is Verdict.UNSURE)
    ]
    if annotations or recording.exceptions or not recording.complete:
        text += repr((annotations, recording.exceptions, recording.complete))
    if recording.details.timed:
        text += "timed"
    return text.encode()


def _annotated_clips(recording: Recording, bags: Bags) -> list[Bag]:
    """Return a recording's clips, each with the states and verdicts that its annotations give it."""
    clips = bags.as_list(recording.info.top_hz)
    if not recording.annotations:
        return clips
    # A verdict on one sound says more than a box drawn around many, so it comes later and wins.
    verdicts = {
        (instance, annotation.label): annotation.verdict
        for annotation in sorted(
            recording.annotations, key=lambda annotation: annotation.scope is Scope.SOUND
        )
        if annotation.label
        for instance in annotation.instances(bags.boxes).tolist()
    }
    for clip, bag in enumerate(clips):
        first, last = bags.offsets[clip : clip + 2].tolist()
        clip_verdicts = [
            (instance - first, label, verdict is Verdict.YES)
            for (instance, label), verdict in verdicts.items()
            if first <= instance < last and verdict is not Verdict.UNSURE
        ]
        states = recording.clip_states(*bags.edges_s[clip : clip + 2].tolist())
        clips[clip] = replace(bag, states=tuple(states.items()), verdicts=tuple(clip_verdicts))
    return clips
