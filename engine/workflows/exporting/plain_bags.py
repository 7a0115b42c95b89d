"""Bags as plain arrays, into Python and out to ARFF."""

from collections.abc import Iterable, Sequence
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np

from ...catalogue import Method
from ...classifier.inputs import check_bags, read_target
from ...core.dataset import Dataset
from ...core.errors import DataError, InputError
from ...core.recording import UNCHECKED
from ...formats.bags.arff_out import write_arff_bags
from ...project.project_folder import ProjectFolder
from ...runtime.progress import Progress
from ..learning.find_instances import load_dataset, method_for
from ..setup.create import create_project


class LabelledBags(NamedTuple):
    bags: list[np.ndarray]
    y: np.ndarray
    """(bags, labels) of 0, 1 and NaN for unchecked."""
    labels: tuple[str, ...]
    names: tuple[str, ...]


def read_bags(
    source: str | PathLike[str],
    labels: str | PathLike[str] | None = None,
    features: str | None = None,
    **settings: Any,
) -> LabelledBags:
    """Read whatever `earmark new` takes. ``features`` and its settings apply to audio and images.

    A recording is one bag, however long it is. A file that cannot be read is left out, with a warning.
    """
    with TemporaryDirectory() as scratch:
        progress = Progress()
        project = create_project(
            Path(scratch, "bags"), Path(source), Path(labels) if labels else None, progress
        )
        dataset = load_dataset(project, method_for(project, features=features, settings=settings), progress)
    dataset = dataset.in_order(np.argsort([recording.id for recording in dataset.recordings]))
    y = np.where((truth := dataset.truth()) == UNCHECKED, np.nan, truth)
    names = tuple(recording.path for recording in dataset.recordings)
    return LabelledBags([bags.features for bags in dataset.bags], y, dataset.labels, names)


def write_arff(
    path: str | PathLike[str],
    bags: Iterable[Any],
    y: Any,
    labels: Sequence[str] | None = None,
    names: Sequence[str] | None = None,
) -> None:
    """``y`` is as for `CRIClassifier.fit`. ``labels`` names its columns, and ``names`` the bags."""
    arrays = check_bags(bags)
    target = read_target(y, len(arrays))
    if labels is None:
        labels = ["1"] if target.kind == "binary" else [str(label) for label in target.labels]
    names = [str(number) for number in range(1, len(arrays) + 1)] if names is None else names
    for what, given, wanted in (("labels", labels, len(target.labels)), ("names", names, len(arrays))):
        if not len(given) == len(set(given)) == wanted:
            raise DataError(f"{what} should have {wanted} different entries")
    write_arff_bags(Path(path), list(map(str, names)), arrays, list(map(str, labels)), target.truth)


def export_arff(project: ProjectFolder, method: Method, path: Path, progress: Progress) -> Dataset:
    """The project's instances under a method's features, with the labels as they are now."""
    source = project.source()
    if source.in_one_file and path.exists() and source.place.exists() and path.samefile(source.place):
        raise InputError(path, "is the file that the project reads its bags from; choose another name")
    dataset = load_dataset(project, method, progress)
    names, bags = [recording.path for recording in dataset.recordings], [its.features for its in dataset.bags]
    progress.stage("Writing bags")
    write_arff_bags(path, names, bags, dataset.labels, dataset.truth())
    return dataset
