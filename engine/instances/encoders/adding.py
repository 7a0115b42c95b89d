"""Putting an encoder's file into the encoder folder, whole and checked or not at all."""

import hashlib
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO

from ...core.errors import InputError, os_cause
from ...runtime.atomic_files import replacing, safe_name
from ...runtime.progress import Progress
from .choice import EncoderChoice, load_version_of
from .fingerprints import sha256_of
from .folder import kept_path
from .loading import suffix_for
from .onnx_model import check_onnx
from .published import BIRDNET, PUBLISHED, PublishedEncoder, published_as

_CHUNK_BYTES = 1 << 20
ZIP_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError)
"""What reading a damaged or locked zip file raises."""


class WrongContent(Exception):
    """What was copied does not have the digest that it should."""


def add_encoder(path: Path, progress: Progress, wanted: EncoderChoice | None = None) -> Path:
    """Copy a model, or the zip file that it is published in, to where every project finds it.

    Returns the copy's path. Raises `InputError` if it is no encoder, or not the one that is ``wanted``.
    """
    progress.stage("Checking the file")
    if not path.is_file():
        raise InputError(path, "is not a file")
    is_zip = _is_zip(path)
    published = BIRDNET if is_zip else published_as(sha256_of(path))
    sha256 = published.id.sha256 if published else sha256_of(path)
    if wanted and wanted.id and wanted.id.sha256 != sha256:
        raise InputError(path, wanted.refusal())
    named = PUBLISHED.get(wanted.source) if wanted else None
    if published and named not in (None, published):
        raise InputError(path, f"is {published.title}, and not {named.title}")
    if published:
        destination = published_path(published)
    else:
        destination = kept_path(_checked_name(path, named), sha256, suffix_for(path))
    try:
        with ExitStack() as stack:
            source = stack.enter_context(path.open("rb"))
            content = stack.enter_context(unpacked(source, BIRDNET)) if is_zip else source
            size = BIRDNET.id.size if is_zip else path.stat().st_size
            keep(_reader(content, path), destination, sha256, size, progress)
    except OSError as error:
        raise InputError(path, f"cannot be opened: {os_cause(error)}") from error
    except (WrongContent, *ZIP_DAMAGE) as error:
        cause = f"is damaged, or is not {BIRDNET.title}'s {BIRDNET.url.rpartition('/')[2]}"
        raise InputError(path, cause if is_zip else "changed while it was being copied") from error
    return destination


def published_path(encoder: PublishedEncoder) -> Path:
    """Return where an encoder's published file is kept."""
    return kept_path(encoder.name, encoder.id.sha256, encoder.suffix)


@contextmanager
def unpacked(archive: IO[bytes], encoder: PublishedEncoder) -> Iterator[IO[bytes]]:
    """Open the model in an encoder's zip file, whatever its name there. Raises `WrongContent` if none."""
    with zipfile.ZipFile(archive) as opened:
        member = next((each for each in opened.infolist() if each.file_size == encoder.id.size), None)
        if member is None:
            raise WrongContent
        with opened.open(member) as content:
            yield content


def keep(read: Callable[[int], bytes], destination: Path, sha256: str, size: int, progress: Progress) -> None:
    """Write all that ``read`` gives to a file, or raise `WrongContent` if it has another digest."""
    progress.stage("Saving the encoder", size)
    digest = hashlib.sha256()
    with replacing(destination) as temporary, temporary.open("wb") as file:
        while chunk := read(_CHUNK_BYTES):
            digest.update(chunk)
            file.write(chunk)
            show_bytes(progress, file.tell(), size)
        if digest.hexdigest() != sha256:
            raise WrongContent


def show_bytes(progress: Progress, done: int, total: int) -> None:
    """Report how much of a file is done. It is counted in kilobytes, since a bar's range is limited."""
    progress.reach(done // 1000, total // 1000, f"{done / 1e6:.0f} of {total / 1e6:.0f} MB")


def _checked_name(path: Path, named: PublishedEncoder | None) -> str:
    """Check that a file is an encoder, and return the name to keep it under."""
    if named or suffix_for(path) == BIRDNET.suffix or path.suffix == BIRDNET.suffix:
        load_version_of(named or BIRDNET, path)
        return (named or BIRDNET).name
    check_onnx(path)
    return f"own-{safe_name(path.stem)}"


def _is_zip(path: Path) -> bool:
    """Go by the first bytes, since a .tflite file may have a zip file of labels at its end."""
    try:
        with path.open("rb") as file:
            return file.read(4) == b"PK\x03\x04"
    except OSError as error:
        raise InputError(path, f"cannot be opened: {os_cause(error)}") from error


def _reader(content: IO[bytes], path: Path) -> Callable[[int], bytes]:
    """Return a function that reads, and blames a failure on the file that is read and not on its copy."""

    def read(size: int) -> bytes:
        try:
            return content.read(size)
        except OSError as error:
            raise InputError(path, f"cannot be read: {os_cause(error)}") from error

    return read
