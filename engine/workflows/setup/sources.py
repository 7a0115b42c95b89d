"""What a folder or a file holds, and the names of its parts."""

from pathlib import Path

from ...core.errors import InputError
from ...core.medium import Medium
from ...formats.tables.table import is_audio_name, is_media_name
from ...media.folders import AUDIO_SUFFIXES, IMAGE_SUFFIXES, find_audio, find_files
from ...media.images.idx import idx_dimensions
from ...media.images.reading import find_images
from ...runtime.phrases import counted
from ...runtime.progress import Progress


def medium_of(source: Path, progress: Progress) -> Medium:
    """A folder with any audio in it is taken for audio, since spectrograms often lie beside it."""
    if source.is_file():
        if is_media_name(source.name):
            return Medium.AUDIO if is_audio_name(source.name) else Medium.IMAGES
        return Medium.IMAGES if idx_dimensions(source) else Medium.FEATURES
    files = find_files(source, (*AUDIO_SUFFIXES, *IMAGE_SUFFIXES), progress)
    if not files:
        raise InputError(
            source, "holds no audio files (WAV, FLAC, MP3, Ogg or AIFF) or images (PNG, JPEG or TIFF)"
        )
    if len(files) > 2 * (audio := sum(map(is_audio_name, files))) > 0:
        progress.warn(
            f"{source}: {counted(len(files) - audio, 'image')} left out, since it also holds "
            f"{counted(audio, 'audio file')}; to use the images, give them a folder of their own"
        )
    return Medium.AUDIO if audio else Medium.IMAGES


def list_source(source: Path, medium: Medium, progress: Progress) -> list[str]:
    if source.is_file() and is_media_name(source.name):
        raise InputError(source, "is a single file; give the folder that holds it")
    return find_images(source, progress) if medium is Medium.IMAGES else find_audio(source, progress)
