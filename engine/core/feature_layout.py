"""What a detector may assume about a set of features."""

from dataclasses import dataclass


@dataclass(frozen=True)
class FeatureLayout:
    """How the features of an instance relate to each other, which decides how they are scaled.

    The default is the safe one: unrelated measurements, each in a unit of its own.
    """

    comparable: bool = False
    """Whether the features share a scale, so that only an instance's direction from the mean matters."""
    coordinates: int = 0
    """How many of the last features are positions, such as pitch, in which a step of 1 is a large one."""
    own_features: int = 0
    """If not 0, only so many of the last features, the coordinates among them, are the sound's own.

    Those before are an encoder's embedding of the window around it, which its neighbours there share exactly.
    """
