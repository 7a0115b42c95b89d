"""Where a project's files are now."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Channel:
    """One channel of an audio file."""

    path: Path
    number: int
    """Counted from 1."""


Track = Path | Channel
"""A plain path stands for the mean of all the file's channels."""


def track_of(path: Path, channel: int) -> Track:
    return Channel(path, channel) if channel else path


@dataclass(frozen=True)
class Library:
    folder: Path
    channel: int = 0
    """0 is the mean of all."""
    scanned: tuple[tuple[str, Path], ...] = ()
    """Other folders, each with the name, such as ``[season]``, that its recordings' paths start with."""

    def file(self, path: str) -> Path:
        first, _, rest = path.partition("/")
        return next((folder / rest for name, folder in self.scanned if name == first), self.folder / path)

    def track(self, path: str) -> Track:
        return track_of(self.file(path), self.channel)
