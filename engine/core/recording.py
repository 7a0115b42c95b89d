"""A file of audio, and what is known about the species in it."""

from dataclasses import dataclass
from enum import StrEnum

PRESENT, ABSENT, UNCHECKED = 1, 0, -1
"""The values in a truth matrix (recordings by labels). Unchecked is never trained on or scored."""


class Status(StrEnum):
    OK = "ok"
    PARTIAL = "partial"
    """Some of the audio is missing or cannot be decoded."""
    FAILED = "failed"
    """Nothing could be read. This says nothing about which birds were there."""


@dataclass(frozen=True)
class AudioInfo:
    """The outcome of reading a file."""

    status: Status
    seconds: float = 0.0
    sample_rate: int = 0
    message: str = ""


@dataclass(frozen=True)
class Recording:
    id: int
    path: str
    """Relative to the project's audio folder, with forward slashes."""
    info: AudioInfo
    labels: tuple[str, ...] | None
    """The labels that are present; all others are absent. None if nobody has checked."""
