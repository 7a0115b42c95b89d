"""What a person has said about part of a recording. A model's prediction is `Evidence`, never this."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from .box import Box

_LEAST_OVERLAP = 0.1


class Verdict(StrEnum):
    """Whether the label applies."""

    YES = "yes"
    NO = "no"
    UNSURE = "unsure"


class Scope(StrEnum):
    """What an annotation is about."""

    BOX = "box"
    """Whatever lies in a box that was drawn."""
    SOUND = "sound"
    """One sound that Earmark had boxed."""
    SPAN = "span"
    """A sound that was marked in time alone, with no band."""
    CLIP = "clip"
    """Everything in a stretch of time."""
    RECORDING = "recording"


@dataclass(frozen=True)
class Annotation:
    """It is placed in seconds and Hz, so it outlives any model and any way of finding sounds."""

    label: str
    """Empty for a box that has none yet."""
    start_s: float
    end_s: float
    low_hz: float = 0.0
    high_hz: float = 0.0
    verdict: Verdict = Verdict.YES
    scope: Scope = Scope.CLIP
    note: str = ""
    id: int = 0
    author: str = ""
    made: str = ""

    @property
    def box(self) -> Box:
        return Box(self.start_s, self.end_s, self.low_hz, self.high_hz)

    @property
    def is_boxed(self) -> bool:
        return self.scope in (Scope.BOX, Scope.SOUND)

    @property
    def is_mark(self) -> bool:
        """Whether it points at a sound, rather than judging a whole clip or recording."""
        return self.scope in (Scope.BOX, Scope.SOUND, Scope.SPAN)

    def instances(self, boxes: np.ndarray) -> np.ndarray:
        """The rows of a recording's (instances, 4) boxes that it is about, the best fitting first."""
        if not self.is_boxed or not len(boxes):
            return np.zeros(0, np.intp)
        fit, inside = self.box.overlaps(boxes)
        order = np.argsort(-fit, kind="stable")
        enclosed = order[inside[order] >= 0.5] if self.scope is Scope.BOX else order[:0]
        return enclosed if len(enclosed) else order[: int(fit.max() >= _LEAST_OVERLAP)]
