"""A kind of sound."""

from dataclasses import dataclass

MEMBERSHIP = 0.5
"""An instance belongs to a concept when its match exceeds this.

Every detector scales its matches to 0..1 so that each concept's own boundary falls here. That makes
matches comparable between concepts, and lets a rule's score be the weakest of its conditions.
"""


@dataclass(frozen=True)
class Concept:
    """Rules name a concept by ``id``, never by its column in a matrix."""

    id: str
    description: str = ""
