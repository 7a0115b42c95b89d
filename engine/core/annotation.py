"""A person's timed note on a recording. A model's prediction is `Evidence`, never this."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Annotation:
    label: str
    start_s: float
    end_s: float
