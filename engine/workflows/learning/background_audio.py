"""Bringing a method's background audio into a project's training data."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ...catalogue import Method
from ...core.dataset import Dataset
from ...core.errors import InputError
from ...core.stored_paths import stored_path
from ...media.library import Library
from ...project import settings
from ...project.moved_backgrounds import background_place, remember_background
from ...project.project_folder import ProjectFolder
from ...runtime.phrases import counted, duration
from ...runtime.progress import Progress
from ...sources.background import BackgroundSample, sample_background
from ...sources.instance_cache import InstanceCache

_HOW_TO_GO_ON = (
    "Choose another folder of background audio, or learn all the labels without one: leave out "
    "--background, or in the app choose Rules > Background audio > Use none"
)


class BackgroundNote(NamedTuple):
    """What a folder of background audio was like when it was last read."""

    digest: str = ""
    summary: str = ""
    """Such as ``2.0 h spread evenly over the 1,250.0 h in 7,500 files``."""


def background_folder(method: Method) -> Path | None:
    """Return the folder of background audio that a method learns from, if any."""
    folder = method.training_audio().background
    return stored_path(folder) if folder else None


def located_background(project: ProjectFolder, method: Method) -> Path | None:
    """Return where that folder is now, which differs once the project has been relinked to it."""
    named = method.training_audio().background
    return background_place(project, named) if named else None


def background_cache(project: ProjectFolder) -> Path:
    """Return the folder that holds the background's instances, apart from those of the recordings."""
    return project.cache_folder / "background"


def check_background(project: ProjectFolder | None, method: Method) -> None:
    """Raise `InputError` if a method's background folder is not there. It is quick, so call it first."""
    folder = located_background(project, method) if project else background_folder(method)
    if folder and not folder.is_dir():
        cause = "is not a folder" if folder.exists() else "is missing, or its drive is not connected"
        if project and method.training_audio().background in project.setting(settings.BACKGROUND_FILES):
            cause += "; if it has moved, relink the project to it"
        raise InputError(folder, f"{cause}. {_HOW_TO_GO_ON}")


def with_background(project: ProjectFolder, dataset: Dataset, method: Method, progress: Progress) -> Dataset:
    """Return a dataset with a sample of the method's background audio, if it has any.

    The project's labelled recordings are left out of the sample, since they would leak into every fold.
    """
    folder = located_background(project, method)
    if folder is None:
        return dataset
    check_background(project, method)
    stored = project.fingerprints()
    labelled = {stored[each.path] or "-" for each in project.studied_recordings() if each.labels is not None}
    # A file may have changed since it was added. A dataset's fingerprints end with the channel.
    labelled |= {fingerprint.partition("-")[0] for fingerprint in dataset.checked().fingerprints}
    library = Library(folder, project.setting(settings.CHANNEL))
    cache = InstanceCache(background_cache(project), method)
    try:
        sample = sample_background(library, labelled, method, cache, progress)
    except InputError as error:
        if error.path != str(folder):
            raise
        raise InputError(folder, f"{error.cause}. {_HOW_TO_GO_ON}") from error
    if cache.error:
        progress.warn(f"the background audio's cache is not being kept: {cache.error}")
    note = BackgroundNote(sample.background.digest, _summary(sample))
    named = method.training_audio().background
    with suppress(InputError):  # A read-only project can still be evaluated.
        if note != background_note(project, method):
            notes = project.setting(settings.BACKGROUNDS)
            project.set_setting(settings.BACKGROUNDS, notes | {named: [*note]})
        remember_background(project, named, sample.files, sample.fingerprints)
    return replace(dataset, background=sample.background)


def background_note(project: ProjectFolder, method: Method) -> BackgroundNote:
    """Return what is known of a method's background audio without going to its folder."""
    folder = method.training_audio().background
    return BackgroundNote(*project.setting(settings.BACKGROUNDS).get(folder, ()) if folder else ())


def describe_background(project: ProjectFolder, method: Method) -> str:
    """Say which background audio a method learns from, and how much of it. Without any, say nothing."""
    folder = located_background(project, method)
    if folder is None:
        return ""
    summary = background_note(project, method).summary
    return f"{folder}: {summary}" if summary else str(folder)


def _summary(sample: BackgroundSample) -> str:
    taken_s, files = float(sample.background.lengths_s.sum()), counted(sample.files, "file")
    if taken_s < 0.99 * sample.seconds:
        text = (
            f"a sample of {duration(taken_s)}, spread evenly over about {duration(sample.seconds)} in {files}"
        )
    else:
        text = f"{duration(taken_s)} from {files}"
    if sample.labelled_files:
        text += f", leaving out {counted(sample.labelled_files, 'labelled recording')}"
    return text
