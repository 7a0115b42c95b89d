"""Audio files that are opened by themselves, and carrying their boxes into a project.

Each such file gets a project of its own on a shelf, which is a folder that the app keeps out of the way. The
project is named after the file's fingerprint, so it is found again wherever the file has moved.
"""

import shutil
from dataclasses import replace
from pathlib import Path

from ...core.annotation import Annotation
from ...core.errors import InputError
from ...core.recording import FileHeader, ReadStatus, Recording
from ...formats.tables.cell_kinds import is_audio_name
from ...project import settings
from ...project.project_folder import DATABASE, ProjectFolder, stored_place
from ...runtime.atomic_files import new_folder, printable, safe_name
from ...runtime.phrases import counted
from ...runtime.progress import Progress
from ...sources.audio import AudioSource
from ...sources.problems import report_problem


def names_a_recording(path: Path) -> bool:
    """Return whether a path stands for an audio file, present or not, rather than for a project."""
    return is_audio_name(path.name) and not path.is_dir()


def check_recording(file: Path) -> FileHeader:
    """Return an audio file's header, or raise `InputError` if there is nothing in it to annotate."""
    if not file.exists():
        raise InputError(file, "no such file")
    if printable(file.name) != file.name:
        raise InputError(file, "its name is not valid UTF-8; rename it")
    header = AudioSource.at(file.absolute().parent).read_header(file.name)
    if header.info.status is ReadStatus.FAILED or not header.fingerprint:
        raise InputError(file, header.info.message or "cannot be read")
    return header


def open_single_file(file: Path, shelf: Path, progress: Progress) -> ProjectFolder:
    """Return the project of one audio file, making it on the ``shelf`` if need be. The file is only read."""
    header = check_recording(file)
    report_problem(header.path, header.info, progress)
    place = file.absolute().parent
    if folder := _shelved(shelf).get(header.fingerprint or ""):
        project = ProjectFolder.open(folder)
        _follow_file(project, place, header)
        return project
    folder = shelf / f"{safe_name(file.stem)} {header.fingerprint}.earmark"
    for earlier in shelf.glob(f"{safe_name(file.stem)} *.earmark"):
        if _has_boxes_for(earlier, file):
            progress.warn(f"{file}: has changed since you drew boxes on it. They are still kept in {earlier}")
    with new_folder(folder) as draft:
        project = ProjectFolder.create(draft)
        project.set_source(AudioSource.at(place), seen_from=folder)
        project.put_headers([header])
        project.set_setting(settings.SINGLE_FILE, True)
    return ProjectFolder.open(folder)


def single_file_of(project: ProjectFolder) -> Path:
    """Return where the audio file of a single file's project was last seen."""
    return project.library().file(_own_recording(project).path)


def keep_as_project(project: ProjectFolder, folder: Path) -> ProjectFolder:
    """Copy a single file's project, with its history, to a new ``folder`` as an ordinary project."""
    if folder.resolve().is_relative_to(project.folder.parent):
        raise InputError(folder, "is among the single files that Earmark keeps; choose a place of your own")
    library = project.library()
    with new_folder(folder) as draft:
        shutil.copytree(
            project.folder, draft, ignore=shutil.ignore_patterns(".lock", "cache"), dirs_exist_ok=True
        )
        with ProjectFolder(draft).outside_history() as edit:
            edit.set_setting(settings.SINGLE_FILE, False)
            edit.set_setting(settings.SOURCE_FOLDER, stored_place(library.folder, folder))
            scanned = {name: stored_place(place, folder) for name, place in library.scanned}
            edit.set_setting(settings.SCANNED_FOLDERS, scanned)
    return ProjectFolder.open(folder)


def import_single_files(project: ProjectFolder, shelf: Path) -> str:
    """Give a project the boxes that were drawn on its recordings as single files, and say how many.

    It is one edit. A box that the project has already is left out, and each keeps its author and date.
    """
    shelved = _shelved(shelf)
    drawn_on = {
        id_: ProjectFolder.open(shelved[fingerprint])
        for id_, _, fingerprint, _ in project.identities()
        if fingerprint in shelved
    }
    new: list[tuple[int, Annotation]] = []
    for recording in project.recordings(list(drawn_on)):
        known = {_question(each) for each in recording.annotations}
        drawn = _own_recording(drawn_on[recording.id]).annotations
        new += [(recording.id, each) for each in drawn if _question(each) not in known]
    if not new:
        if drawn_on:
            return "This project has all the boxes that were drawn on its recordings as single files."
        return "None of this project's recordings has been opened as a single file."
    sources = [drawn_on[id_] for id_ in dict.fromkeys(id_ for id_, _ in new)]
    summary = f"Imported {counted(len(new), 'box', 'boxes')} from {counted(len(sources), 'single file')}"
    unnamed = {each.label for _, each in new} - {each.label for each in project.species() if each.names}
    species = [
        each for source in sources for each in source.species() if each.names and each.label in unnamed
    ]
    columns = [heading for each in (project, *sources) for heading in each.setting(settings.OWN_COLUMNS)]
    with project.editing(summary) as edit:
        for each in species:
            edit.put_species(each)
        if columns:
            edit.set_setting(settings.OWN_COLUMNS, list(dict.fromkeys(columns)))
        for recording_id, annotation in new:
            as_drawn = replace(edit, author=annotation.author, made=annotation.made)
            as_drawn.put_annotation(recording_id, replace(annotation, id=0))
    return f"{summary}."


def _shelved(shelf: Path) -> dict[str, Path]:
    """Return the projects on a shelf, by their files' fingerprints."""
    return {file.parent.stem.rpartition(" ")[2]: file.parent for file in shelf.glob(f"*.earmark/{DATABASE}")}


def _own_recording(project: ProjectFolder) -> Recording:
    """Return the file that a project was made for. Any other came later, with a scan."""
    return project.recordings([min(project.recording_ids())])[0]


def _follow_file(project: ProjectFolder, place: Path, header: FileHeader) -> None:
    """Point a project at its file's present folder and name."""
    recording = _own_recording(project)
    stored = stored_place(place, project.folder)
    if (recording.path, project.setting(settings.SOURCE_FOLDER)) != (header.path, stored):
        with project.outside_history() as edit:
            edit.set_setting(settings.SOURCE_FOLDER, stored)
            edit.move_recordings({recording.id: header.path})
        project.put_headers([header._replace(info=recording.info)])


def _has_boxes_for(folder: Path, file: Path) -> bool:
    """Return whether a shelved project has boxes, for a file that lay where this one does."""
    try:
        project = ProjectFolder.open(folder)
        return single_file_of(project).resolve() == file.resolve() and bool(
            _own_recording(project).annotations
        )
    except InputError:  # Another file's damaged project must not keep this one from opening.
        return False


def _question(annotation: Annotation) -> tuple[object, ...]:
    return annotation.label, annotation.scope, annotation.box
