"""Projects whose bags come from a file of features. Each bag stands where a recording would."""

import hashlib
from pathlib import Path

import numpy as np

from ...core.bags import Bags
from ...core.dataset import Dataset
from ...core.errors import InputError
from ...core.recording import FileInfo, ReadStatus, Recording
from ...formats.bags.bag_file import read_bag_file
from ...formats.bags.hja import is_hja_labels
from ...project.project_folder import ProjectFolder
from ...runtime.phrases import some
from ...runtime.progress import Progress
from ..importing.options import ImportOptions
from .first_labels import label_from_table


def fill_from_bag_file(
    project: ProjectFolder,
    home: Path,
    source: Path,
    labels: Path | None,
    progress: Progress,
    options: ImportOptions | None = None,
) -> None:
    """A label table takes the place of the labels in the file."""
    progress.stage("Reading bags")
    own_layout = labels is not None and is_hja_labels(labels)
    content = read_bag_file(source, labels if own_layout else None)
    for warning in content.warnings:
        progress.warn(warning)
    project.set_audio_folder(source.parent, seen_from=home)
    project.set_setting("bag_file", source.name)
    project.put_recordings(
        (name, _fingerprint(bag), FileInfo(ReadStatus.OK)) for name, bag in content.bags.items()
    )
    project.set_setting("empty_bags", [name for name, bag in content.bags.items() if not len(bag)])
    if labels is None or own_layout:
        project.set_labels(content.labels)
    else:
        label_from_table(project, labels, options or ImportOptions(), progress)


def load_given_bags(
    project: ProjectFolder, path: Path, recordings: list[Recording], progress: Progress
) -> Dataset:
    progress.stage("Reading bags")
    bags = read_bag_file(path).bags
    empty = np.zeros((0, next(iter(bags.values())).shape[1]), np.float32)
    bags = dict.fromkeys(project.setting("empty_bags", []), empty) | bags
    if missing := [recording.path for recording in recordings if recording.path not in bags]:
        raise InputError(path, f"no longer has these bags of the project: {some(missing)}")
    features = [bags[recording.path] for recording in recordings]
    return Dataset(
        tuple(recordings), tuple(map(Bags.of_features, features)), tuple(map(_fingerprint, features))
    )


def bags_are_in(project: ProjectFolder, path: Path, progress: Progress) -> int:
    """How many of the project's bags a file has, unchanged."""
    progress.stage("Reading bags")
    known = project.fingerprints()
    return sum(known.get(name) == _fingerprint(bag) for name, bag in read_bag_file(path).bags.items())


def _fingerprint(bag: np.ndarray) -> str:
    return hashlib.blake2b(bag.tobytes(), digest_size=12).hexdigest()
