"""A file of audio, and what is known about the species in it."""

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


class FileHeader(NamedTuple):
    path: str
    fingerprint: str | None
    info: FileInfo
    origin: Origin


@dataclass(frozen=True)
class RecordingDetails:
    origin: Origin = Origin()  # noqa: RUF009
    timed: bool = False
    """Whether every call in it is marked, so that a label is absent from clips with no mark of it."""
    listed_by: str = ""
    """The detector that its species list was taken from, if that is not a person's."""
    scanned: bool = False
    """It came with a scan, and is learnt from only where a person has said something."""


NO_DETAILS = RecordingDetails()


@dataclass(frozen=True)
class Recording:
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
    """Those of `labels` that no list has, and that are known from timed annotations alone."""
    annotations: tuple[Annotation, ...] = ()
    details: RecordingDetails = NO_DETAILS

    @classmethod
    def described(
        cls,
        id_: int,
        path: str,
        info: FileInfo,
        complete: bool,
        listed: Mapping[str, int],
        annotations: Sequence[Annotation],
        details: RecordingDetails = NO_DETAILS,
    ) -> "Recording":
        """A verdict on the whole recording overrides its list, and a yes anywhere in it overrides both."""
        # Nearly all are one of these two, which are much quicker.
        if not (complete or annotations or listed):
            return cls(id_, path, info, None, False, details=details)
        if complete and not annotations and all(state == PRESENT for state in listed.values()):
            return cls(id_, path, info, tuple(sorted(listed)), details=details)
        labelled = [each for each in annotations if each.label]
        states = {**listed, **{a.label: STATE_OF[a.verdict] for a in labelled if a.scope is Scope.RECORDING}}
        heard = {a.label for a in labelled if a.verdict is Verdict.YES}
        implied = sorted(label for label in heard if states.get(label) != PRESENT)
        states |= dict.fromkeys(implied, PRESENT)
        unusual = UNCHECKED if complete else ABSENT
        exceptions = sorted(label for label, state in states.items() if state == unusual)
        present = sorted(label for label, state in states.items() if state == PRESENT)
        known = complete or present or exceptions or any(a.verdict is Verdict.NO for a in labelled)
        labels = tuple(present) if known else None
        return cls(
            id_, path, info, labels, complete, tuple(exceptions), tuple(implied), tuple(annotations), details
        )

    @property
    def others(self) -> str:
        """What is known of the labels that are not present, in words."""
        usual, unusual = (
            ("absent", "unchecked") if self.complete and self.labels is not None else ("unchecked", "absent")
        )
        return usual + (f", but {', '.join(self.exceptions)} {unusual}" if self.exceptions else "")

    def state(self, label: str) -> int:
        if self.labels is None:
            return UNCHECKED
        if label in self.labels:
            return PRESENT
        return ABSENT if self.complete != (label in self.exceptions) else UNCHECKED

    def clip_states(self, start_s: float, end_s: float) -> dict[str, int]:
        """The labels whose state in one clip has been said, or does not follow from the recording's."""
        states, heard, touched = dict.fromkeys(self.implied, UNCHECKED), {}, set()
        for each in self.annotations:
            if not each.label or each.scope is Scope.RECORDING:
                continue
            shared_s = min(end_s, each.end_s) - max(start_s, each.start_s)
            if shared_s >= 0 and each.verdict is not Verdict.NO:
                touched.add(each.label)
            if each.verdict is Verdict.YES:
                if shared_s >= min(each.end_s - each.start_s, end_s - start_s) / 2:
                    heard[each.label] = PRESENT
            # Clips may have been cut differently since, and a no holds only for what was listened to.
            elif each.scope is Scope.CLIP and shared_s >= 0.95 * (end_s - start_s):
                states[each.label] = STATE_OF[each.verdict]
        if self.details.timed and self.complete:
            marked = {a.label for a in self.annotations if a.is_mark and a.verdict is Verdict.YES}
            states |= dict.fromkeys(sorted(marked - touched), ABSENT)
        return states | heard
