"""Starting a project from a folder of recordings or images, or a file of feature bags."""

from dataclasses import dataclass, field
from pathlib import Path

from ...core.errors import InputError
from ...core.medium import Medium
from ...core.recording import ReadStatus, Recording
from ...formats.tables.text import read_start
from ...media.library import Library
from ...project.project_folder import ProjectFolder
from ...runtime.atomic_files import new_folder, printable
from ...runtime.phrases import counted, duration
from ...runtime.progress import Progress
from ..importing.options import ImportOptions
from .first_labels import label_from_table, labels_from_folders
from .given_bags import fill_from_bag_file
from .headers import changed_warning, put_headers, read_headers
from .recording_settings import checked_settings
from .sources import idx_lists, list_source, medium_of


@dataclass(frozen=True)
class ProjectSetup:
    table: ImportOptions = field(default_factory=ImportOptions)
    folder_labels: bool = True
    """Whether, with no table, the subfolders are species. Otherwise they are sites."""
    channel: int | None = None
    time_zone: str | None = None


def create_project(
    folder: Path, source: Path, labels: Path | None, progress: Progress, setup: ProjectSetup | None = None
) -> ProjectFolder:
    """The project appears whole or not at all. The audio stays where it is, and is only read."""
    setup = setup or ProjectSetup()
    with new_folder(folder) as draft:
        if (medium := medium_of(source, progress)) is Medium.FEATURES:
            fill_from_bag_file(ProjectFolder.create(draft), folder, source, labels, progress, setup.table)
        else:
            fill_project(ProjectFolder.create(draft), folder, source, labels, progress, medium, setup)
    return ProjectFolder.open(folder)


def fill_project(
    project: ProjectFolder,
    home: Path,
    source: Path,
    labels: Path | None,
    progress: Progress,
    medium: Medium = Medium.AUDIO,
    setup: ProjectSetup | None = None,
) -> None:
    """Register the recordings and labels in a new project that will live at ``home``."""
    setup = setup or ProjectSetup()
    for key, value in checked_settings(setup.channel, setup.time_zone).items():
        project.set_setting(key, value)
    paths = _storable_paths(source, medium, progress)
    if labels:
        read_start(labels)  # A mistyped name should not cost a wait for the headers.
    found = read_headers(Library(source, setup.channel or 0), paths, medium, progress)
    if all(each.info.status is ReadStatus.FAILED for each in found):
        first = next((f"; {each.path} {each.info.message}" for each in found), "")
        kind = "audio files" if medium is Medium.AUDIO else medium
        raise InputError(source, f"none of its {kind} can be read{first}")
    project.set_setting("medium", medium)
    project.set_audio_folder(source, seen_from=home)
    put_headers(project, found)
    if lists := idx_lists(source, labels, paths):
        project.set_labels(lists)
    elif labels:
        label_from_table(project, labels, setup.table, progress)
    elif setup.folder_labels:
        project.set_labels(labels_from_folders(paths, progress))


def reload_recordings(project: ProjectFolder, progress: Progress) -> int:
    """Register, as unchecked, the files that have appeared in the audio folder. Returns how many.

    Files that have changed are reported, and from then on taken as they are.
    """
    if (medium := project.medium()) is Medium.FEATURES:
        return 0
    library, known = project.library(), project.fingerprints()
    before = {recording.path: recording for recording in project.recordings()}
    found = read_headers(library, _storable_paths(library.folder, medium, progress), medium, progress)
    changed = {h.path for h in found if h.fingerprint and known.get(h.path) not in (None, h.fingerprint)}
    if changed:
        progress.warn(changed_warning(sorted(changed)))
    # What was found by decoding a file to its end says more than its header does.
    kept = {
        path: r.info
        for path, r in before.items()
        if path not in changed and r.info.status is not ReadStatus.FAILED
    }
    put_headers(project, [each._replace(info=kept.get(each.path, each.info)) for each in found])
    return sum(each.path not in known for each in found)


def _storable_paths(source: Path, medium: Medium, progress: Progress) -> list[str]:
    progress.stage(f"Finding {medium.unit}s")
    paths = []
    for path in list_source(source, medium, progress):
        if printable(path) == path:
            paths.append(path)
        else:
            progress.warn(f"{printable(path)}: skipped: its name is not valid UTF-8; rename it")
    return paths


def summarise_recordings(recordings: tuple[Recording, ...], medium: Medium) -> str:
    """Such as ``550 recordings (39 min), 87 labels, 2 unchecked, 1 unreadable``."""
    scanned = sum(recording.details.scanned for recording in recordings)
    recordings = tuple(recording for recording in recordings if not recording.details.scanned)
    readable = [recording for recording in recordings if recording.info.status is not ReadStatus.FAILED]
    seconds = sum(recording.info.seconds for recording in readable)
    labels = {label for recording in readable for label in recording.labels or ()}
    size = counted(len(readable), medium.unit) + f" ({duration(seconds)})" * (medium is Medium.AUDIO)
    parts = [size, counted(len(labels), "label")]
    if unchecked := sum(recording.labels is None for recording in readable):
        parts.append(f"{unchecked:,} unchecked")
    if unreadable := len(recordings) - len(readable):
        parts.append(f"{unreadable:,} unreadable")
    return ", ".join(parts) + f", and {scanned:,} more from scans" * bool(scanned)
