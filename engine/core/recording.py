"""A file of audio, and what is known about the species in it."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from .annotation import Annotation, Scope, Verdict
from .origin import Origin

PRESENT, ABSENT, UNCHECKED = 1, 0, -1
"""The values in a truth matrix (recordings by labels). Unchecked is never trained on or scored."""
STATE_NAMES = {PRESENT: "present", ABSENT: "absent", UNCHECKED: "unchecked"}
STATE_OF = {Verdict.YES: PRESENT, Verdict.NO: ABSENT, Verdict.UNSURE: UNCHECKED}


class ReadStatus(StrEnum):
    """How much of a file could be read."""

    OK = "ok"
    PARTIAL = "partial"
    """Some of the audio is missing or cannot be decoded."""
    FAILED = "failed"
    """Nothing could be read. This says nothing about which birds were there."""


@dataclass(frozen=True)
class FileInfo:
    """The outcome of reading a file."""

    status: ReadStatus
    seconds: float = 0.0
    sample_rate: int = 0
    message: str = ""

    @property
    def top_hz(self) -> float:
        """The highest frequency that its sample rate can hold. Images and feature bags have no limit."""
        return self.sample_rate / 2 or math.inf


class FileHeader(NamedTuple):
    """What a first look at a file tells: its fingerprint (None if it is unreadable), length and origin."""

    path: str
    fingerprint: str | None
    info: FileInfo
    origin: Origin


@dataclass(frozen=True)
class RecordingDetails:
    """Where a recording and its labels came from."""

    origin: Origin = Origin()  # noqa: RUF009
    timed: bool = False
    """Whether every call in it is marked, so that a label is absent from clips with no mark of it."""
    listed_by: str = ""
    """The detector that its species list was taken from, if that is not a person's."""
    scanned: bool = False
    """Whether it came with a scan, and so is learnt from only where a person has said something."""


NO_DETAILS = RecordingDetails()


@dataclass(frozen=True)
class Recording:
    """One file in a project, with its labels and annotations. Images and feature bags are listed so too."""

    id: int
    path: str
    """Relative to the project's audio folder, with forward slashes."""
    info: FileInfo
    labels: tuple[str, ...] | None
    """The labels that are present. None if nobody has said anything about any label."""
    complete: bool = True
    """Whether the other labels are absent, rather than unchecked."""
    exceptions: tuple[str, ...] = ()
    """Labels that are unchecked although the list is complete, or absent although it is not."""
    implied: tuple[str, ...] = ()
    """The present labels that no list has, and that are known from timed annotations alone."""
    annotations: tuple[Annotation, ...] = ()
    details: RecordingDetails = NO_DETAILS

    @classmethod
    def from_labels(
        cls,
        id_: int,
        path: str,
        info: FileInfo,
        complete: bool,
        listed: Mapping[str, int],
        annotations: Sequence[Annotation],
        details: RecordingDetails = NO_DETAILS,
    ) -> "Recording":
        """Return a recording whose labels are worked out from its species list and its annotations.

        ``listed`` has the state of each label that the list names. A verdict on the whole recording overrides
        the list, and a yes anywhere in it overrides both.
        """
        # Nearly all are one of these two, which are much quicker.
        if not (complete or annotations or listed):
            return cls(id_, path, info, labels=None, complete=False, details=details)
        if complete and not annotations and all(state == PRESENT for state in listed.values()):
            return cls(id_, path, info, labels=tuple(sorted(listed)), details=details)
        labelled = [each for each in annotations if each.label]
        states = dict(listed)
        states |= {each.label: STATE_OF[each.verdict] for each in labelled if each.scope is Scope.RECORDING}
        confirmed = {each.label for each in labelled if each.verdict is Verdict.YES}
        implied = sorted(label for label in confirmed if states.get(label) != PRESENT)
        states |= dict.fromkeys(implied, PRESENT)
        unusual = UNCHECKED if complete else ABSENT
        exceptions = sorted(label for label, state in states.items() if state == unusual)
        present = sorted(label for label, state in states.items() if state == PRESENT)
        known = complete or present or exceptions or any(each.verdict is Verdict.NO for each in labelled)
        return cls(
            id=id_,
            path=path,
            info=info,
            labels=tuple(present) if known else None,
            complete=complete,
            exceptions=tuple(exceptions),
            implied=tuple(implied),
            annotations=tuple(annotations),
            details=details,
        )

    @property
    def others(self) -> str:
        """What is known of the labels that are not present, in words."""
        if self.complete and self.labels is not None:
            usual, unusual = "absent", "unchecked"
        else:
            usual, unusual = "unchecked", "absent"
        return usual + (f", but {', '.join(self.exceptions)} {unusual}" if self.exceptions else "")

    @property
    def studied(self) -> bool:
        """Whether it is analysed with the project. One from a scan is, once a person has judged it."""
        return self.labels is not None or not self.details.scanned

    def state(self, label: str) -> int:
        """Return whether a label is `PRESENT`, `ABSENT` or `UNCHECKED` in the recording."""
        if self.labels is None:
            return UNCHECKED
        if label in self.labels:
            return PRESENT
        return ABSENT if self.complete != (label in self.exceptions) else UNCHECKED

    def clip_states(self, start_s: float, end_s: float) -> dict[str, int]:
        """Return the state in one clip of each label that the annotations say more about.

        Any other label has the state that it has in the whole recording.
        """
        states = dict.fromkeys(self.implied, UNCHECKED)
        confirmed: dict[str, int] = {}
        maybe_present: set[str] = set()
        for each in self.annotations:
            if not each.label or each.scope is Scope.RECORDING:
                continue
            shared_s = min(end_s, each.end_s) - max(start_s, each.start_s)
            if shared_s >= 0 and each.verdict is not Verdict.NO:
                maybe_present.add(each.label)
            if each.verdict is Verdict.YES:
                if shared_s >= min(each.end_s - each.start_s, end_s - start_s) / 2:
                    confirmed[each.label] = PRESENT
            # Clips may have been cut differently since, and a no holds only for what was listened to.
            elif each.scope is Scope.CLIP and shared_s >= 0.95 * (end_s - start_s):
                states[each.label] = STATE_OF[each.verdict]
        if self.details.timed and self.complete:
            marked = {each.label for each in self.annotations if each.is_mark and each.verdict is Verdict.YES}
            states |= dict.fromkeys(sorted(marked - maybe_present), ABSENT)
        return states | confirmed
