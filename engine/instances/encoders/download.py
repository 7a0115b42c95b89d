"""Fetching a published encoder, when the user has asked for it."""

import threading
from concurrent.futures import Future, wait
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from ...core.errors import Cancelled, EarmarkError, InputError, os_cause
from ...runtime.progress import Progress
from .adding import ZIP_DAMAGE, WrongContent, keep, published_path, show_bytes, unpacked
from .extras import check_installed
from .published import PublishedEncoder

_CHUNK_BYTES = 1 << 16
_TIMEOUT_S = 30
_CHECK_EVERY_S = 0.1


class DownloadError(EarmarkError):
    """A download failed. The message says how else to get the file."""

    def __init__(self, encoder: PublishedEncoder, cause: str) -> None:
        super().__init__(encoder, cause)
        self.summary = (
            f"{encoder.title} could not be downloaded: {cause}. Try again later, or fetch {encoder.url} "
            "with a browser, on any computer"
        )
        """The message, without the command that takes the file."""

    def __str__(self) -> str:
        return f"{self.summary}, and give it to `earmark encoders --add FILE`"


class _Receiver:
    """The file that a transfer writes to. Once it is abandoned, it stops the transfer at its next write."""

    def __init__(self, file: IO[bytes], most_bytes: int) -> None:
        self._file, self._most_bytes = file, most_bytes
        self.received = 0
        self.abandoned = False

    def write(self, chunk: bytes) -> None:
        if self.abandoned:
            raise Cancelled
        if self.received + len(chunk) > self._most_bytes:
            raise WrongContent
        self.received += self._file.write(chunk)

    def flush(self) -> None:
        """Do nothing, since the file is read back through the same object."""


def download_encoder(encoder: PublishedEncoder, progress: Progress) -> Path:
    """Download an encoder to the encoder folder, unless it is there, and return its path.

    It is kept only if its SHA-256 is the published one. Until then it is in a file with no name, so not even
    a crash leaves part of a download behind.
    """
    check_installed(encoder.suffix)
    destination = published_path(encoder)
    if encoder.id.is_of(destination):
        return destination
    progress.stage(f"Downloading {encoder.title}", encoder.download_bytes // 1000)
    try:
        destination.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryFile(dir=destination.parent) as file, ExitStack() as stack:
            _transfer(encoder, file, progress)
            file.seek(0)
            content = stack.enter_context(unpacked(file, encoder)) if encoder.zipped else file
            keep(content.read, destination, encoder.id.sha256, encoder.id.size, progress)
    except OSError as error:
        raise InputError(destination.parent, f"cannot be written: {os_cause(error)}") from error
    except (WrongContent, *ZIP_DAMAGE) as error:
        raise DownloadError(encoder, "what arrived is incomplete, or is not the published file") from error
    return destination


def _transfer(encoder: PublishedEncoder, file: IO[bytes], progress: Progress) -> None:
    """Fetch the download on a thread of its own, so that a stalled connection cannot hold up Cancel."""
    import pooch
    import requests

    receiver = _Receiver(file, most_bytes=2 * encoder.download_bytes)
    outcome: Future[object] = Future()

    def fetch() -> None:
        try:
            downloader = pooch.HTTPDownloader(chunk_size=_CHUNK_BYTES, timeout=_TIMEOUT_S)
            outcome.set_result(downloader(encoder.url, receiver, None))
        except Exception as error:
            outcome.set_exception(error)

    threading.Thread(target=fetch, name="earmark-download", daemon=True).start()
    try:
        while wait([outcome], _CHECK_EVERY_S).not_done:
            show_bytes(progress, receiver.received, encoder.download_bytes)
        outcome.result()
        show_bytes(progress, receiver.received, encoder.download_bytes)
    except requests.HTTPError as error:
        status = "with an error" if error.response is None else error.response.status_code
        raise DownloadError(encoder, f"its server answered {status}") from error
    except requests.exceptions.SSLError as error:
        raise DownloadError(encoder, "a secure connection to its server could not be made") from error
    except requests.RequestException as error:
        broke_off = receiver.received or isinstance(error, requests.exceptions.ChunkedEncodingError)
        offline = "this computer seems to be offline, or its server cannot be reached"
        raise DownloadError(encoder, "the connection broke off" if broke_off else offline) from error
    finally:
        receiver.abandoned = True
