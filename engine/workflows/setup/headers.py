"""A first look at files: how long they are, when they were made, and what is wrong with them."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from ...core.errors import InputError
from ...core.medium import Medium
from ...core.origin import Origin
from ...core.recording import FileHeader
from ...media.decoding.audio import probe
from ...media.decoding.recorder_tags import read_origin
from ...media.folders import fingerprint
from ...media.images.reading import image_fingerprint, probe_image
from ...media.library import track_of


def fingerprint_of(file: Path, medium: Medium) -> str:
    return image_fingerprint(file) if medium is Medium.IMAGES else fingerprint(file)


def read_header(path: str, file: Path, channel: int, medium: Medium) -> FileHeader:
    audio = medium is Medium.AUDIO
    info, mark, origin = probe(track_of(file, channel)) if audio else probe_image(file), None, Origin()
    with suppress(OSError, InputError):  # The probe has already put the reason in its message.
        mark = fingerprint_of(file, medium)
        if audio:
            origin, doubts = read_origin(file)
            info = replace(info, message="; ".join(filter(None, [info.message, *doubts])))
    return FileHeader(path, mark, info, origin)


from ...sources.problems import report_problem  # noqa
