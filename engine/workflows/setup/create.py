"""Starting a project from a folder of recordings or images, or a file of feature bags."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from ...core.name_forms import spelt_as_known
from ...core.recording import ReadStatus
from ...project import settings
from ...project.project_folder import ProjectFolder
from ...runtime.atomic_files import new_folder
from ...runtime.progress import Progress
from ...sources import detect_source
from ...sources.files import FileSource
from ...sources.problems import changed_warning
from ..importing.options import ImportOptions
from ..importing.plan import ImportPlan
from .first_labels import label_from_tables, labels_from_folders, read_first_labels
from .recording_settings import checked_settings
from .source_check import check_source


@dataclass(frozen=True)
class ProjectSetup:
    """What a user may choose when starting a project. None leaves a setting at its default."""

    table: ImportOptions = field(default_factory=ImportOptions)
    """How to read the label table."""
    folder_labels: bool | None = None
    """Whether, with no table, the subfolders are species rather than sites. By default two or more are."""
    channel: int | None = None
    time_zone: str | None = None


class NewProject(NamedTuple):
    """A project that has just been made, and the import that gave it its labels, if one did."""

    project: ProjectFolder
    labels: ImportPlan | None


def start_project(
    folder: Path, place: Path, labels: Path | None, progress: Progress, setup: ProjectSetup | None = None
) -> NewProject:
    """Make a project in ``folder`` from the data at ``place``, which stays where it is and is only read.

    ``labels`` is a table, an annotation file or a folder of them. The project appears whole or not at all.
    """
    with new_folder(folder) as draft:
        plan = fill_project(ProjectFolder.create(draft), place, labels, progress, home=folder, setup=setup)
    if plan:
        plan.remember_columns(progress)
    return NewProject(ProjectFolder.open(folder), plan)


def create_project(
    folder: Path, place: Path, labels: Path | None, progress: Progress, setup: ProjectSetup | None = None
) -> ProjectFolder:
    """Make a project as `start_project` does, for a caller that needs no account of its labels."""
    return start_project(folder, place, labels, progress, setup).project


def fill_project(
    project: ProjectFolder,
    place: Path,
    labels: Path | None,
    progress: Progress,
    *,
    home: Path,
    setup: ProjectSetup | None = None,
) -> ImportPlan | None:
    """Register the recordings and labels in a new project that will live at ``home``.

    If the labels came from tables, their import is returned.
    """
    setup = setup or ProjectSetup()
    check_source(place, progress)
    source, paths = detect_source(place, progress, setup.channel or 0)
    for setting, value in checked_settings(setup.channel, setup.time_zone).items():
        project.set_setting(setting, value)
    # Beside a folder, labels are always tables, and a fault in them should not cost a wait for the headers.
    tables = None
    if labels and (paths or labels.is_dir()):
        tables = read_first_labels(labels, setup.table, progress)
    source, headers, lists = source.first_look(paths, None if tables else labels, progress)
    project.set_source(source, seen_from=home)
    project.put_headers(headers)
    if labels and (tables or lists is None):
        tables = tables or read_first_labels(labels, setup.table, progress)
        return label_from_tables(project, tables, setup.table, progress)
    if lists is not None:
        project.set_labels(lists)
    elif setup.folder_labels is not False:
        files = [header.path for header in headers]
        project.set_labels(labels_from_folders(files, progress, stated=bool(setup.folder_labels)))
    return None


def reload_recordings(project: ProjectFolder, progress: Progress) -> int:
    """Add the files that have appeared in the project's folder, as unchecked, and return how many.

    Files that have changed are reported, and from then on taken as they are. A single file stays alone.
    """
    source = project.source()
    if not isinstance(source, FileSource):
        return 0
    fingerprints = project.fingerprints()
    alone = project.setting(settings.SINGLE_FILE)
    paths = [r.path for r in project.recordings() if not r.details.scanned] if alone else None
    headers = source.read_headers(
        spelt_as_known(source.storable_paths(progress, paths), fingerprints), progress
    )
    changed = {
        header.path
        for header in headers
        if header.fingerprint and fingerprints.get(header.path) not in (None, header.fingerprint)
    }
    if changed:
        progress.warn(changed_warning(sorted(changed)))
    # What was found by decoding a file to its end says more than its header does.
    decoded = {
        recording.path: recording.info
        for recording in project.recordings()
        if recording.path not in changed
        and recording.info.status is not ReadStatus.FAILED
        and not recording.info.message.startswith("is cut short")  # The header says that afresh.
    }
    project.put_headers([header._replace(info=decoded.get(header.path, header.info)) for header in headers])
    return sum(header.path not in fingerprints for header in headers)
