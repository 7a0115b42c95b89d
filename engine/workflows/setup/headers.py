"""A first look at files: how long they are, when they were made, and what is wrong with them."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from ...core.errors import InputError
from ...core.medium import Medium
from ...core.origin import Origin
from ...core.recording import FileHeader, FileInfo, ReadStatus
from ...media.decoding.audio import probe
from ...media.decoding.recorder_tags import read_origin
from ...media.folders import fingerprint
from ...media.images.reading import image_fingerprint, probe_image
from ...media.library import Library, track_of
from ...project.project_folder import ProjectFolder
from ...runtime.atomic_files import printable
from ...runtime.phrases import counted, some
from ...runtime.progress import Progress
from ...runtime.threads import ordered_map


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


def read_headers(
    library: Library, paths: Sequence[str], medium: Medium, progress: Progress
) -> list[FileHeader]:
    progress.stage(f"Checking {medium.unit}s", len(paths))
    found = []
    for header in ordered_map(
        lambda path: read_header(path, library.file(path), library.channel, medium), paths
    ):
        found.append(header)
        report_problem(header.path, header.info, progress)
        progress.advance()
    return found


def put_headers(project: ProjectFolder, headers: Sequence[FileHeader]) -> None:
    project.put_recordings((each.path, each.fingerprint, each.info) for each in headers)
    project.put_origins({each.path: each.origin for each in headers if each.fingerprint})


def report_problem(path: str, info: FileInfo, progress: Progress) -> None:
    if info.message:
        progress.warn(
            f"{printable(path)}: {'skipped: ' if info.status is ReadStatus.FAILED else ''}{info.message}"
        )


def changed_warning(paths: Sequence[str]) -> str:
    count = counted(len(paths), "file")
    return f"{count} changed since being added, so labels and boxes may not fit: {some(paths)}."
