"""A kind of sound."""

from dataclasses import dataclass

MEMBERSHIP = 0.5
"""An instance belongs to a concept when its match exceeds this.

Every detector scales its matches to 0..1 so that each concept's own boundary falls here. That makes
matches comparable between concepts, and lets a rule's score be the weakest of its conditions.
"""


THRESHOLDS = tuple(hundredths / 100 for hundredths in range(5, 96))
"""Where a person may move that boundary for one label's rules."""

ANY_LABEL = -1
"""Stands where a label's column would, for a concept that was not made for one label."""


@dataclass(frozen=True)
class Concept:
    """Rules name a concept by ``id``, never by its column in a matrix."""

    id: str
    description: str = ""
    label: str | None = None
    """The label that it is a call type of, unless any label may use it."""

    name: str = ""
    note: str = ""
    noise: bool = False
    """A person has said that it is no species' sound."""
    pinned: bool = False
    """Learning again leaves it exactly as it is."""
    edited: bool = False
    """A person made it, or changed which sounds belong to it."""

    @property
    def gloss(self) -> str:
        """What to say of it beside its id."""
        return f"“{self.name}”" if self.name else self.description

    @property
    def title(self) -> str:
        called = f"{self.id} {self.gloss}" if self.name else self.id
        return f"{called}: {self.description}" if self.description else called

    @property
    def marks(self) -> tuple[str, ...]:
        return tuple(mark for mark in ("noise", "edited", "pinned") if getattr(self, mark))
