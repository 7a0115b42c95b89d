"""What a machine reports having heard. There may be millions, so they are rows of one array."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from .annotation import Annotation, Scope, Verdict
from .box import Box
from .recording import Recording
from .species import label_order

ROW = np.dtype(
    [
        *((name, "<i4") for name in ("recording", "label", "reason")),
        *((name, "<f8") for name in ("start_s", "end_s", "low_hz", "high_hz", "score")),
    ]
)
"""A row with no band has 0 for both its edges, and one with no score has NaN."""
EARMARK = "Earmark"
"""The detector's name for what rules have found."""
EFFORT = np.dtype([("recording", "<i4"), ("seconds", "<f8")])
UNVERIFIED, VERIFIED, REJECTED, UNSURE = range(4)
STATUS_NAMES = ("unverified", "verified", "rejected", "unsure")
VERDICTS = (None, Verdict.YES, Verdict.NO, Verdict.UNSURE)
"""By status."""


class Provenance(NamedTuple):
    detector: str
    rule: str = ""
    concept: str = ""
    run: int = 0


@dataclass(frozen=True)
class DetectionRun:
    """One import of a detector's results, or one scan."""

    id: int
    name: str
    labels: tuple[str, ...]
    """Those that it looked for, as far as that is known."""
    source: str = ""
    """For a scan, what tells it from other scans."""


@dataclass(frozen=True, eq=False)
class Detections:
    rows: np.ndarray
    """By recording id, then by start. ``label`` and ``reason`` count into the lists below."""
    labels: tuple[str, ...] = ()
    reasons: tuple[Provenance, ...] = ()

    @classmethod
    def joined(cls, parts: Sequence["Detections"]) -> "Detections":
        labels = sorted({label for part in parts for label in part.labels}, key=label_order)
        number = {label: at for at, label in enumerate(labels)}
        rows, first, reasons = np.concatenate([np.zeros(0, ROW), *(part.rows for part in parts)]), 0, []
        for part in parts:
            own = rows[first : first + len(part)]
            own["label"] = np.array([number[label] for label in part.labels], np.int32)[own["label"]]
            own["reason"] += len(reasons)
            first, reasons = first + len(part), [*reasons, *part.reasons]
        return cls(rows[np.lexsort((rows["start_s"], rows["recording"]))], tuple(labels), tuple(reasons))

    def __len__(self) -> int:
        return len(self.rows)

    def only(self, chosen: np.ndarray | slice) -> "Detections":
        return replace(self, rows=self.rows[chosen])

    def of(self, recording_id: int) -> slice:
        return slice(*np.searchsorted(self._recordings, np.array([recording_id, recording_id + 1], np.int32)))

    def box(self, at: int) -> Box:
        return Box(*self.rows[at].item()[3:7])

    def label(self, at: int) -> str:
        return self.labels[self.rows["label"][at]]

    def reason(self, at: int) -> Provenance:
        return self.reasons[self.rows["reason"][at]]

    def runs(self) -> np.ndarray:
        """The id of each row's run."""
        return np.array([reason.run for reason in self.reasons], np.int32)[self.rows["reason"]]

    def statuses(self, recordings: Iterable[Recording]) -> np.ndarray:
        """What people have said of each, which is never stored with it.

        A verdict on that very box counts most. Otherwise a yes counts if it overlaps the detection, and a
        no or an unsure if it covers it.
        """
        statuses, number = np.zeros(len(self), np.int8), {label: at for at, label in enumerate(self.labels)}
        for recording in recordings:
            said = [a for a in recording.annotations if a.label in number]
            if not said or not len(rows := self.rows[own := self.of(recording.id)]):
                continue
            exact = []
            for each in sorted(said, key=lambda each: each.verdict is Verdict.YES):
                alike = np.flatnonzero(rows["label"] == number[each.label])
                about, same = _concerned(each, rows[alike])
                statuses[own][alike[about]] = VERDICTS.index(each.verdict)
                exact.append((alike[same], VERDICTS.index(each.verdict)))
            for same, status in exact:
                statuses[own][same] = status
        return statuses

    @cached_property
    def _recordings(self) -> np.ndarray:
        return np.ascontiguousarray(self.rows["recording"])


def _concerned(annotation: Annotation, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Which rows it is about, and which have its very box."""
    a, yes = annotation, annotation.verdict is Verdict.YES
    if yes and not a.is_mark:  # The bird is somewhere in the clip, but this may not be it.
        return np.zeros(len(rows), bool), np.zeros(len(rows), bool)
    about, same = np.ones(len(rows), bool), np.ones(len(rows), bool)
    for low, high in (("start_s", "end_s"), ("low_hz", "high_hz")):
        own_low, own_high, size = getattr(a, low), getattr(a, high), rows[high] - rows[low]
        same &= (np.abs(rows[low] - own_low) < 1e-6) & (np.abs(rows[high] - own_high) < 1e-6)
        if a.scope is not Scope.RECORDING and (low == "start_s" or a.is_boxed):
            shared = np.minimum(rows[high], own_high) - np.maximum(rows[low], own_low)
            covered = shared >= (np.minimum(size, own_high - own_low) if yes else size) / 2
            about &= covered if low == "start_s" else covered | (yes & (size == 0))
    return about, same
