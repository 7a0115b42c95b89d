"""One adapter for each kind of data that a project can hold: audio, images and feature bags.

Code that would ask "audio, images or bags?" calls a `Source` instead.
"""

from pathlib import Path

from ..core.errors import DataError, InputError
from ..core.medium import Medium
from ..formats.tables.cell_kinds import is_audio_name, is_media_name
from ..media.folders import AUDIO_SUFFIXES, IMAGE_SUFFIXES, find_files
from ..media.images.idx import idx_dimensions
from ..runtime.phrases import counted
from ..runtime.progress import Progress
from .audio import AudioSource
from .feature_bags import FeatureBagSource
from .images import ImageSource
from .source import Source

__all__ = ["SOURCES", "Source", "detect_source", "source_to_scan"]

SOURCES: dict[Medium, type[Source]] = {
    adapter.medium: adapter for adapter in (AudioSource, ImageSource, FeatureBagSource)
}


def detect_source(place: Path, progress: Progress, channel: int = 0) -> tuple[Source, list[str] | None]:
    """Return the source that reads a folder or a file, and a folder's paths, which had to be listed anyway.

    A folder with any audio in it is taken for audio, since spectrograms often lie beside it.
    """
    if place.is_file():
        if is_audio_name(place.name):
            return AudioSource.at(place, channel), None
        if is_media_name(place.name) or idx_dimensions(place):
            return ImageSource.at(place, channel), None
        return FeatureBagSource.at(place, channel), None

    paths = find_files(place, (*AUDIO_SUFFIXES, *IMAGE_SUFFIXES), progress)
    if not paths:
        raise InputError(
            place, "holds no audio files (WAV, FLAC, MP3, Ogg or AIFF) or images (PNG, JPEG or TIFF)"
        )
    audio = [path for path in paths if is_audio_name(path)]
    if not audio:
        return ImageSource.at(place, channel), paths
    if len(paths) > 2 * len(audio):
        progress.warn(
            f"{place}: {counted(len(paths) - len(audio), 'image')} left out, since it also holds "
            f"{counted(len(audio), 'audio file')}; to use the images, give them a folder of their own"
        )
    return AudioSource.at(place, channel), audio


def source_to_scan(medium: Medium, place: Path, channel: int, progress: Progress) -> tuple[Source, list[str]]:
    """Return the source for applying rules of some medium to a folder or a file, and its files' paths.

    Audio is tried whatever its name, and a folder may hold other kinds of file beside those wanted.
    """
    adapter = SOURCES[medium]
    if adapter.in_one_file or (place.is_file() and not adapter.audible):
        found = detect_source(place, progress)[0].medium
        if found is not medium:
            raise DataError(f"these rules are for {medium}, so they cannot be applied to {found}")
    if adapter.in_one_file:
        return adapter.at(place.absolute(), channel), []
    progress.stage(f"Listing {medium.unit}s")
    if place.is_file() and (adapter.audible or is_media_name(place.name)):
        return adapter.at(place.parent.absolute(), channel), [place.name]
    return adapter.at(place.absolute(), channel), adapter.at(place).list_paths(progress)
