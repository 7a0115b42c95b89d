"""Starting a project from a folder of recordings or images, or a file of feature bags."""

from contextlib import suppress
from pathlib import Path

from ..core.errors import InputError
from ..core.files import new_folder, printable
from ..core.medium import Medium
from ..core.parallel import ordered_map
from ..core.phrases import counted
from ..core.progress import Progress
from ..core.recording import AudioInfo, Recording, Status
from ..media.audio import probe
from ..media.folders import fingerprint
from ..media.images import image_fingerprint, probe_image
from ..project.store import Project
from .given_bags import fill_from_bag_file
from .labelling import labels_from_folders, labels_from_table
from .sources import idx_lists, list_source, medium_of


def create_project(folder: Path, source: Path, labels: Path | None, progress: Progress) -> Project:
    """The project appears whole or not at all. The audio stays where it is, and is only read."""
    with new_folder(folder) as draft:
        if (medium := medium_of(source, progress)) is Medium.FEATURES:
            fill_from_bag_file(Project.create(draft), folder, source, labels, progress)
        else:
            fill_project(Project.create(draft), folder, source, labels, progress, medium)
    return Project.open(folder)


def fill_project(
    project: Project,
    home: Path,
    source: Path,
    labels: Path | None,
    progress: Progress,
    medium: Medium = Medium.AUDIO,
) -> None:
    """Register the recordings and labels in a new project that will live at ``home``."""
    paths = _storable_paths(source, medium, progress)
    lists = idx_lists(source, labels, paths) or (
        labels_from_folders(paths, progress)
        if labels is None
        else labels_from_table(project, labels, paths, progress)
    )
    found = _read_headers(source, paths, medium, progress)
    if all(info.status is Status.FAILED for _, _, info in found):
        first = next((f"; {path} {info.message}" for path, _, info in found), "")
        kind = "audio files" if medium is Medium.AUDIO else medium
        raise InputError(source, f"none of its {kind} can be read{first}")
    project.set_setting("medium", medium)
    project.set_audio_folder(source, seen_from=home)
    project.put_recordings(found)
    project.set_labels(lists)


def add_new_recordings(project: Project, progress: Progress) -> int:
    """Register, as unchecked, the files that have appeared in the audio folder. Returns how many."""
    if (medium := project.medium()) is Medium.FEATURES:
        return 0
    source, known = project.audio_folder(), {recording.path for recording in project.recordings()}
    paths = [path for path in _storable_paths(source, medium, progress) if path not in known]
    project.put_recordings(_read_headers(source, paths, medium, progress))
    return len(paths)


def _storable_paths(source: Path, medium: Medium, progress: Progress) -> list[str]:
    progress.stage(f"Finding {medium.unit}s")
    paths = []
    for path in list_source(source, medium, progress):
        if printable(path) == path:
            paths.append(path)
        else:
            progress.warn(f"{printable(path)}: skipped: its name is not valid UTF-8; rename it")
    return paths


def _read_headers(
    source: Path, paths: list[str], medium: Medium, progress: Progress
) -> list[tuple[str, str | None, AudioInfo]]:
    look, identify = (probe, fingerprint) if medium is Medium.AUDIO else (probe_image, image_fingerprint)

    def read(path: str) -> tuple[str, str | None, AudioInfo]:
        info = look(source / path)
        with suppress(OSError, InputError):  # The probe has already put the reason in its message.
            return path, identify(source / path), info
        return path, None, info

    progress.stage(f"Checking {medium.unit}s", len(paths))
    found = []
    for path, mark, info in ordered_map(read, paths):
        found.append((path, mark, info))
        report_problem(path, info, progress)
        progress.advance()
    return found


def report_problem(path: str, info: AudioInfo, progress: Progress) -> None:
    if info.message:
        progress.warn(
            f"{printable(path)}: {'skipped: ' if info.status is Status.FAILED else ''}{info.message}"
        )


def summarise_recordings(recordings: tuple[Recording, ...], medium: Medium) -> str:
    """Such as ``550 recordings (39 min), 87 labels, 2 unchecked, 1 unreadable``."""
    readable = [recording for recording in recordings if recording.info.status is not Status.FAILED]
    seconds = sum(recording.info.seconds for recording in readable)
    length = (
        f"{seconds / 3600:,.1f} h"
        if seconds >= 7200
        else f"{seconds / 60:.0f} min"
        if seconds >= 120
        else f"{seconds:.0f} s"
    )
    labels = {label for recording in readable for label in recording.labels or ()}
    size = counted(len(readable), medium.unit) + f" ({length})" * (medium is Medium.AUDIO)
    parts = [size, counted(len(labels), "label")]
    if unchecked := sum(recording.labels is None for recording in readable):
        parts.append(f"{unchecked:,} unchecked")
    if unreadable := len(recordings) - len(readable):
        parts.append(f"{unreadable:,} unreadable")
    return ", ".join(parts)
