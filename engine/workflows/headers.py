"""A first look at files: how long they are, when they were made, and what is wrong with them."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from ..core.errors import InputError
from ..core.files import printable
from ..core.library import Library, track_of
from ..core.medium import Medium
from ..core.origin import Origin
from ..core.parallel import ordered_map
from ..core.phrases import counted, some
from ..core.progress import Progress
from ..core.recording import AudioInfo, Header, Status
from ..media.audio import probe
from ..media.folders import fingerprint
from ..media.images import image_fingerprint, probe_image
from ..media.recorder_tags import read_origin
from ..project.store import Project


def fingerprint_of(file: Path, medium: Medium) -> str:
    return image_fingerprint(file) if medium is Medium.IMAGES else fingerprint(file)


def read_header(path: str, file: Path, channel: int, medium: Medium) -> Header:
    audio = medium is Medium.AUDIO
    info, mark, origin = probe(track_of(file, channel)) if audio else probe_image(file), None, Origin()
    with suppress(OSError, InputError):  # The probe has already put the reason in its message.
        mark = fingerprint_of(file, medium)
        if audio:
            origin, doubts = read_origin(file)
            info = replace(info, message="; ".join(filter(None, [info.message, *doubts])))
    return Header(path, mark, info, origin)


def read_headers(library: Library, paths: Sequence[str], medium: Medium, progress: Progress) -> list[Header]:
    progress.stage(f"Checking {medium.unit}s", len(paths))
    found = []
    for header in ordered_map(
        lambda path: read_header(path, library.file(path), library.channel, medium), paths
    ):
        found.append(header)
        report_problem(header.path, header.info, progress)
        progress.advance()
    return found


def put_headers(project: Project, headers: Sequence[Header]) -> None:
    project.put_recordings((each.path, each.fingerprint, each.info) for each in headers)
    project.put_origins({each.path: each.origin for each in headers if each.fingerprint})


def report_problem(path: str, info: AudioInfo, progress: Progress) -> None:
    if info.message:
        progress.warn(
            f"{printable(path)}: {'skipped: ' if info.status is Status.FAILED else ''}{info.message}"
        )


def changed_warning(paths: Sequence[str]) -> str:
    count = counted(len(paths), "file")
    return f"{count} changed since being added, so labels and boxes may not fit: {some(paths)}."
