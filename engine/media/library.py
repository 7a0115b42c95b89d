"""Where a project's files are now."""

from dataclasses import dataclass
from pathlib import Path

from ..core.name_forms import spelt_as_on_disk


@dataclass(frozen=True)
class Channel:
    """One channel of an audio file."""

    path: Path
    number: int
    """Counted from 1."""


Track = Path | Channel
"""A plain path stands for the mean of all the file's channels."""


def file_name(track: Track) -> str:
    """Return the name of a track's file, without its folder."""
    return (track.path if isinstance(track, Channel) else track).name


def track_of(path: Path, channel: int) -> Track:
    """Return one channel of a file, counted from 1, or the mean of all for channel 0."""
    return Channel(path, channel) if channel else path


@dataclass(frozen=True)
class Library:
    """The folders that hold a project's files, and the channel that it listens to."""

    folder: Path
    channel: int = 0
    """0 is the mean of all."""
    scanned: tuple[tuple[str, Path], ...] = ()
    """Other folders, each with the name, such as ``[season]``, that its recordings' paths start with."""

    def __post_init__(self) -> None:
        scanned = tuple((name, spelt_as_on_disk(folder)) for name, folder in self.scanned)
        object.__setattr__(self, "scanned", scanned)
        object.__setattr__(self, "folder", spelt_as_on_disk(self.folder))

    def file(self, path: str) -> Path:
        """Return where on disk the recording with a project path lies, in whichever Unicode form."""
        first, _, rest = path.partition("/")
        for name, folder in self.scanned:
            if name == first:
                return spelt_as_on_disk(folder / rest)
        return spelt_as_on_disk(self.folder / path)

    def track(self, path: str) -> Track:
        """Return the audio to read for a project path: its file, and the library's channel."""
        return track_of(self.file(path), self.channel)
