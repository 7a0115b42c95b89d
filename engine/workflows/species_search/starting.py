"""Setting up the search for a species: its project, its examples and its season."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ...catalogue import Method, choose_method
from ...core.box import Box
from ...core.errors import InputError, SettingError
from ...core.medium import Medium
from ...core.recording import ReadStatus
from ...core.species import resolve_label
from ...media.decoding.audio import probe
from ...media.folders import find_audio
from ...media.library import Library
from ...project import settings
from ...project.models import model_if_any
from ...project.project_folder import DATABASE, ProjectFolder
from ...project.species_searches import put_search, searches
from ...runtime.atomic_files import new_folder, printable
from ...runtime.progress import Progress
from ...sources.audio import AudioSource
from ..learning.against_season import check_others_can_stay
from ..learning.background_audio import check_background
from ..learning.carry_over import parts_to_carry_over
from ..learning.method_choice import next_method
from .examples import (
    Example,
    checked_examples,
    copied_examples,
    examples_folder,
    list_examples,
    name_examples_folder,
    place_for_examples,
    remove_copies,
)


def start_search(
    folder: Path,
    label: str,
    examples: Sequence[Path],
    season: Path,
    progress: Progress,
    method: Method | None = None,
    boxes: Mapping[Path, Sequence[Box]] | None = None,
) -> ProjectFolder:
    """Save the search for a label in a folder of recordings, making the project if there is none.

    The ``examples`` are files or folders, and are copied into the project. There need be none if it has
    recordings or boxes with the label already. Without a ``method``, the project's features are used.
    ``boxes`` say, by example file, which of its sounds are the bird.
    Everything is checked first, so an error changes nothing. `run_search` does the work.
    """
    project = _existing(folder)
    label = resolve_label(label, project.species() if project else [])
    method = method or search_method(folder, label)
    _check_method(project, label, method, progress)
    channel = project.setting(settings.CHANNEL) if project else 0
    _check_season(Library(season, channel), progress)
    checked = checked_examples(examples, boxes or {}, method, channel, progress)
    if not checked and not (project and any(label in (r.labels or ()) for r in project.studied_recordings())):
        raise SettingError(
            f"there is no example of {label}; give a few recordings of it, or draw boxes on it"
        )
    if project:
        _add_search(project, label, checked, season, method)
        return project
    with new_folder(folder) as draft:
        project, home = ProjectFolder.create(draft), examples_folder(folder, season)
        project.set_source(AudioSource(Library(home)), seen_from=folder)
        listings = copied_examples(project, checked, draft / home.name, "", [])
        with project.outside_history() as edit:
            list_examples(edit, listings, label)
            put_search(project, edit, label, season, method)
    return ProjectFolder.open(folder)


def search_method(folder: Path, label: str, **choices: Any) -> Method:
    """Return the method for a search in a project that may not exist yet.

    ``choices`` are as for `choose_method`. Unless they name features, those of the project are kept, so that
    a season that has been read need not be read again.
    """
    project = _existing(folder)
    if project is None or choices.get("features"):
        return choose_method(**choices)
    known, model = searches(project), model_if_any(project)
    own = known.get(resolve_label(label, project.species()))
    if own and not choices and (model is None or model.method.finds_like(own.method)):
        return own.method
    if model:
        usual = model.method
    else:
        usual = next((search.method for search in known.values()), None) or next_method(project, None)
    kept = {setting.key: usual.settings[setting.key] for setting in usual.entry("features").settings}
    return choose_method(
        **choices | {"features": usual.features, "settings": kept | choices.get("settings", {})}
    )


def _existing(folder: Path) -> ProjectFolder | None:
    """Return the project in a folder if there is one, which must be of audio."""
    if not (folder / DATABASE).is_file() and not (folder.name == DATABASE and folder.is_file()):
        return None
    project = ProjectFolder.open(folder)
    if not (source := project.source()).audible:
        raise InputError(folder, f"is a project of {source.medium}, and a species is searched for in audio")
    return project


def _check_method(project: ProjectFolder | None, label: str, method: Method, progress: Progress) -> None:
    """Raise now whatever the method would fail on after hours of reading."""
    if method.medium is not Medium.AUDIO:
        raise SettingError(f"the features {method.features} are for {method.medium}, not for audio")
    check_background(project, method)
    if project:
        model = model_if_any(project)
        check_others_can_stay(model, method, label)
        parts_to_carry_over(model, method)
    method.extractor().prepare(progress)


def _check_season(season: Library, progress: Progress) -> None:
    """Raise `InputError` unless a folder has a recording that can be read. It stops at the first."""
    progress.stage("Finding recordings")
    trouble = ""
    for path in find_audio(season.folder, progress):
        progress.check()
        if (info := probe(season.track(path))).status is not ReadStatus.FAILED:
            return
        trouble = f"{printable(path)} {info.message}"
    raise InputError(season.folder, f"none of its audio files can be read; {trouble}")


def _add_search(
    project: ProjectFolder, label: str, examples: Sequence[Example], season: Path, method: Method
) -> None:
    """Add the examples and the search to an existing project, as one edit."""
    folder, prefix = place_for_examples(project, season)
    made: list[Path] = []
    try:
        listings = copied_examples(project, examples, folder, prefix, made)
        with project.editing(f"Started a search for {label}") as edit:
            put_search(project, edit, label, season, method)
            if made and prefix:
                name_examples_folder(project, edit, folder)
            list_examples(edit, listings, label)
    except BaseException:
        remove_copies(made)
        raise
