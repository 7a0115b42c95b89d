"""Bringing degraded copies of a project's labelled clips into its training data."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ...catalogue import Method
from ...core.dataset import Dataset
from ...core.recording import Recording
from ...project.project_folder import ProjectFolder
from ...runtime.progress import Progress
from ...sources import copies
from ...sources.audio import AudioSource
from ...sources.copy_cache import CopyCache
from ...sources.source import Source


def copies_cache(project: ProjectFolder) -> Path:
    """Return the folder that holds the copies' instances, apart from those of the recordings."""
    return project.cache_folder / "copies"


def makes_copies(method: Method) -> bool:
    """Return whether a method learns from copies."""
    return method.training_audio().copies > 0


def with_copies(project: ProjectFolder, dataset: Dataset, method: Method, progress: Progress) -> Dataset:
    """Return a dataset with the copies that a method learns from, if any. Cached ones need no audio."""
    source = project.source()
    if not makes_copies(method) or not isinstance(source, AudioSource):
        return dataset
    cache = CopyCache(copies_cache(project), method)
    made = copies.Copier(method, cache, progress).load(source, dataset, project.recording_ids())
    if cache.error:
        progress.warn(f"the copies' cache is not being kept: {cache.error}")
    return replace(dataset, copies=tuple(made))


def copying_source(
    project: ProjectFolder, recordings: Sequence[Recording], method: Method, progress: Progress
) -> Source:
    """Return the project's source, set to cache the copies of what it decodes if `with_copies` wants all."""
    source = project.source()
    checked_s = sum(recording.info.seconds for recording in recordings if recording.labels is not None)
    if not makes_copies(method) or not isinstance(source, AudioSource) or checked_s > copies.MOST_COPIED_S:
        return source
    copier = copies.Copier(method, CopyCache(copies_cache(project), method), progress)
    return replace(source, listener=copier.in_passing)
