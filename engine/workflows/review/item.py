"""One entry of a review queue."""

from dataclasses import dataclass

from ...core.annotation import Scope, Verdict
from ...core.box import Box
from ...core.recording import Recording


@dataclass(frozen=True)
class ReviewItem:
    """One question: is this the label?"""

    recording: int
    label: str
    scope: Scope
    box: Box
    instance: int | None
    """The sound to pick out, if there is one."""
    score: float
    reason: str
    detection: int | None = None
    """The row of the imported or scanned detection that it is about."""

    def answer(self, recording: Recording) -> Verdict | None:
        alike = (
            each for each in recording.annotations if (each.label, each.scope) == (self.label, self.scope)
        )
        return next(
            (each.verdict for each in alike if each.box == self.box or each.scope is Scope.RECORDING), None
        )
