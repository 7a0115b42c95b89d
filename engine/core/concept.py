"""Concepts, which are kinds of sound, and the match at which an instance belongs to one."""

from dataclasses import dataclass

MEMBERSHIP = 0.5
"""An instance belongs to a concept when its match exceeds this.

Every detector scales its matches to 0..1 so that each concept's own boundary falls here. That makes
matches comparable between concepts, and lets a rule's score be the weakest of its conditions.
"""


THRESHOLDS = tuple(hundredths / 100 for hundredths in range(5, 96))
"""The values to which a person may move that boundary for one label's rules."""

ANY_LABEL = -1
"""Stands where a label's column would, for a concept that was not made for one label."""


@dataclass(frozen=True)
class Concept:
    """A group of similar instances that rules can ask for, such as one call type.

    Rules name a concept by ``id``, never by its column in a matrix.
    """

    id: str
    description: str = ""
    """What its members are like, as the detector put it."""
    label: str | None = None
    """The label that it is a call type of, or None if any label may use it."""

    name: str = ""
    """What a person has called it."""
    note: str = ""
    noise: bool = False
    """A person has said that it is no species' sound."""
    pinned: bool = False
    """Learning again leaves it exactly as it is."""
    edited: bool = False
    """A person made it, or changed which sounds belong to it."""
    song: str = ""
    """What the songs that hold its members are like, where they are notes. ``description`` is of one note."""

    @property
    def words(self) -> str:
        """What it sounds or looks like: the description of its whole song if it has one, or else its own."""
        return self.song or self.description

    @property
    def gloss(self) -> str:
        """The text to show beside its id: its name in quotes, or else its description."""
        return f"“{self.name}”" if self.name else self.words

    @property
    def title(self) -> str:
        """Its id, name and description in one line."""
        called = f"{self.id} {self.gloss}" if self.name else self.id
        return f"{called}: {self.words}" if self.words else called

    @property
    def marks(self) -> tuple[str, ...]:
        """The names of the flags that are set, out of ``noise``, ``edited`` and ``pinned``."""
        return tuple(mark for mark in ("noise", "edited", "pinned") if getattr(self, mark))
